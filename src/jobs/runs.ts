import type { Queries, Tx } from "../platform/db/database.ts";
import { isIn, preparedInsert, preparedWrite } from "../platform/db/prepared.ts";
import type { Lane } from "../platform/queue/lanes.ts";
import { jobRowOf } from "./enqueue.ts";
import { type NewJob, subjectOf } from "./job.ts";
import type { Outcome } from "./outcome.ts";
import { itemIdIn } from "./queries.ts";
import type { Step } from "./run.ts";

// The record of each attempt at a job that brings in an item.

export interface PastRun {
  jobId: number;
  createdAt: number;
  startedAt: number;
  endedAt: number;
  outcome: Outcome["is"];
  note: string;
  code: string | null;
  steps: Step[];
}

const COLUMNS = ["jobId", "createdAt", "startedAt", "endedAt", "outcome", "note", "code", "steps"] as const;

function parsed(row: Omit<PastRun, "steps"> & { steps: string }): PastRun {
  return { ...row, steps: JSON.parse(row.steps) };
}

export const insertRuns = preparedInsert("jobRuns");
export const deleteJobs = preparedWrite((db, { ids }: { ids: number[] }) =>
  db.deleteFrom("jobs").where(isIn(db, "id", ids, "bigint")),
);
const drawIds = preparedInsert("jobs", {
  finish: (insert) => insert.returning(["id as jobId", "lane", "athleteId", "subject", "source"]),
});

/** Records jobs whose work the caller's transaction has done itself. Each is in the table just long enough to get an id. */
export async function recordAsDone(
  tx: Tx,
  jobs: NewJob[],
  { steps, ...run }: Pick<PastRun, "createdAt" | "startedAt" | "endedAt" | "note" | "steps">,
): Promise<void> {
  if (jobs.length === 0) return;
  const drawn = await drawIds(jobs.map((job) => jobRowOf({ ...job, payload: null }, run.createdAt))).on(tx);
  tx.send(deleteJobs({ ids: drawn.map(({ jobId }) => jobId) }));
  const done = { ...run, outcome: "done", code: null, steps: JSON.stringify(steps) } as const;
  const rows = drawn.flatMap(({ subject, source, ...job }) => (subject && source ? { ...job, subject, source } : []));
  tx.send(insertRuns(rows.map((row) => ({ ...row, ...done }))));
}

/** An athlete's jobs that have run at least once, newest first. */
export async function jobsThatRan(
  db: Queries,
  athleteId: string,
  { before, most, items }: { before: number; most: number; items?: { source: string; itemId: string }[] | undefined },
): Promise<{ id: number; source: string; itemId: string | null; createdAt: number }[]> {
  const subjects = items?.map(({ source, itemId }) => subjectOf(source, itemId));
  const rows = await db
    .selectFrom("jobRuns")
    .select(["jobId as id", "source", "subject", "createdAt"])
    .distinct()
    .where("athleteId", "=", athleteId)
    .where("jobId", "<", before)
    .$call((query) => (subjects ? query.where("subject", "in", subjects) : query))
    .orderBy("jobId", "desc")
    .limit(most)
    .execute();
  return rows.map(({ subject, ...job }) => ({ ...job, itemId: itemIdIn(subject, job.source) }));
}

/** Oldest first. */
export async function runsOf(db: Queries, athleteId: string, jobIds: number[]): Promise<PastRun[]> {
  const query = db.selectFrom("jobRuns").select(COLUMNS).where("athleteId", "=", athleteId);
  return (await query.where("jobId", "in", jobIds).orderBy("id").execute()).map(parsed);
}

export async function latestRuns(db: Queries, which: { lane: Lane; note: string }, most: number): Promise<PastRun[]> {
  const query = db
    .selectFrom("jobRuns")
    .select(COLUMNS)
    .where((eb) => eb.and(which));
  return (await query.orderBy("id", "desc").limit(most).execute()).map(parsed);
}

export async function forgetRuns(tx: Tx, which: { athleteId: string; source: string }): Promise<void> {
  await tx
    .deleteFrom("jobRuns")
    .where((eb) => eb.and(which))
    .execute();
}
