import type { Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import { enqueue } from "./enqueue.ts";
import { stillLeased } from "./groups.ts";
import { type Job, type JobKind, jobKind, type NewJob } from "./job.ts";

// For jobs that mean "send what is due to this receiver", so that one stands for any number with the same key. A
// receiver then takes one of the outbound lane's places, however slow it is and however much is waiting for it.

export interface Round {
  key: string;
}

export function roundKind(name: string): JobKind<Round> {
  return jobKind<Round>(name, { upgrades: [({ line }: { line: string }): Round => ({ key: line })] });
}

/** It names no athlete: its group is shared, and must not go when one of them is erased. */
function roundJob(kind: JobKind<Round>, key: string): NewJob {
  return kind.job({ key }, { athleteId: null, lane: "outbound", group: `${kind.name}:${key}` });
}

/** Call it in the transaction that makes something due. */
export function queueRounds(deps: Platform, tx: Tx, kind: JobKind<Round>, keys: string[]): Promise<void> {
  const jobs = [...new Set(keys)].map((key) => roundJob(kind, key));
  return enqueue(deps, tx, jobs);
}

/**
 * Stores what a round came to, unless its lease was taken over. `record` returns when the next is due, and one job for
 * that moment replaces any that gathered meanwhile. It is parked, so that a retry holds up nothing newer.
 */
export function endRound(
  deps: Platform,
  kind: JobKind<Round>,
  job: Job<Round>,
  record: (tx: Tx) => Promise<number | undefined>,
): Promise<void> {
  return deps.db.transact(async (tx) => {
    if ((await stillLeased(tx, [job])).length === 0) return;
    await tx.deleteFrom("jobs").where("groupKey", "=", job.lease.groupKey).where("id", "!=", job.id).execute();
    const dueAt = await record(tx);
    if (dueAt === undefined) return;
    const wait = dueAt > deps.clock.now() && { notBefore: dueAt };
    await enqueue(deps, tx, [{ ...roundJob(kind, job.payload.key), ...wait }]);
  });
}
