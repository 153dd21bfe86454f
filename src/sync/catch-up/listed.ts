import { sql } from "kysely";
import { type Connection, lockConnection, type Source } from "../../connections/connections.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import { pendingJobs } from "../../jobs/queries.ts";
import { chunks } from "../../platform/batch.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Tables } from "../../platform/db/schema/tables.ts";
import type { Platform } from "../../platform/platform.ts";
import type { Page } from "../../providers/provider.ts";
import type { Origin, WorkoutNotice } from "../../vocabulary/notice.ts";
import { noticeJob } from "../notice-job.ts";

/** An item that was left unfinished, as one whose file never came is, is listed for ever. It gets this many goes. */
const MOST_RELISTINGS = 2;

/** A provider whose list never ends must not spend the quota. */
export const MOST_PAGES = 100;

/** From when a provider has given everything, once this page is added to those before it. Null is from no time. */
export function wholeFromAfter(before: number | null, { shortfall, wholeFrom }: Page): number | null {
  if (!shortfall || before === null) return before;
  return wholeFrom === undefined ? null : Math.max(before, wholeFrom);
}

/**
 * Those of a provider's listed workouts that are worth a job: not stored, not on their way, and not given up.
 * `recheck` makes the notice that can bring back one that was deleted.
 */
export async function worthFetching(
  tx: Tx,
  { athleteId, source }: Source,
  listed: WorkoutNotice[],
  recheck?: (itemId: string) => WorkoutNotice,
): Promise<WorkoutNotice[]> {
  const fresh: WorkoutNotice[] = [];
  // A workout that arrives while a list is being paged pushes another onto two pages.
  for (const notices of chunks([...new Map(listed.map((one) => [`${one.part} ${one.itemId}`, one])).values()])) {
    const itemIds = notices.map(({ itemId }) => itemId);
    const ofSource = tx.selectFrom("registry").where((eb) => eb.and({ athleteId, source }));
    const rows = await ofSource.selectAll().where("itemId", "in", itemIds).execute();
    const known = new Map(rows.map((row) => [row.itemId, row]));
    const underWay = await itemsUnderWay(tx, { athleteId, source }, itemIds);

    const again: string[] = [];
    for (const notice of notices.filter(({ itemId }) => !underWay.has(itemId))) {
      const row = known.get(notice.itemId);
      const verdict = row ? verdictOn(notice, row) : "new";
      if (verdict === "new") fresh.push(notice);
      if (verdict !== "unfinished") continue;
      const revived = row?.deletedAt && recheck?.(notice.itemId);
      // A missing file has a schedule of its own, so this is one look more and starts no other.
      fresh.push(revived ? { ...revived, summary: notice.summary } : { ...notice, looksLeft: 0 });
      again.push(notice.itemId);
    }
    await spendGoes(tx, { athleteId, source }, again);
  }
  return fresh;
}

/** Those of the notices whose items have a go left, which is now spent. */
export async function withGoesLeft(tx: Tx, source: Source, notices: WorkoutNotice[]): Promise<WorkoutNotice[]> {
  const spent = await spendGoes(
    tx,
    source,
    notices.map(({ itemId }) => itemId),
  );
  return notices.filter(({ itemId }) => spent.includes(itemId));
}

async function spendGoes(tx: Tx, { athleteId, source }: Source, itemIds: string[]): Promise<string[]> {
  if (itemIds.length === 0) return [];
  const rows = await tx
    .updateTable("registry")
    .set({ relisted: sql`coalesce(relisted, 0) + 1` })
    .where((eb) => eb.and({ athleteId, source }).and("itemId", "in", itemIds))
    .where(sql`coalesce(relisted, 0)`, "<", MOST_RELISTINGS)
    .returning("itemId")
    .execute();
  return rows.map(({ itemId }) => itemId);
}

function verdictOn({ part, revision }: WorkoutNotice, row: Tables["registry"]): "new" | "unfinished" | "settled" {
  const stored = part === "file" ? row.fileRevision : row.summaryRevision;
  if (stored !== null && row.deletedAt === null)
    return typeof revision === "number" && revision > stored ? "new" : "settled";
  return (row.relisted ?? 0) < MOST_RELISTINGS ? "unfinished" : "settled";
}

/** Dead letters count: they replay by themselves, or wait for a person. */
export async function itemsUnderWay(
  tx: Tx,
  { athleteId, source }: Source,
  itemIds: string[],
): Promise<Set<string | null>> {
  const jobs = await pendingJobs(tx, { groups: [athleteId], source, itemIds });
  return new Set(jobs.map(({ itemId }) => itemId));
}

/** With no queue key: these have passed a better gate, and an erasure may have made an old key a lie. */
export function queueListed(
  deps: Platform,
  tx: Tx,
  source: Source,
  listed: { notice: WorkoutNotice; origin: Origin }[],
): Promise<void> {
  const jobs = listed.map((one) => ({ ...noticeJob({ ...source, ...one }), queueKey: undefined }));
  return enqueue(deps, tx, jobs);
}

/** Does the work under the connection's lock, so that nothing is queued for a source that has just been erased. */
export function whileConnected(
  { db }: Platform,
  connectionId: string,
  work: (tx: Tx, connection: Connection) => Promise<void>,
): Promise<void> {
  return db.transact(async (tx) => {
    const connection = await lockConnection(tx, connectionId);
    if (connection) await work(tx, connection);
  });
}
