import { recordingIdOf } from "../../calendar/recording.ts";
import { recordingsWhere } from "../../calendar/stored-recordings.ts";
import type { Source } from "../../connections/connections.ts";
import { jobKind } from "../../jobs/job.ts";
import type { Platform } from "../../platform/platform.ts";
import { forgetMentions } from "../forget-mentions.ts";

/** One archived body of a workout. Its key is never used again, so deleting it cannot take a later body. */
export interface Version {
  itemId: string;
  blobKey: string;
}

export const DISCARD_VERSIONS = jobKind<Source & { versions: Version[] }>("discard-app-versions");
export const FORGET_DELETED = jobKind<Source & { itemIds: string[] }>("forget-app-workouts");

/** Spares any that a recording stands on. */
export async function discardVersions(
  { db, blobs }: Platform,
  { athleteId, source, versions }: Source & { versions: Version[] },
): Promise<void> {
  const ids = versions.map(({ itemId }) => recordingIdOf(athleteId, source, itemId));
  const recordings = await recordingsWhere(db, (eb) => eb("id", "in", ids));
  const inUse = new Set(recordings.map(({ parts }) => parts.file?.originals[0]?.blobKey));
  for (const { blobKey } of versions) if (!inUse.has(blobKey)) await blobs.delete(blobKey);
}

/** Deletes the events that describe these workouts, unless they have come back. */
export async function forgetDeleted(
  { db }: Platform,
  { itemIds, ...source }: Source & { itemIds: string[] },
): Promise<void> {
  const tombstones = await db
    .selectFrom("registry")
    .select("itemId")
    .where((eb) => eb.and(source).and("itemId", "in", itemIds).and("deletedAt", "is not", null))
    .execute();
  if (tombstones.length > 0) await forgetMentions(db, source, new Set(tombstones.map(({ itemId }) => itemId)));
}
