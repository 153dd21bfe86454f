import { enqueue } from "../jobs/enqueue.ts";
import type { Job, JobKind, NewJob } from "../jobs/job.ts";
import { absorbFollowers } from "../jobs/queries.ts";
import { HOUR } from "../platform/clock.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";

// Messages wait as rows, in a line for each receiver, and a line has one job, which sends many at a time. So a
// receiver takes one of the lane's places however slow it is, and there are fewer lines than places.

export type Line = { line: string };

const LONGEST_ASKED_WAIT_MS = 6 * HOUR;

/** The job names no athlete: its group is shared, and must not go when one of them is erased. */
function lineJob(kind: JobKind<Line>, line: string): NewJob {
  return kind.job({ line }, { athleteId: null, lane: "outbound", group: `${kind.name}:${line}` });
}

/** Call it in the transaction that adds messages to these lines. */
export function wakeLines(deps: Platform, tx: Tx, kind: JobKind<Line>, lines: string[]): Promise<void> {
  const jobs = [...new Set(lines)].map((line) => lineJob(kind, line));
  return enqueue(deps, tx, jobs);
}

/**
 * Stores what a round of sending came to. `record` returns when the line's next message is due, and one job for that
 * moment replaces any that gathered meanwhile. It is parked, so that a retry holds up nothing newer.
 */
export function endRound(
  deps: Platform,
  kind: JobKind<Line>,
  job: Job<Line>,
  record: (tx: Tx) => Promise<number | undefined>,
): Promise<void> {
  return deps.db.transact(async (tx) => {
    if (!(await absorbFollowers(tx, job))) return;
    const dueAt = await record(tx);
    if (dueAt !== undefined) {
      const wait = dueAt > deps.clock.now() && { notBefore: dueAt };
      await enqueue(deps, tx, [{ ...lineJob(kind, job.payload.line), ...wait }]);
    }
  });
}

/** When to try again after so many failures, or null once the waits are used up. Jitter only lengthens a wait. */
export function retryAt(deps: Platform, waitsMs: number[], failures: number, askedMs: number): number | null {
  const waitMs = waitsMs[failures - 1];
  if (waitMs === undefined) return null;
  const jittered = Math.round(waitMs * (1 + deps.random() / 10));
  return deps.clock.now() + Math.max(jittered, Math.min(askedMs, LONGEST_ASKED_WAIT_MS));
}
