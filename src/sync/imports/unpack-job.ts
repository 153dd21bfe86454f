import { lockAthlete } from "../../athletes/athletes.ts";
import { type Job, jobKind, type NewJob } from "../../jobs/job.ts";
import { MINUTE, SECOND } from "../../platform/clock.ts";
import type { Platform } from "../../platform/platform.ts";
import { saveCheckpoint } from "./checkpoint.ts";
import type { Finding } from "./examine.ts";
import { findingsAfter, type Place } from "./findings.ts";
import { advanceImport, importRow } from "./imports.ts";
import { type ImportKey, incomingPrefix, type Upload } from "./incoming.ts";

export const UNPACK = jobKind<ImportKey>("unpack-import", { deadlineMs: 60 * MINUTE });

/** Short enough to end within a shutdown's grace. */
const SLICE_MS = 5 * SECOND;
/** Well inside the 15 minutes of a Lambda. */
const LONGEST_SLICE_MS = 5 * MINUTE;
const FILES_PER_CHECKPOINT = 200;
const WORKOUTS_PER_CHECKPOINT = 25;

/** A group apart from the athlete's own, so that workouts are stored while more are unpacked. */
export function unpackJob(key: ImportKey): NewJob {
  return UNPACK.job(key, {
    athleteId: key.athleteId,
    lane: "bulk",
    group: unpackGroupOf(key.athleteId),
    key: key.importId,
  });
}

export function unpackGroupOf(athleteId: string): string {
  return `import:${athleteId}`;
}

/** Unpacks for a few seconds, then queues a job for the rest, behind whatever else is waiting. */
export async function unpackSlice(deps: Platform, { payload: key, signal }: Job<ImportKey>): Promise<void> {
  const { clock, blobs } = deps;
  const rest = await leftToUnpack(deps, key);
  if (rest) {
    const startedAt = clock.now();
    let endsAt: number | undefined;
    let from = rest.place;
    let findings: Finding[] = [];
    for await (const { findings: found, place, share } of findingsAfter(deps, key, rest.uploads, from)) {
      signal.throwIfAborted();
      // Resuming inside a nested zip means unpacking that zip again. A slice is long enough to be worth the cost.
      endsAt ??= clock.now() + Math.min(Math.max(SLICE_MS, 10 * (clock.now() - startedAt)), LONGEST_SLICE_MS);
      findings.push(...found);
      const checkpoint = { from, to: place, findings, unpacked: share };
      if (clock.now() >= endsAt) {
        await saveCheckpoint(deps, key, { ...checkpoint, next: unpackJob(key) });
        return;
      }
      const workouts = findings.filter(({ original }) => original).length;
      if (findings.length < FILES_PER_CHECKPOINT && workouts < WORKOUTS_PER_CHECKPOINT) continue;
      await saveCheckpoint(deps, key, checkpoint);
      [from, findings] = [place, []];
    }
    await saveCheckpoint(deps, key, { from, to: null, findings, unpacked: 1, last: true });
  }
  await blobs.deleteAll(incomingPrefix(key));
}

/** Reopens an import that had failed, since this job is then its replayed dead letter. */
function leftToUnpack(deps: Platform, key: ImportKey): Promise<{ uploads: Upload[]; place: Place } | null> {
  return deps.db.transact(async (tx) => {
    await lockAthlete(tx, key.athleteId);
    const row = await importRow(tx, key.importId);
    const sent = await tx.selectFrom("imports").select("uploads").where("id", "=", key.importId).executeTakeFirst();
    const uploads: Upload[] = JSON.parse(sent?.uploads ?? "[]");
    if (!row || uploads.length === 0) return null;
    if (row.state === "failed") await advanceImport(deps, tx, row, { state: "unpacking", finishedAt: null });
    return { uploads, place: JSON.parse(row.place) };
  });
}
