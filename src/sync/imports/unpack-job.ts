import { lockAthlete } from "../../athletes/athletes.ts";
import { type Job, jobKind, type NewJob } from "../../jobs/job.ts";
import { dropped, rejected } from "../../jobs/outcome.ts";
import { MINUTE, SECOND } from "../../platform/clock.ts";
import type { Platform } from "../../platform/platform.ts";
import { Refusal } from "../../platform/refusal.ts";
import { saveCheckpoint, WORKOUTS_PER_CHECKPOINT } from "./checkpoint.ts";
import type { Examined } from "./examine.ts";
import { examineAll, type Unexamined } from "./examine-all.ts";
import { advanceImport, importRow, uploadsOf } from "./imports.ts";
import { type ImportKey, incomingPrefix } from "./incoming.ts";
import type { InLine } from "./turns.ts";

export const UNPACK = jobKind<ImportKey>("unpack-import", { deadlineMs: 60 * MINUTE });

/** Short enough to end within a shutdown's grace. */
const SLICE_MS = 5 * SECOND;
/** Well inside the 15 minutes of a Lambda. */
const LONGEST_SLICE_MS = 5 * MINUTE;
const FILES_PER_CHECKPOINT = 100;

/** A group apart from the athlete's own, so that an import and the athlete's history never wait for each other. */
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
export async function unpackSlice(deps: Platform, job: Job<ImportKey>, inLine: InLine): Promise<void> {
  try {
    const rest = await leftToUnpack(deps, job.payload);
    if (!rest) return await deps.blobs.deleteAll(incomingPrefix(job.payload));
    const bytes = rest.uploads.reduce((sum, upload) => sum + upload.bytes, 0);
    await inLine(bytes, () => unpackSome(deps, job, rest));
  } catch (error) {
    // Only the athlete can be missing. The erasure waits for this job, and then sweeps away what it archived.
    const isErased = error instanceof Refusal && error.reason === "notFound";
    throw isErased ? dropped("notWanted", "The athlete is being erased.") : error;
  }
}

async function unpackSome(deps: Platform, { payload: key, signal }: Job<ImportKey>, rest: Unexamined): Promise<void> {
  const { clock } = deps;
  const startedAt = clock.now();
  let endsAt: number | undefined;
  let from = rest.after;
  let examined: Examined[] = [];
  for await (const step of examineAll(deps, key, rest, signal)) {
    signal.throwIfAborted();
    // Resuming means reading an export's index again. A slice is long enough to be worth the cost.
    endsAt ??= clock.now() + Math.min(Math.max(SLICE_MS, 10 * (clock.now() - startedAt)), LONGEST_SLICE_MS);
    examined.push(...step.examined);
    const checkpoint = { from, to: step.bookmark, examined, unpacked: step.share };
    if (clock.now() >= endsAt) return saveCheckpoint(deps, key, { ...checkpoint, next: unpackJob(key) });
    const workouts = new Set(examined.flatMap((one) => ("itemId" in one ? (one.listed?.id ?? one.itemId) : [])));
    if (examined.length < FILES_PER_CHECKPOINT && workouts.size < WORKOUTS_PER_CHECKPOINT) continue;
    await saveCheckpoint(deps, key, checkpoint);
    [from, examined] = [step.bookmark, []];
  }
  await saveCheckpoint(deps, key, { from, to: null, examined, unpacked: 1, last: true });
  await deps.blobs.deleteAll(incomingPrefix(key));
}

/** Reopens an import that had failed, since this job is then its replayed dead letter. */
function leftToUnpack(deps: Platform, key: ImportKey): Promise<Unexamined | null> {
  return deps.db.transact(async (tx) => {
    const { timeZone, recovery } = await lockAthlete(tx, key.athleteId);
    const row = await importRow(tx, key.importId);
    if (!row) return null;
    const sent = await uploadsOf(tx, key.importId);
    if (sent.uploads.length === 0) {
      if (row.unpacked === 1 || row.state !== "failed") return null;
      throw rejected("originalMissing", "The import failed for 14 days, so its upload was deleted. Import it again.");
    }
    if (row.state === "failed") await advanceImport(deps, tx, row, { state: "unpacking", finishedAt: null });
    return { ...sent, timeZone, withNights: recovery !== "off", after: JSON.parse(row.place) };
  });
}
