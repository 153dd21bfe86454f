import { type Parts, recordingIdOf } from "../../calendar/recording.ts";
import { recordingsWhere } from "../../calendar/stored-recordings.ts";
import { connectionGroupOf, connectionsHeldBy, type Source } from "../../connections/connections.ts";
import { jobKind } from "../../jobs/job.ts";
import { replaceParked } from "../../jobs/queries.ts";
import { DAY, HOUR, MINUTE } from "../../platform/clock.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import { onceKeyOf } from "../archive.ts";
import { queueListed, whileConnected } from "../catch-up/listed.ts";
import type { Envelope } from "../notice-job.ts";

/** The wait before each new fetch. They are few, since a workout that was typed in at the provider never gets a file. */
const WAITS_MS = [15 * MINUTE, 2 * HOUR, 12 * HOUR, 2 * DAY, 5 * DAY];
/** An old workout's file is unlikely to be on its way, so it gets only the last ones. */
const REFETCHES_OF_HISTORY = 2;

type Refetch = Source & { notice: WorkoutNotice };

/** It names no item, so while it waits it is no journey, and holds up neither a history nor a check. */
export const REFETCH_FILE = jobKind<Refetch>("look-for-file");

export function lacksWholeFile({ file }: Parts): boolean {
  return Boolean(file?.missing || file?.workout?.damaged);
}

/** Plans the next fetch of a missing or damaged file, in the transaction that stores the workout without it. */
export async function awaitFile(deps: Platform, tx: Tx, envelope: Envelope<WorkoutNotice>): Promise<void> {
  const { athleteId, source, origin, notice } = envelope;
  const left = notice.looksLeft ?? (origin === "live" ? WAITS_MS.length : REFETCHES_OF_HISTORY);
  const waitMs = WAITS_MS[WAITS_MS.length - left];
  if (notice.singleUse || waitMs === undefined) return;

  const group = connectionGroupOf(envelope);
  const retry = { athleteId, source, notice: { ...notice, summary: null, looksLeft: left - 1 } };
  const notBefore = deps.clock.now() + waitMs;
  // However often a workout is announced, it has one schedule.
  await replaceParked(deps, tx, {
    ...REFETCH_FILE.job(retry, { athleteId, lane: "bulk", group, notBefore }),
    key: notice.itemId,
  });
}

/** An earlier attempt has spent the address, and may yet archive the file and die before it can say so. */
export function awaitArchiving(deps: Platform, { athleteId, source, notice }: Envelope<WorkoutNotice>): Promise<void> {
  const [group, notBefore] = [connectionGroupOf({ athleteId, source }), deps.clock.now() + 15 * MINUTE];
  const job = REFETCH_FILE.job({ athleteId, source, notice }, { athleteId, lane: "bulk", group, notBefore });
  return deps.db.transact((tx) => replaceParked(deps, tx, { ...job, key: notice.itemId }));
}

/** Sends the notice down the road again, as history: within history's share of the call budget, and with no push. */
export async function refetchFile(deps: Platform, { notice, ...source }: Refetch): Promise<void> {
  if (notice.singleUse && !(await deps.blobs.get(onceKeyOf(source, notice)))) return;
  const held = await connectionsHeldBy(deps.db, source.athleteId);
  const connection = held.find(({ provider }) => provider === source.source);
  if (!connection) return;
  return whileConnected(deps, connection.id, async (tx) => {
    const id = recordingIdOf(source.athleteId, source.source, notice.itemId);
    const [recording] = await recordingsWhere(tx, (eb) => eb("id", "=", id));
    const file = recording?.parts.file;
    if (!file || !lacksWholeFile({ file })) return;
    // The summary as it stands now, which saves a call and undoes no edit that has come since.
    await queueListed(deps, tx, source, [{ notice: { ...notice, summary: file.summary }, origin: "history" }]);
  });
}
