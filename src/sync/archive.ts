import { createHash } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Original } from "../calendar/recording.ts";
import { athletePrefix } from "../platform/blobs/blobs.ts";
import { idOf } from "../platform/ids.ts";
import type { Platform } from "../platform/platform.ts";
import type { WorkoutNotice } from "../vocabulary/notice.ts";

const HASHED_AT_ONCE = 1024 * 1024;

export interface ArchivedFile {
  original: Original;
  content: Uint8Array;
}

/** The start of the key of everything archived from one source for one athlete. */
export function originalsPrefix(athleteId: string, source: string): string {
  return `${athletePrefix(athleteId)}${source}/`;
}

/** Where a download that works once is kept, so that any later attempt can find it. */
export function onceKeyOf({ athleteId, source }: { athleteId: string; source: string }, notice: WorkoutNotice): string {
  return originalsPrefix(athleteId, source) + idOf(notice.itemId, notice.detail);
}

/** A file is named by its content unless `blobKey` says otherwise, so no retry can overwrite a good one. */
export async function archive(
  { blobs }: Platform,
  {
    athleteId,
    source,
    blobKey,
    ...known
  }: { athleteId: string; source: string; blobKey?: string | undefined; sha256?: string },
  content: Uint8Array,
): Promise<ArchivedFile> {
  const sha256 = known.sha256 ?? (await sha256Of(content));
  const original = { blobKey: blobKey ?? originalsPrefix(athleteId, source) + sha256, sha256, bytes: content.length };
  await blobs.put(original.blobKey, content);
  return { original, content };
}

export async function fromArchive({ blobs }: Platform, blobKey: string): Promise<ArchivedFile | null> {
  const content = await blobs.get(blobKey);
  return content && { original: { blobKey, sha256: await sha256Of(content), bytes: content.length }, content };
}

/** In steps, since hashing a large file at once would hold up a webhook's reply. */
export async function sha256Of(content: Uint8Array): Promise<string> {
  const hash = createHash("sha256");
  for (let at = 0; at < content.length; at += HASHED_AT_ONCE) {
    if (at > 0) await nextTurn();
    hash.update(content.subarray(at, at + HASHED_AT_ONCE));
  }
  return hash.digest("hex");
}

/** Null if the archive no longer holds each of them as it was stored. */
export async function intactFromArchive(deps: Platform, originals: Original[]): Promise<ArchivedFile[] | null> {
  const files: ArchivedFile[] = [];
  for (const original of originals) {
    const file = await fromArchive(deps, original.blobKey);
    if (file?.original.sha256 !== original.sha256) return null;
    files.push({ ...file, original });
  }
  return files.length > 0 ? files : null;
}
