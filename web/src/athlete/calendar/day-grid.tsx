import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useFormat } from "../../format/use-format.ts";
import { EntryIcons } from "../../season/chips.tsx";
import { COMPLIANCE } from "../../ui/badges.tsx";
import type { Plan } from "../../ui/plan-editor.tsx";
import { type ShownSport, SportIcon } from "../../ui/sport-icon.tsx";
import { toneStyle } from "../../ui/tone.ts";
import { useAthlete } from "../athlete-page.tsx";
import css from "./calendar.module.css";
import { type Day, type View, weeksOf } from "./days.ts";
import { Key, StatusSign } from "./status-signs.tsx";
import { WeekTotals } from "./week-totals.tsx";

interface DayGridProps {
  /** Whole weeks, from a Monday. */
  days: Day[];
  view: View;
  chosen?: string;
  onChoose?(date: string): void;
}

/** The days at a glance, for where there is no room for the board. */
export function DayGrid({ days, view, chosen, onChoose }: DayGridProps): ReactNode {
  const { t } = useTranslation();
  const format = useFormat();
  const { today, pathTo } = useAthlete();
  const weeks = weeksOf(days);
  return (
    <div className={css.grid}>
      <div className={css.weekdays} aria-hidden>
        {weeks[0]?.map(({ date }) => (
          <span key={date}>{format.day(date, "weekday")}</span>
        ))}
      </div>
      {weeks.map((week) => (
        <div key={week[0]?.date} className={css.week}>
          {week.map(({ date, activities, open, races, marks, isUnknown }) => (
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
              <EntryIcons races={races} marks={marks} />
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
          {view === "month" && <WeekTotals week={week} days={days} brief />}
        </div>
      ))}
      <Key days={days} />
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
  const format = useFormat();
  return (
    <span className={css.chip} data-plan={isPlan} style={toneStyle(status ? COMPLIANCE[status] : "neutral")}>
      <SportIcon sport={sport} size={16} />
      <span>
        {seconds
          ? format.duration(seconds).replace(/(h\s\d\d)\smin/, "$1")
          : distanceM && format.distance(distanceM, sport)}
      </span>
      {status && <StatusSign status={status} />}
    </span>
  );
}
