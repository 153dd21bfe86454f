import { Group } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useFormat } from "../../format/use-format.ts";
import { Badge, RatioBadge } from "../../ui/badges.tsx";
import { Note, Panel, Row, Rows } from "../../ui/layout.tsx";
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
