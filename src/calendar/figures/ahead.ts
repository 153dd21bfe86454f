import { byAthlete } from "../../athletes/by-athlete.ts";
import type { KnownDays } from "../../connections/known-days.ts";
import { marksTouching } from "../../plans/bulk/marks.ts";
import { racesFrom } from "../../plans/races/races.ts";
import type { Queries } from "../../platform/db/database.ts";
import type { Season } from "../../training/expected.ts";

/** Each athlete's days away and the races that are still to be run, for a projection over the range. */
export async function seasonsAhead(
  db: Queries,
  everyone: KnownDays[],
  { from, to }: { from: string; to: string },
): Promise<(known: KnownDays) => Season> {
  const ids = everyone.map(({ athlete }) => athlete.id);
  const racesOf = byAthlete(await racesFrom(db, ids, from));
  const marksOf = byAthlete(await marksTouching(db, ids, from, to));
  return ({ athlete, today, lastActivity }) => ({
    // On race day, a workout that has arrived may be the race, which must not count twice.
    races: racesOf(athlete.id).filter(({ date }) => date <= to && (date > today || lastActivity?.localDate !== today)),
    away: marksOf(athlete.id).filter(({ kind }) => kind === "away"),
  });
}
