import { lockAthlete } from "../athletes/athletes.ts";
import type { Job } from "../jobs/job.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import type { DateRange } from "../training/dates.ts";
import { regroup } from "./regroup.ts";
import { recordingsWhere } from "./stored-recordings.ts";

/** Few enough that today's workout never waits long for the athlete's lock. */
const AT_ONCE = 20;

/** Scores again from the stored digests, opening no file. */
export async function rescore(
  deps: Platform,
  { payload: { athleteId, from, to }, signal }: Job<{ athleteId: string } & DateRange<string | null>>,
): Promise<void> {
  let query = deps.db.selectFrom("recordings").select("recordings.id").where("recordings.athleteId", "=", athleteId);
  query = query.where("activityId", "in", (eb) =>
    eb
      .selectFrom("activities")
      .select("activities.id")
      .where("activities.athleteId", "=", athleteId)
      .where("localDate", ">=", from ?? "0000")
      .where("localDate", "<=", to ?? "9999-12-31"),
  );
  // By recording, because an activity's id may go in a merge while this runs.
  const ids = (await query.orderBy("endTime", "desc").execute()).map((row) => row.id);

  for (let start = 0; start < ids.length; start += AT_ONCE) {
    signal.throwIfAborted();
    await deps.db.transact((tx) => rescoreNow(deps, tx, athleteId, ids.slice(start, start + AT_ONCE)));
  }
}

/** For recordings that must not be seen as they are once this transaction ends. */
export async function rescoreNow(deps: Platform, tx: Tx, athleteId: string, recordingIds: string[]): Promise<void> {
  const athlete = await lockAthlete(tx, athleteId);
  for (let start = 0; start < recordingIds.length; start += AT_ONCE) {
    const saved = await recordingsWhere(tx, (eb) => eb("id", "in", recordingIds.slice(start, start + AT_ONCE)));
    await regroup(deps, tx, athlete, { cause: "recompute", saved });
  }
}
