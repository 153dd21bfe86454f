import {
  type AliasableExpression,
  type DeleteQueryBuilder,
  type DeleteResult,
  type ExpressionBuilder,
  sql,
} from "kysely";
import type { Queries, Tx } from "../platform/db/database.ts";
import { isIn, prepared, preparedInsert, preparedWrite } from "../platform/db/prepared.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import type { Lane } from "../platform/queue/lanes.ts";
import type { Lease } from "./job.ts";

// A group's row is locked before any of its jobs is written, and several rows are always locked in order of key.

const upsertGroups = preparedInsert("jobGroups", {
  // An update that matches nothing still locks the row, and writes no new version of it.
  finish: (insert) => insert.onConflict((row) => row.column("key").doUpdateSet({ fence: null }).where(sql.lit(false))),
});

const lockGroups = prepared((db, { keys }: { keys: string[] }) =>
  db
    .selectFrom("jobGroups")
    .select(["key", "fence"])
    .where(isIn(db, "key", keys))
    .orderBy("key")
    .forUpdate(),
);

/**
 * The id of a group's first or last queued job, or null if it has none. The state is a range, and part of the order,
 * so that only `jobs_in_order` gives that order. Asked for the lowest id, PostgreSQL may walk all jobs by id instead,
 * as it does once one group holds most of them.
 */
export function queuedJobId(
  { selectFrom }: ExpressionBuilder<Tables, "jobGroups">,
  end: "first" | "last",
): AliasableExpression<number | null> {
  const direction = end === "first" ? "asc" : "desc";
  return selectFrom("jobs as waiting")
    .select("waiting.id")
    .whereRef("waiting.groupKey", "=", "jobGroups.key")
    .where((eb) => eb.between("waiting.state", "queued", "queued"))
    .orderBy("waiting.state", direction)
    .orderBy("waiting.id", direction)
    .limit(sql.lit(1))
    .$asScalar();
}

export function deleteIfEmpty(db: Queries): DeleteQueryBuilder<Tables, "jobGroups", DeleteResult> {
  return db.deleteFrom("jobGroups").where((eb) => eb(queuedJobId(eb, "first"), "is", null));
}

const deleteEmptyGroups = preparedWrite((db, { keys }: { keys: string[] }) =>
  deleteIfEmpty(db).where(isIn(db, "key", keys)),
);

/** Gives locked groups a lease or, with no fence, a time to wait until. */
export const setLeases = preparedWrite(
  (db, { keys, ...lease }: { keys: string[]; fence: string | null; readyAt: number }) =>
    db
      .updateTable("jobGroups")
      .set(lease)
      .where(isIn(db, "key", keys)),
);

/** Makes sure that each job's group exists, and locks it. A lease or a backoff that it is under stays. */
export function openGroups(
  tx: Tx,
  jobs: { groupKey: string; lane: Lane; athleteId: string | null }[],
  now: number,
): void {
  const groups = [...new Map(jobs.map((job) => [job.groupKey, job])).values()]
    .map(({ groupKey, lane, athleteId }) => ({ key: groupKey, lane, athleteId, readyAt: now }))
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  tx.send(upsertGroups(groups));
}

/** Locks the groups, and keeps those of `holders` whose lease no one has taken over. */
export async function stillLeased<Holder extends { lease: Lease }>(tx: Tx, holders: Holder[]): Promise<Holder[]> {
  const groups = await lockGroups(tx, { keys: keysOf(holders) });
  const fences = new Map(groups.map((group) => [group.key, group.fence]));
  return holders.filter(({ lease }) => fences.get(lease.groupKey) === lease.fence);
}

export async function renewLeases(tx: Tx, holders: { lease: Lease }[], until: number): Promise<void> {
  const held = await stillLeased(tx, holders);
  if (held.length === 0) return;
  await tx.updateTable("jobGroups").set({ readyAt: until }).where("key", "in", keysOf(held)).execute();
}

/** Ends the leases of locked groups. One with nothing left to run is removed. */
export function releaseGroups(tx: Tx, keys: string[], readyAt: number): void {
  tx.send(deleteEmptyGroups({ keys }));
  tx.send(setLeases({ keys, fence: null, readyAt }));
}

function keysOf(holders: { lease: Lease }[]): string[] {
  return holders.map(({ lease }) => lease.groupKey);
}
