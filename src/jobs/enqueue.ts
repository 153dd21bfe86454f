import { type Insertable, sql } from "kysely";
import { MINUTE } from "../platform/clock.ts";
import type { Tx } from "../platform/db/database.ts";
import { preparedInsert } from "../platform/db/prepared.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import type { Platform } from "../platform/platform.ts";
import { openGroups } from "./groups.ts";
import { groupKeyOf, type NewJob, subjectOf } from "./job.ts";

const DUPLICATE_WINDOW_MS = 5 * MINUTE;

const insertJobs = preparedInsert("jobs", {
  finish: (insert) => insert.returning(["id as jobId", "lane", "groupKey", "state"]),
});

/** Returns the keys that were free. */
const takeKeys = preparedInsert("queueKeys", {
  finish: (insert) =>
    insert
      .onConflict((row) =>
        row
          .column("key")
          .doUpdateSet(({ ref }) => ({ expiresAt: ref("excluded.expiresAt") }))
          .where("queueKeys.expiresAt", "<=", sql<number>`excluded.expires_at - ${sql.lit(DUPLICATE_WINDOW_MS)}`),
      )
      .returning("key"),
});

/** Writes jobs in the caller's transaction, so they exist exactly if its other work does. */
export async function enqueue(deps: Platform, tx: Tx, jobs: NewJob[]): Promise<void> {
  const now = deps.clock.now();
  const fresh = await withoutRepeats(tx, jobs, now);
  if (fresh.length < jobs.length) {
    tx.afterCommit(() => deps.counters.add("duplicates", "queue", jobs.length - fresh.length));
  }

  const rows = fresh.map((job) => jobRowOf(job, now));
  openGroups(tx, rows.filter(isQueued), now);
  tx.send(insertJobs(rows), (written) => deps.queue.dispatch(tx, written.filter(isQueued)));
}

export function jobRowOf(job: NewJob, now: number): Insertable<Tables["jobs"]> & Pick<NewJob, "athleteId"> {
  return {
    kind: job.kind,
    lane: job.lane,
    groupKey: groupKeyOf(job.lane, job.group ?? job.athleteId ?? job.kind),
    athleteId: job.athleteId,
    subject: job.item ? subjectOf(job.item.source, job.item.itemId) : null,
    source: job.item?.source ?? null,
    key: job.key ?? null,
    version: job.version,
    payload: JSON.stringify(job.payload),
    state: job.notBefore === undefined ? "queued" : "parked",
    createdAt: now,
    queuedAt: now,
    dueAt: job.notBefore ?? null,
  };
}

function isQueued(job: { state: string }): boolean {
  return job.state === "queued";
}

async function withoutRepeats(tx: Tx, jobs: NewJob[], now: number): Promise<NewJob[]> {
  const keys = [...new Set(jobs.flatMap((job) => job.queueKey ?? []))].sort();
  const rows = keys.map((key) => ({ key, expiresAt: now + DUPLICATE_WINDOW_MS }));
  const won = new Set((await takeKeys(rows).on(tx)).map(({ key }) => key));
  return jobs.filter((job) => job.queueKey === undefined || won.delete(job.queueKey));
}
