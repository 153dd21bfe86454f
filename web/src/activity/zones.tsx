import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries.ts";
import { useFormat } from "../format/use-format.ts";
import { Meter, Note, Panel } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { zoneColour } from "../ui/zone-colour.ts";
import css from "./activity.module.css";
import { beats, type LegParams, watts } from "./measures.ts";

export function Zones({ params }: { params: LegParams }): ReactNode {
  const { t } = useTranslation("activity");
  const format = useFormat();
  const query = useApi("GET /v1/activities/{id}/legs/{leg}/zones", { params });
  return (
    <Loaded query={query}>
      {(splits) =>
        (["pace", "heartRate", "power"] as const).map((kind) => {
          const split = splits[kind];
          const totalS = split?.zones.reduce((sum, { seconds }) => sum + seconds, 0);
          if (!split || !totalS) return null;
          const sport = splits.pace?.sport;
          const show =
            kind === "pace"
              ? (speed: number | undefined) => format.pace(speed, sport)
              : kind === "power"
                ? watts
                : beats;
          const { source } = split.threshold;
          const value =
            kind === "pace" ? (sport === "swim" ? 100 : 1000) / split.threshold.value : split.threshold.value;
          // A faster pace is a smaller figure.
          const [under, over] = kind === "pace" ? [">", "≤"] : ["<", "≥"];
          return (
            <Panel
              key={kind}
              title={t(`zones.${kind}`)}
              note={`${t("zones.threshold", { value: show(value, format) })} · ${t(`thresholdSource.${source}`)}`}
            >
              <ol className={css.zones}>
                {split.zones.map(({ zone, from, seconds }, index) => (
                  <li key={zone}>
                    <b>Z{zone}</b>
                    <Note>
                      {index === 0 ? `${under} ${show(split.zones[1]?.from, format)}` : `${over} ${show(from, format)}`}
                    </Note>
                    <Meter share={seconds / totalS} colour={zoneColour(zone)} />
                    <span>{format.clock(seconds)}</span>
                    <Note>{format.percent(seconds / totalS)}</Note>
                  </li>
                ))}
              </ol>
            </Panel>
          );
        })
      }
    </Loaded>
  );
}
