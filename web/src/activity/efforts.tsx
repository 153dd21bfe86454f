import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { Format } from "../format/format.ts";
import { useFormat } from "../format/use-format.ts";
import { type Effort, effortName } from "../ui/effort-name.ts";
import css from "./activity.module.css";
import { Fact, Facts } from "./facts.tsx";
import { beats, watts } from "./measures.ts";

type Marked = Effort & { beats?: Effort | null; excluded?: boolean };

export function effortValue({ kind, durationS, avgHr, avgPowerW }: Effort, format: Format): string {
  if (kind === "distance") return format.clock(durationS);
  return kind === "power" ? watts(avgPowerW, format) : beats(avgHr, format);
}

/** `dated` links each to the activity in which it was set. */
export function Efforts({ efforts, dated }: { efforts: Marked[]; dated?: boolean }): ReactNode {
  const { t } = useTranslation(["activity", "ui"]);
  const format = useFormat();
  const headingOf = ({ sport, kind }: Effort): string => `${t(`ui:sport.${sport}`)} · ${t(`efforts.${kind}`)}`;
  return (
    <div className={css.efforts}>
      {[...new Set(efforts.map(headingOf))].map((heading) => (
        <div key={heading}>
          <h3>{heading}</h3>
          <Facts>
            {efforts
              .filter((effort) => headingOf(effort) === heading)
              .map((effort) => {
                const [name, value] = [effortName(effort, format), effortValue(effort, format)];
                const note = effort.excluded ? t("efforts.excluded") : effort.beats && t("ui:best.new");
                return (
                  <Fact key={name} label={name} note={note}>
                    {effort.distanceM && (
                      <small>{format.pace(effort.distanceM / effort.durationS, effort.sport)}</small>
                    )}
                    {effort.excluded ? <s>{value}</s> : value}
                    {dated && <Link to={`/activities/${effort.activityId}`}>{format.day(effort.date, "dated")}</Link>}
                  </Fact>
                );
              })}
          </Facts>
        </div>
      ))}
    </div>
  );
}
