import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries.ts";
import { goesBySpeed } from "../format/format.ts";
import { useFormat } from "../format/use-format.ts";
import { Panel } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { beats, type LegParams, watts } from "./measures.ts";
import { Sheet, type SheetColumn } from "./sheet.tsx";

export interface Stretch {
  fromS: number;
  toS: number;
}

interface LapsProps {
  params: LegParams;
  sport: string;
  zoom: Stretch | null;
  onZoom(lap: Stretch): void;
}

export function Laps({ params, sport, zoom, onZoom }: LapsProps): ReactNode {
  const { t } = useTranslation("activity");
  const format = useFormat();
  const query = useApi("GET /v1/activities/{id}/legs/{leg}/laps", { params });
  const poolM = query.data?.lengths.find(({ distanceM }) => distanceM)?.distanceM;
  const unit = poolM ? format.poolUnit(poolM) : format.distanceUnit(sport);

  const covered: SheetColumn<{ distanceM: number | null; elapsedS: number; activeS?: number }>[] = [
    { label: t("measure.time"), cell: ({ activeS, elapsedS }) => format.clock(activeS ?? elapsedS) },
    {
      label: t("measure.distance"),
      cell: ({ distanceM }) =>
        distanceM ? `${format.number(distanceM / unit.metres, sport === "swim" ? 0 : 2)} ${unit.label}` : null,
    },
    {
      label: t(goesBySpeed(sport) ? "measure.speed" : "measure.pace"),
      cell: ({ distanceM, activeS, elapsedS }) =>
        distanceM ? format.pace(distanceM / (activeS ?? elapsedS), sport) : null,
    },
  ];

  function lapButton({ startS, elapsedS }: { startS: number; elapsedS: number }, index: number): ReactNode {
    const lap = { fromS: startS, toS: startS + elapsedS };
    return (
      <Button
        size="compact-sm"
        miw={34}
        variant={zoom?.fromS === lap.fromS && zoom.toS === lap.toS ? "filled" : "light"}
        aria-label={t("laps.zoom", { lap: index + 1 })}
        onClick={() => onZoom(lap)}
      >
        {index + 1}
      </Button>
    );
  }

  return (
    <Loaded query={query}>
      {({ laps, lengths }) => {
        let swum = 0;
        const numbered = lengths.map((length) => ({ ...length, name: length.distanceM ? ++swum : t("laps.rest") }));
        return (
          <>
            {laps.length > 1 && (
              <Panel title={`${t("laps.title")} (${laps.length})`}>
                <Sheet
                  label={t("laps.title")}
                  items={laps}
                  columns={[
                    { label: t("laps.lap"), cell: lapButton },
                    ...covered,
                    { label: t("laps.avgHr"), cell: ({ avgHr }) => (avgHr ? beats(avgHr, format) : null) },
                    { label: t("laps.maxHr"), cell: ({ maxHr }) => (maxHr ? beats(maxHr, format) : null) },
                    {
                      label: t("measure.power"),
                      cell: ({ avgPowerW }) => (avgPowerW ? watts(avgPowerW, format) : null),
                    },
                    {
                      label: t("measure.ascent"),
                      cell: ({ ascentM }) => (ascentM === null ? null : format.height(ascentM)),
                    },
                  ]}
                />
              </Panel>
            )}
            {lengths.length > 0 && (
              <Panel title={`${t("laps.lengths")} (${swum})`}>
                <Sheet
                  label={t("laps.lengths")}
                  items={numbered}
                  columns={[
                    { label: t("laps.length"), cell: ({ name }) => name },
                    ...covered,
                    { label: t("laps.strokes"), cell: ({ strokes }) => strokes || null },
                  ]}
                />
              </Panel>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
