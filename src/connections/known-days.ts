import type { z } from "zod";
import { type Athlete, getAthlete } from "../athletes/athletes.ts";
import { dateAtOffset, dateInZone, zoneOffsetS } from "../athletes/local-time.ts";
import { DAY } from "../platform/clock.ts";
import type { Queries } from "../platform/db/database.ts";
import { notFound } from "../platform/refusal.ts";
import { ActivityView, readActivity } from "../vocabulary/activity.ts";
import { type KnowingDeps, type UnknownDaysView, unknownDaysOf } from "./unknown-days.ts";

export const LastActivity = ActivityView.pick({
  id: true,
  name: true,
  sport: true,
  startTime: true,
  localDate: true,
  utcOffsetS: true,
});
type LastActivity = z.infer<typeof LastActivity>;

/** How long someone who trained west of home is taken to be still there. */
const AWAY_MS = 3 * DAY;

/** What day it is for an athlete, and which days are known. */
export interface KnownDays {
  athlete: Athlete;
  today: string;
  /** The date of the first workout, before which nothing is known. */
  firstDate: string | null;
  lastActivity: LastActivity | null;
  unknown: UnknownDaysView[];
}

/** In the order of `athletes`, of whom there must be 1 to 500. */
export async function knownDaysOf(deps: KnowingDeps, athletes: Athlete[]): Promise<KnownDays[]> {
  const { db, clock } = deps;
  const ids = athletes.map(({ id }) => id);
  const ends = new Map((await endsOfHistory(db, ids)).map((row) => [row.id, row]));
  const unknown = await unknownDaysOf(deps, athletes);
  const zones = new Set(athletes.map(({ timeZone }) => timeZone));
  const dates = new Map([...zones].map((timeZone) => [timeZone, dateInZone(clock.now(), timeZone)]));

  return athletes.map((athlete) => {
    const { firstDate = null, lastView } = ends.get(athlete.id) ?? {};
    const lastActivity = lastView ? LastActivity.parse(readActivity(lastView)) : null;
    const atHome = { timeZone: athlete.timeZone, date: dates.get(athlete.timeZone) ?? "" };
    const today = lastActivity ? todayAfter(lastActivity, clock.now(), atHome) : atHome.date;
    return { athlete, today, firstDate, lastActivity, unknown: unknown.get(athlete.id) ?? [] };
  });
}

export async function knownDaysOfOne(deps: KnowingDeps, athleteId: string): Promise<KnownDays> {
  const [known] = await knownDaysOf(deps, [await getAthlete(deps.db, athleteId)]);
  if (!known) throw notFound("athlete");
  return known;
}

/** The last workout is the only sign of travel. When in doubt a day ends late, so that no plan is missed early. */
function todayAfter(last: LastActivity, now: number, atHome: { timeZone: string; date: string }): string {
  const there = dateAtOffset(now, last.utcOffsetS);
  if (there >= atHome.date) return there === last.localDate ? there : atHome.date;
  // An offset of 0 is too often a default, and one that was right at home is only a change of the clocks.
  const start = Date.parse(last.startTime);
  const lately = now - start < AWAY_MS && last.utcOffsetS !== 0;
  return lately && last.utcOffsetS < zoneOffsetS(atHome.timeZone, start) ? there : atHome.date;
}

function endsOfHistory(
  db: Queries,
  athleteIds: string[],
): Promise<{ id: string; firstDate: string | null; lastView: string | null }[]> {
  return db
    .selectFrom("athletes")
    .select((eb) => {
      const shown = eb
        .selectFrom("activities")
        .whereRef("athleteId", "=", "athletes.id")
        .where("hidden", "=", 0)
        .limit(1);
      return [
        "athletes.id",
        shown.select("localDate").orderBy("localDate").as("firstDate"),
        shown.select("view").orderBy("startTime", "desc").orderBy("activities.id", "desc").as("lastView"),
      ];
    })
    .where("athletes.id", "in", athleteIds)
    .execute();
}
