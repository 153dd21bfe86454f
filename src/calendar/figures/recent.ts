import type { KnownDays } from "../../connections/known-days.ts";
import { startBreathing } from "../../formats/breathe.ts";
import type { Database } from "../../platform/db/database.ts";
import { addDays } from "../../training/dates.ts";
import type { PastAmounts } from "../../training/projection.ts";
import type { Sport } from "../../vocabulary/sport.ts";
import { inSlices } from "./histories.ts";

export const RECENT_DAYS = 28;

/** One leg of an activity. */
export type RecentWorkout = PastAmounts & { sport: Sport; localDate: string; leg: number };

/** Each athlete's last four weeks, whose pace and load fill in what a plan leaves open. For 1 to 500 athletes. */
export async function recentWorkoutsOf(
  db: Database,
  everyone: KnownDays[],
): Promise<(known: KnownDays) => RecentWorkout[]> {
  const ids = everyone.map(({ athlete }) => athlete.id);
  const todays = everyone.map(({ today }) => today).sort();
  const range = { from: addDays(todays[0] ?? "", 1 - RECENT_DAYS), to: todays.at(-1) ?? "" };
  const workouts = await inSlices(startBreathing(), range, (slice) =>
    db
      .selectFrom("results")
      .where("athleteId", "in", ids)
      .where("localDate", ">=", slice.from)
      .where("localDate", "<=", slice.to)
      .select(["athleteId", "localDate", "leg", "sport", "load", "activeS as durationS", "distanceM"])
      .$narrowType<{ sport: Sport }>()
      .execute(),
  );
  return ({ athlete, today }) => {
    const from = addDays(today, 1 - RECENT_DAYS);
    return workouts(athlete.id).filter(({ localDate }) => localDate >= from && localDate <= today);
  };
}
