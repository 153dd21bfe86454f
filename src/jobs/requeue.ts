import type { Expression, ExpressionBuilder, SqlBool } from "kysely";
import { chunks } from "../platform/batch.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import type { Platform } from "../platform/platform.ts";
import { openGroups } from "./groups.ts";

export type Which = (eb: ExpressionBuilder<Tables, "jobs">) => Expression<SqlBool>;

/**
 * Returns parked jobs and dead letters to the queue, each to its old place in its group, and says how many. No
 * queue key is checked: this is never a duplicate. A dead letter gets its attempts back.
 */
export async function requeue(deps: Platform, tx: Tx, which: Which, most?: number): Promise<number> {
  const now = deps.clock.now();
  const aside = await tx
    .selectFrom("jobs")
    .select(["id", "groupKey", "lane", "athleteId"])
    .where("state", "!=", "queued")
    .where(which)
    .$call((query) => (most === undefined ? query : query.limit(most)))
    .execute();
  openGroups(tx, aside, now);

  let count = 0;
  for (const ids of chunks(aside.map((job) => job.id))) {
    const queued = await tx
      .updateTable("jobs")
      .set((eb) => ({
        state: "queued",
        queuedAt: now,
        dueAt: null,
        parkedOn: null,
        attempts: eb.case().when("state", "=", "dead").then(0).else(eb.ref("attempts")).end(),
      }))
      .where("id", "in", ids)
      .where("state", "!=", "queued")
      .returning(["id as jobId", "lane", "groupKey"])
      .execute();
    deps.queue.dispatch(tx, queued);
    count += queued.length;
  }
  return count;
}

/** Ends the wait of every job that was parked on this name. */
export async function wakeParked(deps: Platform, tx: Tx, on: string): Promise<void> {
  await requeue(deps, tx, (eb) => eb("parkedOn", "=", on));
}

const DUE_AT_ONCE = 500;

export async function requeueDue(deps: Platform): Promise<void> {
  const due: Which = (eb) => eb("dueAt", "<=", deps.clock.now());
  while ((await deps.db.transact((tx) => requeue(deps, tx, due, DUE_AT_ONCE))) === DUE_AT_ONCE);
}
