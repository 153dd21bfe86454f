import type { ReactNode } from "react";
import { useFormat } from "../format/use-format.ts";
import { Badge } from "../ui/badges.tsx";
import type { RecoveryDay } from "./days.ts";
import css from "./recovery.module.css";
import { isNews, SIGNALS, WeekBadge, weekOf } from "./weeks.tsx";
import { useWords } from "./words.ts";

interface LineProps {
  of: Pick<RecoveryDay, "sleepS" | "hrv" | "resting" | "checkIn">;
  today: string;
  /** Among many, only what a coach is told of has a colour. */
  inRoster?: boolean;
}

/** Last night, the week and the latest check-in, in a line. */
export function RecoveryLine({ of: morning, today, inRoster }: LineProps): ReactNode {
  const { t, value, place, worse } = useWords();
  const format = useFormat();
  const { sleepS, checkIn } = morning;
  const isFresh = checkIn?.date === today;
  return (
    <div className={inRoster ? `${css.line} ${css.inRoster}` : css.line}>
      {sleepS !== null && (
        <span>
          {t("quantity.sleep")} <b>{value("sleep", sleepS)}</b>
        </span>
      )}
      {SIGNALS.map((signal) => {
        const week = weekOf(morning, signal);
        if (week.week === null || (inRoster && signal !== "hrv" && !isNews(signal, week))) return null;
        const isQuiet = inRoster && !isNews(signal, week);
        return (
          <span key={signal}>
            {t(`week.${signal}`)} <b>{value(signal, week.week)}</b>
            {isQuiet ? t(`week.state.${week.state}`).toLowerCase() : <WeekBadge signal={signal} week={week} />}
          </span>
        );
      })}
      {checkIn?.pain && (
        <span>
          <Badge tone="bad">{t("pain.badge")}</Badge>
          {place(checkIn.pain)}
          {!isFresh && `, ${format.day(checkIn.date)}`}
        </span>
      )}
      {isFresh && worse(checkIn) && <span>{t("checkIn.worseIn", { items: worse(checkIn) })}</span>}
      {isFresh && !worse(checkIn) && !checkIn.pain && <span>{t("checkIn.answered")}</span>}
    </div>
  );
}
