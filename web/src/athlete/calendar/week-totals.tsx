import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useApi } from "../../api/queries.ts";
import { useFormat } from "../../format/use-format.ts";
import { Meter } from "../../ui/layout.tsx";
import { SportIcon, sportColour } from "../../ui/sport-icon.tsx";
import { useAthlete } from "../athlete-page.tsx";
import type { Day } from "./days.ts";
import css from "./week-totals.module.css";

interface WeekTotalsProps {
  week: Day[];
  /** All that is on show, so that its weeks share one request. */
  days: Day[];
  /** On one line, without the plan. */
  brief?: boolean;
}

/** Each sport's distance and time, against the plan. */
export function WeekTotals({ week, days, brief }: WeekTotalsProps): ReactNode {
  const { t } = useTranslation(["athlete", "ui"]);
  const format = useFormat();
  const { params } = useAthlete();
  const query = { from: days[0]?.date, to: days.at(-1)?.date };
  const volume = useApi("GET /v1/athletes/{id}/volume", { params, query }).data?.items ?? [];
  const sports = volume
    .filter(({ from, sport }) => from === week[0]?.date && sport !== "transition")
    .sort((a, b) => Math.max(b.activeS, b.planned.activeS) - Math.max(a.activeS, a.planned.activeS));
  if (sports.length === 0) return null;

  const plans = week.flatMap((day) => day.plans);
  const sum = (amounts: number[]): number => amounts.reduce((total, amount) => total + amount, 0);
  const [load, plannedLoad] = [sum(sports.map(({ load }) => load)), sum(sports.map(({ planned }) => planned.load))];
  const activeS = sum(sports.map(({ activeS }) => activeS));
  const of = (planned: string): string => t("calendar.of", { planned });
  const overall = [
    !brief && sports.length > 1 && activeS > 0 && format.duration(activeS),
    load + plannedLoad > 0 &&
      `${t("ui:loadOf", { load: format.number(load) })} ${plannedLoad > 0 ? of(format.number(plannedLoad)) : ""}`,
    plans.length > 0 && t("calendar.plansDone", { done: plans.filter(({ link }) => link).length, count: plans.length }),
  ];
  return (
    <div className={css.totals} data-brief={!!brief}>
      {sports.map(({ sport, planned, ...done }) => {
        const measure = done.distanceM > 0 || (done.count === 0 && planned.distanceM > 0) ? "distanceM" : "activeS";
        const show = (amount: number): string =>
          measure === "distanceM" ? format.distance(amount, sport) : format.duration(amount);
        const isAhead = done.count === 0;
        const against = isAhead ? t("calendar.planned") : planned[measure] > 0 && of(show(planned[measure]));
        return (
          <div key={sport} className={css.sport} data-ahead={isAhead}>
            <b>
              <SportIcon sport={sport} size={16} />
              {isAhead && planned[measure] === 0 ? t(`ui:sport.${sport}`) : show((isAhead ? planned : done)[measure])}
            </b>
            {!brief && (
              <>
                {against && <span>{against}</span>}
                {planned[measure] > 0 && <Meter share={done[measure] / planned[measure]} colour={sportColour(sport)} />}
                {measure === "distanceM" && <span>{format.duration((isAhead ? planned : done).activeS)}</span>}
              </>
            )}
          </div>
        );
      })}
      <p>{overall.map((part) => part && <span key={part}>{part}</span>)}</p>
    </div>
  );
}
