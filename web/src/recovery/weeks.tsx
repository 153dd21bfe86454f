import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Badge } from "../ui/badges.tsx";
import type { RecoveryDay } from "./days.ts";

export const SIGNALS = ["hrv", "restingHr"] as const;
export type Signal = (typeof SIGNALS)[number];

export type Week = Omit<RecoveryDay["hrv"], `${string}Ms`> & Record<"week" | "low" | "high", number | null>;

/** Either week of a day, without the unit in its fields' names. */
export function weekOf({ hrv, resting }: Pick<RecoveryDay, "hrv" | "resting">, signal: Signal): Week {
  return signal === "hrv"
    ? { ...hrv, week: hrv.weekMs, low: hrv.lowMs, high: hrv.highMs }
    : { ...resting, week: resting.weekBpm, low: resting.lowBpm, high: resting.highBpm };
}

/** Whether a coach is told of it. A resting heart rate that falls is no cause. */
export function isNews(signal: Signal, { lasting }: Week): boolean {
  return lasting === "rise" || (lasting === "drop" && signal === "hrv");
}

/** Only a lasting change has a warning's colour, since nearly half of all weeks are outside the normal range. */
export function WeekBadge({ signal, week }: { signal: Signal; week: Week }): ReactNode {
  const { t } = useTranslation("recovery");
  if (week.lasting && isNews(signal, week)) return <Badge tone="warn">{t(`week.lasting.${week.lasting}`)}</Badge>;
  return <Badge tone={week.state === "within" ? "good" : "neutral"}>{t(`week.state.${week.state}`)}</Badge>;
}
