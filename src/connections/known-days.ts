import type { z } from "zod";
import type { Athlete } from "../athletes/athletes.ts";
import { byAthlete } from "../athletes/by-athlete.ts";
import { dateAtOffset, dateInZone, zoneOffsetS } from "../athletes/local-time.ts";
import { DAY } from "../platform/clock.ts";
import type { Queries } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import type { DateRange } from "../training/dates.ts";
import { ActivityView, readActivity } from "../vocabulary/activity.ts";
import { type SyncGap, syncGapsOf } from "./health.ts";
import { isDown } from "./provider-state.ts";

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
  /** Days on which a broken connection may have lost workouts. */
  unknown: DateRange[];
}

/** In the order of `athletes`, of whom there must be 1 to 500. */
export async function knownDaysOf({ db, clock }: Platform, athletes: Athlete[]): Promise<KnownDays[]> {
  const ids = athletes.map(({ id }) => id);
  const ends = new Map((await endsOfHistory(db, ids)).map((row) => [row.id, row]));
  const gaps = byAthlete([...(await syncGapsOf(db, ids)), ...(await outagesOf(db, ids))]);
  const zones = new Set(athletes.map(({ timeZone }) => timeZone));
  const dates = new Map([...zones].map((timeZone) => [timeZone, dateInZone(clock.now(), timeZone)]));

  return athletes.map((athlete) => {
    const { firstDate = null, lastView } = ends.get(athlete.id) ?? {};
    const lastActivity = lastView ? LastActivity.parse(readActivity(lastView)) : null;
    const atHome = { timeZone: athlete.timeZone, date: dates.get(athlete.timeZone) ?? "" };
    const today = lastActivity ? todayAfter(lastActivity, clock.now(), atHome) : atHome.date;
    const unknown = gaps(athlete.id).map(({ from, to }) => ({
      from: dateInZone(from, athlete.timeZone),
      to: to === null ? null : dateInZone(to, athlete.timeZone),
    }));
    return { athlete, today, firstDate, lastActivity, unknown };
  });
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

/** A provider that is down, or refuses the installation, cuts off its athletes though their own grants are good. */
async function outagesOf(db: Queries, athleteIds: string[]): Promise<SyncGap[]> {
  const failing = await db
    .selectFrom("connections")
    .innerJoin("providerStates as state", "state.provider", "connections.provider")
    .select(["athleteId", "state.failure", "state.failingSince", "state.failedAt"])
    .where("athleteId", "in", athleteIds)
    .where("state.failure", "is not", null)
    .execute();
  return failing.flatMap((row) =>
    row.failingSince !== null && (row.failure === "misconfigured" || isDown(row))
      ? { athleteId: row.athleteId, from: row.failingSince, to: null }
      : [],
  );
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
