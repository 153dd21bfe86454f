import { type Expression, type ExpressionBuilder, type SqlBool, sql, type UpdateQueryBuilder } from "kysely";
import type { Lease } from "../../jobs/job.ts";
import { isLeaseLive } from "../../jobs/leases.ts";
import { failed } from "../../jobs/outcome.ts";
import type { Queries, Tx } from "../../platform/db/database.ts";
import { prepared, preparedWrite } from "../../platform/db/prepared.ts";
import type { Tables } from "../../platform/db/schema/tables.ts";
import type { Platform } from "../../platform/platform.ts";
import type { Part } from "../../vocabulary/notice.ts";
import { type Numbered, numbered, type SyncJob } from "../notice-job.ts";

/** The right to process one item. It lasts as long as its job's lease, so the job's heartbeat renews both. */
export interface Claim {
  key: { athleteId: string; source: string; itemId: string };
  notice: Numbered;
  lease: Lease;
}

type Row = ExpressionBuilder<Tables, "registry">;
/** The revision that a notice brings of each part. A notice that is never a duplicate brings none. */
type Revisions = Pick<Tables["registry"], "summaryRevision" | "fileRevision">;

function revisionsOf(part: Part, revision: number | null): Revisions {
  return { summaryRevision: part === "summary" ? revision : null, fileRevision: part === "file" ? revision : null };
}

/** A tombstone completes every revision. Nothing compares as true with a null. */
function isCompleted(eb: Row, revisions: Revisions): Expression<SqlBool> {
  const tests = (["summaryRevision", "fileRevision"] as const).map((column) => {
    const stored = sql.ref(`registry.${column}`);
    return sql<SqlBool>`${revisions[column]} <= case when registry.deleted_at is null then ${stored} else ${sql.lit(Number.MAX_SAFE_INTEGER)} end`;
  });
  return eb.fn.coalesce(eb.or(tests), eb.lit(false));
}

const CLAIM = { groupKey: "registry.claimGroup", fence: "registry.claimFence" };

type ClaimUpdate = UpdateQueryBuilder<Tables, "registry", "registry", { itemId: string }>;
type Held = Claim["key"] & Lease;

const takeClaim = preparedWrite((db, args: Held & Revisions & { now: number }) => {
  const { athleteId, source, itemId, groupKey: claimGroup, fence: claimFence, now } = args;
  return db
    .insertInto("registry")
    .values({ athleteId, source, itemId, claimGroup, claimFence })
    .onConflict((row) =>
      row
        .columns(["athleteId", "source", "itemId"])
        .doUpdateSet({ claimGroup, claimFence })
        .where((eb) => eb.and([eb.not(isCompleted(eb, args)), eb.not(isLeaseLive(CLAIM, now))])),
    )
    .returning("itemId");
});

/** `completed` is about this part at this revision: an edit or a late file gets a claim of its own. */
export async function claimItem({ db, clock }: Platform, job: SyncJob): Promise<Claim | "completed" | "held"> {
  const { athleteId, source } = job.payload;
  const [notice, lease] = [numbered(job.payload.notice, job), job.lease];
  const key = { athleteId, source, itemId: notice.itemId };
  const revisions = revisionsOf(notice.part, notice.revision === "current" ? null : notice.revision);
  const [won] = await db.writeOnce(takeClaim({ ...key, ...lease, ...revisions, now: clock.now() }));
  if (won) return { key, notice, lease };

  const completed = await db
    .selectFrom("registry")
    .select("itemId")
    .where((eb) => eb.and(key).and(isCompleted(eb, revisions)))
    .executeTakeFirst();
  return completed ? "completed" : "held";
}

/** Returns no row if the claim is no longer ours. */
function endClaim(db: Queries, { athleteId, source, itemId, groupKey, fence }: Held): ClaimUpdate {
  return db
    .updateTable("registry")
    .set({ claimGroup: null, claimFence: null })
    .where((eb) => eb.and({ athleteId, source, itemId, claimGroup: groupKey, claimFence: fence }))
    .returning("itemId");
}

const letGo = preparedWrite(endClaim);

/** A part that is given no revision keeps the one it has. */
const complete = prepared((db, args: Held & Revisions & { deletedAt: number | null }) =>
  endClaim(db, args).set(({ fn, val }) => ({
    summaryRevision: fn.coalesce(val(args.summaryRevision), "summaryRevision"),
    fileRevision: fn.coalesce(val(args.fileRevision), "fileRevision"),
    deletedAt: args.deletedAt,
  })),
);

/**
 * Ends the claim in the transaction that stores its result, which it aborts if another worker has taken the item
 * over. `incomplete` leaves the part open, so that a later notice of the same revision can still bring the file.
 */
export async function completeClaim(
  { clock }: Platform,
  tx: Tx,
  { key, lease, notice: { part, revision } }: Claim,
  result: "stored" | "incomplete" | "deleted",
): Promise<void> {
  const completed = revisionsOf(part, result !== "stored" ? null : revision === "current" ? 0 : revision);
  const deletedAt = result === "deleted" ? clock.now() : null;
  const [ours] = await complete(tx, { ...key, ...lease, ...completed, deletedAt });
  if (!ours) throw failed("interrupted", "The lease ran out, and another worker took the workout over.");
}

/** Returns false if another worker had taken the item over. */
export async function releaseClaim({ db }: Platform, { key, lease }: Claim): Promise<boolean> {
  return (await db.writeOnce(letGo({ ...key, ...lease }))).length > 0;
}
