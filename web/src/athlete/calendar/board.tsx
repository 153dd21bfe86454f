import { IconPlus } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useFormat } from "../../format/use-format.ts";
import { useAthlete } from "../athlete-page.tsx";
import { AddMenu } from "./add-menu.tsx";
import css from "./board.module.css";
import { DayCards } from "./cards.tsx";
import { type Day, type View, weeksOf } from "./days.ts";
import { Key } from "./status-signs.tsx";
import { WeekTotals } from "./week-totals.tsx";

interface BoardProps {
  /** Whole weeks, from a Monday. */
  days: Day[];
  view: View;
  chosen: string;
  onChoose(date: string): void;
}

/** A row for each week, which ends in its totals. On a narrow screen the days are stacked. */
export function Board({ days, view, chosen, onChoose }: BoardProps): ReactNode {
  const { t } = useTranslation("athlete");
  const format = useFormat();
  const { today } = useAthlete();
  return (
    <div className={css.board} data-view={view}>
      <div className={css.weekdays} aria-hidden>
        {days.slice(0, 7).map(({ date }) => (
          <span key={date}>{format.day(date, "weekday")}</span>
        ))}
        <span>{t("calendar.week")}</span>
      </div>
      {weeksOf(days).map((week) => (
        <div key={week[0]?.date} className={css.week}>
          {week.map((day) => {
            const { date } = day;
            const name = format.day(date, "long");
            return (
              <fieldset
                key={date}
                aria-label={name}
                className={css.day}
                data-today={date === today}
                data-outside={view === "month" && date.slice(0, 7) !== chosen.slice(0, 7)}
              >
                <div className={css.head}>
                  <button
                    type="button"
                    className={css.date}
                    title={name}
                    aria-pressed={date === chosen}
                    onClick={() => onChoose(date)}
                  >
                    <span>{format.day(date, "weekday")} </span>
                    {date.endsWith("01") && view === "month" ? format.day(date, "short") : Number(date.slice(8))}
                  </button>
                  <AddMenu date={date}>
                    <button type="button" className={css.add} aria-label={t("calendar.addTo", { day: name })}>
                      <IconPlus size={15} aria-hidden />
                    </button>
                  </AddMenu>
                </div>
                <DayCards day={day} inFull={view === "week"} />
              </fieldset>
            );
          })}
          <div className={css.totals}>
            <WeekTotals week={week} days={days} />
          </div>
        </div>
      ))}
      <Key days={days}>
        {days.some(({ plans }) => plans.some(({ link }) => link)) && <span>{t("calendar.beside")}</span>}
      </Key>
    </div>
  );
}
