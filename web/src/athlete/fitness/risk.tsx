import { Group, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useApi } from "../../api/queries.ts";
import { addDays } from "../../format/days.ts";
import { useFormat } from "../../format/use-format.ts";
import { RiskBadge } from "../../ui/badges.tsx";
import { Credits } from "../../ui/credits.tsx";
import { Columns, Meter, Note, Panel, Row, Rows } from "../../ui/layout.tsx";
import { Loaded, Notice } from "../../ui/states.tsx";
import css from "../athlete.module.css";
import { AthletePage, aboutAthlete, useAthlete } from "../athlete-page.tsx";
import { MissingDays } from "../sync/unknown-days.tsx";
import { caveat, type TrainingDay } from "./caveat.ts";
import { FitnessChart, type TrackName } from "./chart.tsx";

const TRACKS: TrackName[] = ["risk", "ratio"];

export default aboutAthlete(function Risk(): ReactNode {
  const { t } = useTranslation("athlete");
  const { params, today } = useAthlete();
  const query = { from: addDays(today, -91), to: addDays(today, 21) };
  const training = useApi("GET /v1/athletes/{id}/training", { params, query });
  const day = training.data?.items.find(({ date }) => date === today);
  return (
    <AthletePage title={t("tab.risk")}>
      <MissingDays />
      <Loaded query={training}>
        {({ items, attribution }) => (
          <>
            <Columns>
              {day && <Parts day={day} />}
              <Stack gap="var(--gap)">
                {items.some(({ injuryRisk }) => injuryRisk.score !== null) && (
                  <Panel title={t("fitness.span.months")} note={t("fitness.note")}>
                    <FitnessChart days={items} today={today} of={TRACKS} />
                  </Panel>
                )}
                <Panel title={t("risk.limitsTitle")}>
                  <Note>
                    <ul className={css.points}>
                      {(["meaning", "blind", "evidence", "bands"] as const).map((limit) => (
                        <li key={limit}>{t(`risk.limits.${limit}`)}</li>
                      ))}
                    </ul>
                  </Note>
                </Panel>
              </Stack>
            </Columns>
            <Credits of={attribution} />
          </>
        )}
      </Loaded>
    </AthletePage>
  );
});

function Parts({ day }: { day: TrainingDay }): ReactNode {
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
    </Panel>
  );
}
