import { type Athlete, lockAthlete } from "../../athletes/athletes.ts";
import { type FilePart, legsOf, type Recording, recordingIdOf } from "../../calendar/recording.ts";
import { holderOf, regroup } from "../../calendar/regroup.ts";
import { recordingOrBlank, recordingsWhere } from "../../calendar/stored-recordings.ts";
import type { Source } from "../../connections/connections.ts";
import { isBeingErased } from "../../connections/disconnect.ts";
import { connectionRefusal } from "../../connections/refusals.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import type { Tx } from "../../platform/db/database.ts";
import { preparedInsert } from "../../platform/db/prepared.ts";
import type { Platform } from "../../platform/platform.ts";
import type { Origin } from "../../vocabulary/notice.ts";
import { GRACE_MS } from "../discard.ts";
import { DISCARD_VERSIONS, FORGET_DELETED, type Version } from "./discard.ts";

export type Delivery = Source & { origin: Origin };

/** A workout whose body is in the archive. */
export interface Arrival {
  itemId: string;
  file: FilePart;
}

export interface Stored {
  result: "created" | "updated" | "deleted" | "unchanged";
  activityId: string | null;
}

// The athlete's lock is held from the check to the commit, so no claim is needed.
const register = preparedInsert("registry", {
  finish: (insert) =>
    insert.onConflict((row) =>
      row
        .columns(["athleteId", "source", "itemId"])
        .doUpdateSet(({ ref }) => ({ deletedAt: ref("excluded.deletedAt") })),
    ),
});

export function holdsBody({ parts }: Recording, sha256: string | undefined): boolean {
  return parts.file?.originals[0]?.sha256 === sha256;
}

function versionsOf(itemId: string, file: FilePart | undefined): Version[] {
  return file?.originals.map(({ blobKey }) => ({ itemId, blobKey })) ?? [];
}

/** Puts the arrivals on the calendar with one regrouping, and says by their ids what became of each. */
export async function commitArrivals(
  deps: Platform,
  tx: Tx,
  { origin, ...source }: Delivery,
  arrivals: Arrival[],
): Promise<Map<string, Stored>> {
  const athlete = await lockForSource(tx, source);
  const pairs = await Promise.all(
    arrivals.map(async ({ itemId, file }) => ({ file, before: await recordingOrBlank(tx, { ...source, itemId }) })),
  );
  const results = new Map<string, Stored>();
  const saved: Recording[] = [];
  const spare: Version[] = [];
  for (const { file, before } of pairs) {
    // Another request may have brought the same body meanwhile.
    const same = holdsBody(before, file.originals[0]?.sha256);
    spare.push(...versionsOf(before.itemId, same ? file : before.parts.file));
    if (same) results.set(before.itemId, { result: "unchanged", activityId: before.activityId });
    else saved.push({ ...before, parts: { file }, legs: legsOf({ file }) });
  }

  tx.send(register(saved.map(({ itemId }) => ({ ...source, itemId, fileRevision: 0, deletedAt: null }))));
  const activities = await regroup(deps, tx, athlete, { cause: origin, saved });
  for (const { id, itemId, activityId } of saved) {
    results.set(itemId, { result: activityId ? "updated" : "created", activityId: holderOf(activities, id).id });
  }
  await discardSoon(deps, tx, source, spare);
  return results;
}

/** Returns the ids of those that were there. */
export async function commitDeletions(
  deps: Platform,
  tx: Tx,
  { origin, ...source }: Delivery,
  itemIds: string[],
): Promise<string[]> {
  const { athleteId } = source;
  const athlete = await lockForSource(tx, source);
  const ids = itemIds.map((itemId) => recordingIdOf(athleteId, source.source, itemId));
  const removed = await recordingsWhere(tx, (eb) => eb("id", "in", ids));
  if (removed.length === 0) return [];

  const [gone, deletedAt] = [removed.map(({ itemId }) => itemId), deps.clock.now()];
  tx.send(register(gone.map((itemId) => ({ ...source, itemId, fileRevision: 0, deletedAt }))));
  await regroup(deps, tx, athlete, { cause: origin, removed });
  deps.upgradeCopy.remove();
  await discardSoon(
    deps,
    tx,
    source,
    removed.flatMap(({ itemId, parts }) => versionsOf(itemId, parts.file)),
  );
  const later = { athleteId, lane: "bulk", notBefore: deletedAt + GRACE_MS } as const;
  await enqueue(deps, tx, [FORGET_DELETED.job({ ...source, itemIds: gone }, later)]);
  return gone;
}

/** An erasure could not tell new workouts from those it is to remove. */
async function lockForSource(tx: Tx, source: Source): Promise<Athlete> {
  const athlete = await lockAthlete(tx, source.athleteId);
  if (await isBeingErased(tx, source)) throw connectionRefusal("stillErasing", { provider: source.source });
  return athlete;
}

async function discardSoon(deps: Platform, tx: Tx, source: Source, versions: Version[]): Promise<void> {
  if (versions.length === 0) return;
  await enqueue(deps, tx, [
    DISCARD_VERSIONS.job({ ...source, versions }, { athleteId: source.athleteId, lane: "bulk" }),
  ]);
}
