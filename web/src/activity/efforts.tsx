import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { ItemOf } from "../api/api.ts";
import { useFormat } from "../format/use-format.ts";
import css from "./activity.module.css";
import { Fact, Facts } from "./facts.tsx";
import { beats, watts } from "./measures.ts";

type Effort = ItemOf<"GET /v1/athletes/{id}/best-efforts">;

/** `dated` links each to the activity in which it was set. */
export function Efforts({ efforts, dated }: { efforts: Effort[]; dated?: boolean }): ReactNode {
  const { t } = useTranslation(["activity", "ui"]);
  const format = useFormat();
  const headingOf = ({ sport, kind }: Effort): string => `${t(`ui:sport.${sport}`)} · ${t(`efforts.${kind}`)}`;

  // Race distances keep their metric names in every country.
  function nameOf({ distanceM, durationS, sport }: Effort): string {
    if (!distanceM) return format.duration(durationS);
    if (distanceM > 20_000) return t(distanceM > 40_000 ? "efforts.marathon" : "efforts.half");
    return distanceM < 1000 || sport === "swim" ? `${format.number(distanceM)} m` : `${distanceM / 1000} km`;
  }

  function valueFor({ kind, durationS, avgHr, avgPowerW }: Effort): string {
    if (kind === "distance") return format.clock(durationS);
    return kind === "power" ? watts(avgPowerW, format) : beats(avgHr, format);
  }

  return (
    <div className={css.efforts}>
      {[...new Set(efforts.map(headingOf))].map((heading) => (
        <div key={heading}>
          <h3>{heading}</h3>
          <Facts>
            {efforts
              .filter((effort) => headingOf(effort) === heading)
              .map((effort) => (
                <Fact key={nameOf(effort)} label={nameOf(effort)}>
                  {effort.distanceM && <small>{format.pace(effort.distanceM / effort.durationS, effort.sport)}</small>}
                  {valueFor(effort)}
                  {dated && <Link to={`/activities/${effort.activityId}`}>{format.day(effort.date, "dated")}</Link>}
                </Fact>
              ))}
          </Facts>
        </div>
      ))}
    </div>
  );
}
