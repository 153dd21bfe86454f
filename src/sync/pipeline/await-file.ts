import { recordingIdOf } from "../../calendar/recording.ts";
import { recordingsWhere } from "../../calendar/stored-recordings.ts";
import { connectionGroupOf, connectionsHeldBy, type Source } from "../../connections/connections.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import { groupKeyOf, jobKind } from "../../jobs/job.ts";
import { done, type Outcome } from "../../jobs/outcome.ts";
import { DAY, HOUR, MINUTE } from "../../platform/clock.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import { queueListed, whileConnected } from "../catch-up/listed.ts";
import type { Envelope } from "../notice-job.ts";

/** The wait before each look. They are few, since a workout that was typed in at the provider never gets a file. */
const WAITS_MS = [15 * MINUTE, 2 * HOUR, 12 * HOUR, 2 * DAY, 5 * DAY];
/** An old workout's file is unlikely to be on its way, so it gets only the last ones. */
const LOOKS_AT_HISTORY = 2;

type Look = Source & { notice: WorkoutNotice };

/** It has no subject, so while it waits it is no journey, and holds up neither a history nor a check. */
export const LOOK_FOR_FILE = jobKind<Look>("look-for-file");

/** Plans the next look for a missing file, in the transaction that stores the workout without it. */
export async function awaitFile(deps: Platform, tx: Tx, envelope: Envelope<WorkoutNotice>): Promise<void> {
  const { athleteId, source, origin, notice } = envelope;
  const looks = notice.looksLeft ?? (origin === "live" ? WAITS_MS.length : LOOKS_AT_HISTORY);
  const waitMs = WAITS_MS[WAITS_MS.length - looks];
  if (notice.singleUse || waitMs === undefined) return;

  const group = connectionGroupOf(envelope);
  await dropLooksFor(tx, group, notice.itemId);
  const look = { athleteId, source, notice: { ...notice, summary: null, looksLeft: looks - 1 } };
  const notBefore = deps.clock.now() + waitMs;
  await enqueue(deps, tx, [LOOK_FOR_FILE.job(look, { athleteId, lane: "bulk", group, notBefore })]);
}

/** However often a workout is announced, it has one schedule. */
async function dropLooksFor(tx: Tx, group: string, itemId: string): Promise<void> {
  const planned = await tx
    .selectFrom("jobs")
    .select(["id", "payload"])
    .where((eb) => eb.and({ groupKey: groupKeyOf("bulk", group), state: "parked", kind: LOOK_FOR_FILE.name }))
    .execute();
  const ids = planned.filter((job) => (JSON.parse(job.payload) as Look).notice.itemId === itemId).map(({ id }) => id);
  if (ids.length > 0) await tx.deleteFrom("jobs").where("id", "in", ids).execute();
}

/** Sends the notice down the road again, as history: within history's share of the call budget, and with no push. */
export async function lookForFile(deps: Platform, { notice, ...source }: Look): Promise<Outcome> {
  const held = await connectionsHeldBy(deps.db, source.athleteId);
  const connection = held.find(({ provider }) => provider === source.source);
  if (!connection) return done();
  return whileConnected(deps, connection.id, async (tx) => {
    const id = recordingIdOf(source.athleteId, source.source, notice.itemId);
    const [recording] = await recordingsWhere(tx, (eb) => eb("id", "=", id));
    const file = recording?.parts.file;
    if (!file?.missing) return;
    // The summary as it stands now, which saves a call and undoes no edit that has come since.
    await queueListed(deps, tx, source, [{ notice: { ...notice, summary: file.summary }, origin: "history" }]);
  });
}
