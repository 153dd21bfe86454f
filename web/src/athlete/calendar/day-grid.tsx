import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useFormat } from "../../format/use-format.ts";
import { COMPLIANCE } from "../../ui/badges.tsx";
import { Credits } from "../../ui/credits.tsx";
import type { Plan } from "../../ui/plan-editor.tsx";
import { type ShownSport, SportIcon } from "../../ui/sport-icon.tsx";
import { toneStyle } from "../../ui/tone.ts";
import { useAthlete } from "../athlete-page.tsx";
import css from "./calendar.module.css";
import type { Day } from "./days.ts";

export type View = "week" | "month";

/** So that colour never stands alone. The key under the grid spells out those in view. */
const SIGNS: Record<Plan["status"], string> = {
  planned: "○",
  onTarget: "✓",
  done: "✓",
  under: "↓",
  over: "↑",
  farOff: "!",
  missed: "×",
  away: "»",
  cannotSync: "?",
  nothingUploaded: "–",
};

interface DayGridProps {
  /** Whole weeks, from a Monday. */
  days: Day[];
  view: View;
  chosen?: string;
  onChoose?(date: string): void;
}

export function DayGrid({ days, view, chosen, onChoose }: DayGridProps): ReactNode {
  const { t } = useTranslation();
  const format = useFormat();
  const { today, pathTo } = useAthlete();
  const weeks = days.flatMap((_, index) => (index % 7 === 0 ? [days.slice(index, index + 7)] : []));
  const recordings = days.flatMap(({ activities }) => activities.flatMap((activity) => activity.recordings));
  const statuses = new Set(days.flatMap(({ plans }) => plans.map(({ status }) => status)));
  return (
    <div className={css.grid}>
      <div className={css.weekdays} aria-hidden>
        {weeks[0]?.map(({ date }) => (
          <span key={date}>{format.day(date, "weekday")}</span>
        ))}
      </div>
      {weeks.map((week) => (
        <div key={week[0]?.date} className={css.week}>
          {week.map(({ date, activities, open, isUnknown }) => (
            <Link
              key={date}
              to={pathTo("calendar")}
              search={{ view, date }}
              replace={!!chosen}
              resetScroll={!chosen}
              onClick={() => onChoose?.(date)}
              className={css.day}
              data-today={date === today}
              data-chosen={date === chosen}
              data-outside={view === "month" && date.slice(0, 7) !== chosen?.slice(0, 7)}
            >
              <time dateTime={date} role="img" aria-label={format.day(date, "long")}>
                {Number(date.slice(8))}
              </time>
              {activities.map((activity) => (
                <Chip key={activity.id} {...activity} seconds={activity.activeS} status={activity.plans[0]?.status} />
              ))}
              {open.map((plan) => (
                <Chip key={plan.id} {...plan} seconds={plan.durationS} isPlan />
              ))}
              {isUnknown && activities.length + open.length === 0 && (
                <span className={css.unknown} role="img" aria-label={t("unknownDay")} title={t("unknownDay")}>
                  ?
                </span>
              )}
            </Link>
          ))}
          <WeekTotals week={week} />
        </div>
      ))}
      <div className={css.key}>
        {[...statuses].map((status) => (
          <span key={status} style={toneStyle(COMPLIANCE[status])}>
            <i aria-hidden>{SIGNS[status]}</i> {t(`compliance.${status}`)}
          </span>
        ))}
        <Credits of={recordings.flatMap(({ attribution }) => attribution ?? [])} />
      </div>
    </div>
  );
}

interface ChipProps {
  sport: ShownSport;
  seconds: number | null;
  distanceM: number | null;
  status: Plan["status"] | undefined;
  isPlan?: boolean;
}

function Chip({ sport, seconds, distanceM, status, isPlan }: ChipProps): ReactNode {
  const { t } = useTranslation();
  const format = useFormat();
  return (
    <span className={css.chip} data-plan={isPlan} style={toneStyle(status ? COMPLIANCE[status] : "neutral")}>
      <SportIcon sport={sport} size={16} />
      <span>
        {seconds
          ? format.duration(seconds).replace(/(h\s\d\d)\smin/, "$1")
          : distanceM && format.distance(distanceM, sport)}
      </span>
      {status && (
        <i role="img" aria-label={t(`compliance.${status}`)}>
          {SIGNS[status]}
        </i>
      )}
    </span>
  );
}

function WeekTotals({ week }: { week: Day[] }): ReactNode {
  const { t } = useTranslation(["athlete", "ui"]);
  const format = useFormat();
  const [activities, plans] = [week.flatMap((day) => day.activities), week.flatMap((day) => day.plans)];
  const legs = activities.flatMap((activity) => activity.legs).filter(({ sport }) => sport !== "transition");
  const sum = (field: "activeS" | "load"): number =>
    activities.reduce((total, activity) => total + (activity[field] ?? 0), 0);
  const toComeS = plans.reduce(
    (total, { status, durationS }) => total + (status === "planned" ? (durationS ?? 0) : 0),
    0,
  );
  const totals = [
    sum("activeS") && format.duration(sum("activeS")),
    ...[...new Set(legs.map(({ sport }) => sport))].map((sport) => {
      const metres = legs.reduce((total, leg) => total + (leg.sport === sport ? (leg.distanceM ?? 0) : 0), 0);
      return metres && `${t(`ui:sport.${sport}`)} ${format.distance(metres, sport)}`;
    }),
    sum("load") && t("ui:loadOf", { load: format.number(sum("load")) }),
    plans.length && t("calendar.plansDone", { done: plans.filter(({ link }) => link).length, count: plans.length }),
    activities.length === 0 && toComeS && t("calendar.toCome", { time: format.duration(toComeS) }),
  ];
  return <p className={css.totals}>{totals.filter(Boolean).join(" · ")}</p>;
}
