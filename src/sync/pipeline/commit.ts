import { lockAthlete } from "../../athletes/athletes.ts";
import { recordParts, removeRecording } from "../../calendar/record.ts";
import type { FilePart, Parts } from "../../calendar/recording.ts";
import { recordingOrBlank } from "../../calendar/stored-recordings.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import { jobKind } from "../../jobs/job.ts";
import type { Platform } from "../../platform/platform.ts";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import type { Envelope } from "../notice-job.ts";
import { awaitFile, lacksWholeFile } from "./await-file.ts";
import { type Claim, completeClaim } from "./registry.ts";

/** Deletes the originals of a recording that is gone, unless it has come back by then. */
export const DISCARD_ORIGINALS = jobKind<{ athleteId: string; source: string; blobKeys: string[] }>(
  "discard-originals",
);

/** One transaction: the claim's completion, the recording, its activity, and the events that tell of them. */
export function commitParts(
  deps: Platform,
  envelope: Envelope<WorkoutNotice>,
  claim: Claim,
  parts: Parts,
): Promise<void> {
  const { athleteId, origin, notice } = envelope;
  // A download that came damaged may come whole another time.
  const mayImprove = !envelope.archived && lacksWholeFile(parts);
  return deps.db.transactFor(athleteId, async (tx) => {
    const [athlete, before] = await Promise.all([
      lockAthlete(tx, athleteId),
      recordingOrBlank(tx, claim.key),
      completeClaim(deps, tx, claim, mayImprove ? "incomplete" : "stored"),
    ]);
    const file = parts.file && withNewestSummary(parts.file, before.parts.file, claim.notice.revision, mayImprove);
    const edit = notice.edited && file?.summary && { summary: { summary: file.summary, edited: true } };
    const newest = { ...parts, ...(file && { file }), ...edit };
    const activity = await recordParts(deps, tx, athlete, { before, cause: origin, parts: newest });
    if (mayImprove) await awaitFile(deps, tx, envelope);
    if (activity.recordings.length > 1) tx.afterCommit(() => deps.counters.add("duplicates", "matching"));
  });
}

/** While a part is left open for its file, an older notice can claim it. That may bring the file, but undoes no edit. */
function withNewestSummary(
  file: FilePart,
  stored: FilePart | undefined,
  revision: number | "current",
  staysOpen: boolean,
): FilePart {
  if (revision === "current") return file;
  if (stored?.revision && stored.revision > revision)
    return { ...file, summary: stored.summary, revision: stored.revision };
  return staysOpen && revision > 0 ? { ...file, revision } : file;
}

/** Mirrors a provider's deletion, and leaves a tombstone so that a late notice cannot undo it. */
export function commitDeletion(deps: Platform, envelope: Envelope<WorkoutNotice>, claim: Claim): Promise<void> {
  const { athleteId, source, origin, notice } = envelope;
  return deps.db.transact(async (tx) => {
    const athlete = await lockAthlete(tx, athleteId);
    await completeClaim(deps, tx, claim, "deleted");
    const removed = await removeRecording(deps, tx, athlete, { source, itemId: notice.itemId, cause: origin });
    if (removed) deps.upgradeCopy.remove();
    const blobKeys = removed?.parts.file?.originals.map((original) => original.blobKey) ?? [];
    if (blobKeys.length === 0) return;
    await enqueue(deps, tx, [DISCARD_ORIGINALS.job({ athleteId, source, blobKeys }, { athleteId, lane: "live" })]);
  });
}
