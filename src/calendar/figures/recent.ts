import { type RawBuilder, sql } from "kysely";
import type { KnownDays } from "../../connections/known-days.ts";
import { startBreathing } from "../../formats/breathe.ts";
import type { Database } from "../../platform/db/database.ts";
import { addDays } from "../../training/dates.ts";
import type { PastAmounts } from "../../training/projection.ts";
import { inSlices, shownWithin } from "./histories.ts";

const RECENT_DAYS = 28;

export type RecentWorkout = PastAmounts & { localDate: string };

/** Each athlete's last four weeks, whose pace and load fill in what a plan leaves open. For 1 to 500 athletes. */
export async function recentWorkoutsOf(
  db: Database,
  everyone: KnownDays[],
): Promise<(known: KnownDays) => RecentWorkout[]> {
  const ids = everyone.map(({ athlete }) => athlete.id);
  const todays = everyone.map(({ today }) => today).sort();
  const range = { from: addDays(todays[0] ?? "", 1 - RECENT_DAYS), to: todays.at(-1) ?? "" };
  const workouts = await inSlices(startBreathing(), range, (slice) =>
    shownWithin(db, ids, slice)
      .select(["athleteId", "localDate", "sport", "load"])
      .select([numberInView(db, "activeS").as("durationS"), numberInView(db, "distanceM").as("distanceM")])
      .$narrowType<Pick<RecentWorkout, "sport">>()
      .execute(),
  );
  return ({ athlete, today }) => {
    const from = addDays(today, 1 - RECENT_DAYS);
    return workouts(athlete.id).filter(({ localDate }) => localDate >= from && localDate <= today);
  };
}

function numberInView({ engine }: Database, field: "activeS" | "distanceM"): RawBuilder<number | null> {
  return engine === "sqlite" ? sql`view ->> ${sql.lit(field)}` : sql`(view::json ->> ${sql.lit(field)})::float8`;
}
