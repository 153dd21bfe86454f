import { Group, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useFormat } from "../../format/use-format.ts";
import { Badge, RatioBadge, RiskBadge } from "../../ui/badges.tsx";
import { Meter, Note, Panel, Row, Rows } from "../../ui/layout.tsx";
import { Notice } from "../../ui/states.tsx";
import css from "../athlete.module.css";
import { caveat, type TrainingDay } from "./caveat.ts";

export function Patterns({ day }: { day: TrainingDay }): ReactNode {
  const { t } = useTranslation("athlete");
  const format = useFormat();
  const { rampBand } = day;
  const figures = [
    ["acwr", format.number(day.acwr, 2), <RatioBadge key="ratio" day={day} />],
    [
      "ramp",
      format.signed(day.ramp, 1),
      rampBand && !day.incomplete.includes("ramp") && (
        <Badge key="ramp" tone={rampBand === "steep" ? "warn" : "neutral"}>
          {t(`patterns.band.${rampBand}`)}
        </Badge>
      ),
    ],
    ["monotony", format.number(day.monotony, 1), null],
    ["strain", format.number(day.strain), null],
  ] as const;
  return (
    <Panel title={t("status.patterns")}>
      <Rows>
        {figures.map(([figure, value, badge]) => (
          <Row
            key={figure}
            title={
              <Group gap="xs">
                <span style={{ flex: 1 }}>{t(`patterns.name.${figure}`)}</span>
                {badge}
                {value}
              </Group>
            }
          >
            <p>{caveat(day, figure)}</p>
            <Note>{t(`patterns.meaning.${figure}`)}</Note>
          </Row>
        ))}
      </Rows>
      <Note>{t("patterns.basics")}</Note>
    </Panel>
  );
}

export function Risk({ day }: { day: TrainingDay }): ReactNode {
  const { t } = useTranslation(["athlete", "ui"]);
  const format = useFormat();
  const { score, parts } = day.injuryRisk;
  const doubt = caveat(day, "injuryRisk");
  const standing = (
    <>
      <RiskBadge day={day} />
      {score !== null && <b>{score} / 100</b>}
    </>
  );
  return (
    <Panel title={t("risk.title")} note={t("risk.note")} actions={standing}>
      {doubt && <Notice tone="info">{doubt}</Notice>}
      <Rows>
        {parts.map(({ part, assessed, points, maxPoints, code, params }) => (
          <Row
            key={part}
            title={
              <Group justify="space-between" gap="xs">
                {t(`risk.part.${part}`)}
                <Note>
                  {assessed ? t("risk.points", { points: format.number(points), max: maxPoints }) : t("ui:notAssessed")}
                </Note>
              </Group>
            }
          >
            <Stack gap={6}>
              <Note>
                {t(`risk.code.${code}`, {
                  distance: format.distance(params.distanceM),
                  baseline: format.distance(params.baselineM),
                  percent: format.percent((params.percent ?? 0) / 100),
                  count: params.days ?? 0,
                })}
              </Note>
              {assessed && <Meter share={points / maxPoints} colour="var(--series-chestnut)" />}
            </Stack>
          </Row>
        ))}
      </Rows>
      <Stack gap={6} mt="sm">
        <b>{t("risk.limitsTitle")}</b>
        <Note>
          <ul className={css.points}>
            {(["meaning", "blind", "evidence", "bands"] as const).map((limit) => (
              <li key={limit}>{t(`risk.limits.${limit}`)}</li>
            ))}
          </ul>
        </Note>
      </Stack>
    </Panel>
  );
}
