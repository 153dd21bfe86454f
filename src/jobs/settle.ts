import type { Updateable } from "kysely";
import { DAY, MINUTE, SECOND } from "../platform/clock.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import { cut } from "../vocabulary/text.ts";
import { releaseGroups, stillLeased } from "./groups.ts";
import type { JobDeps } from "./job.ts";
import { mostAttempts, type Run } from "./run.ts";
import { deleteJobs, insertRuns } from "./runs.ts";

/** A longer wait would hold up the athlete's other work, so the job steps out of the queue. */
const LONGEST_WAIT_IN_LINE_MS = MINUTE;
const LONGEST_NOTE = 1000;

/** What becomes of a job that is not done. */
interface Fate {
  job: Updateable<Tables["jobs"]>;
  /** When the group's first job may next run. */
  readyAt: number;
}

/** Writes the outcomes of runs and frees their groups. A run whose lease was taken over changes nothing. */
export function settleRuns(deps: JobDeps, runs: Run[]): Promise<void> {
  return deps.db.transact(async (tx) => {
    const now = deps.clock.now();
    const held = await stillLeased(
      tx,
      runs.map((run) => ({ ...run, lease: run.job.lease })),
    );
    recordRuns(tx, held, now);

    const finished = held.filter((run) => run.outcome.is === "done").map((run) => run.job);
    if (finished.length > 0) {
      const ids = finished.map((job) => job.id);
      tx.send(deleteJobs({ ids }));
      releaseGroups(
        tx,
        finished.map((job) => job.groupKey),
        now,
      );
    }
    for (const run of held.filter(({ outcome }) => outcome.is !== "done")) {
      const fate = fateOf(deps, run, now);
      await tx
        .updateTable("jobs")
        .set({
          cause: noteOf(run),
          causeCode: run.outcome.code ?? null,
          ...fate.job,
          ...(fate.job.state && { queuedAt: now }),
        })
        .where("id", "=", run.job.id)
        .execute();
      releaseGroups(tx, [run.job.groupKey], fate.readyAt);
    }
  });
}

function fateOf(deps: JobDeps, { job, outcome }: Run, now: number): Fate {
  if (outcome.is === "wait") {
    const attempts = job.attempts - 1;
    const until = Math.ceil(outcome.until);
    if (until - now <= LONGEST_WAIT_IN_LINE_MS) return { job: { attempts }, readyAt: until };
    // A wait may outlast the time that a dead letter is kept, so a replayed one starts afresh.
    return {
      job: { attempts, state: "parked", dueAt: until, parkedOn: outcome.on ?? null, diedAt: null, backoffMs: 0 },
      readyAt: now,
    };
  }

  const delayS = outcome.is === "failed" ? deps.settings.retryDelaysS[job.attempts - 1] : undefined;
  if (delayS !== undefined) return { job: {}, readyAt: now + jittered(deps, delayS * SECOND) };

  const dead = {
    state: "dead",
    attempts: Math.min(job.attempts, mostAttempts(deps)),
    diedAt: job.diedAt ?? now,
  } as const;
  if (outcome.is !== "failed") return { job: { ...dead, dueAt: null }, readyAt: now };
  // Each wait is half the sum of the waits before it, so a short outage heals soon and a long one costs little.
  const [soonestMs, latestMs] = [outcome.ours ? MINUTE : 15 * MINUTE, job.backoffMs < 14 * DAY ? DAY : 7 * DAY];
  const waitMs = jittered(deps, Math.min(Math.max(job.backoffMs / 2, soonestMs), latestMs));
  return { job: { ...dead, dueAt: now + waitMs, backoffMs: job.backoffMs + waitMs }, readyAt: now };
}

/** Up to a fifth shorter, so that jobs which failed together do not return together. */
function jittered(deps: JobDeps, ms: number): number {
  return Math.round(ms * (1 - deps.random() / 5));
}

/** Notes can quote a file or a provider. */
function noteOf(run: Run): string {
  return cut(run.outcome.note, LONGEST_NOTE);
}

function recordRuns(tx: Tx, runs: Run[], endedAt: number): void {
  const rows = runs.flatMap((run) => {
    const { id: jobId, lane, athleteId, subject, source, createdAt } = run.job;
    if (subject === null || source === null) return [];
    const what = {
      outcome: run.outcome.is,
      note: noteOf(run),
      code: run.outcome.code ?? null,
      steps: JSON.stringify(run.steps),
    };
    return { jobId, lane, athleteId, subject, source, createdAt, startedAt: run.startedAt, endedAt, ...what };
  });
  tx.send(insertRuns(rows));
}
