import { type Capability, findCapability, resumptionOf, updateCapability } from "../../connections/capabilities.ts";
import { type Connection, connectionGroupOf, findConnection, sourceOf } from "../../connections/connections.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { settleGaps } from "../../connections/gaps.ts";
import { announceConnection, viewOfConnection } from "../../connections/health.ts";
import { withSession } from "../../connections/session.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import { type Job, jobKind, type NewJob } from "../../jobs/job.ts";
import { EndJob, waitUntil } from "../../jobs/outcome.ts";
import { pendingJobs, pendingPayloads } from "../../jobs/queries.ts";
import { MINUTE } from "../../platform/clock.ts";
import type { Queries, Tx } from "../../platform/db/database.ts";
import { newestFirst } from "../../providers/pages.ts";
import type { Period } from "../../providers/provider.ts";
import type { Json, WorkoutNotice } from "../../vocabulary/notice.ts";
import { releaseHeldNotices } from "../intake/held-notices.ts";
import { MOST_PAGES, queueListed, whileConnected, worthFetching } from "./listed.ts";

/** A history is queued a few workouts at a time, so that a spent quota parks a few jobs for each athlete, not all. */
const BATCH = 10;
/** Long enough for the job to step out of the athlete's lane. */
const LOOK_AGAIN_MS = 2 * MINUTE;
/** History that comes by webhook has no end mark. It is called done after this long, once no more is coming. */
const WEBHOOK_HISTORY_MS = 15 * MINUTE;

interface Listing {
  connectionId: string;
  cursor: Json | null;
  pages: number;
  found: WorkoutNotice[];
}

interface Import {
  connectionId: string;
  listedAt: number;
  /** Newest first. */
  unqueued: WorkoutNotice[];
}

/** A job for each page, since some providers answer a request only once. */
export const LIST_HISTORY = jobKind<Listing>("list-history");
/** Stands behind each batch in the athlete's bulk lane, reports progress and queues the next. */
export const IMPORT_HISTORY = jobKind<Import>("import-history");

export function startHistory(deps: ConnectionDeps, connectionId: string): Promise<void> {
  return whileConnected(deps, connectionId, async (tx, connection) => {
    await releaseHeldNotices(deps, tx, connectionId);
    await enqueue(deps, tx, [listingJob(connection, { connectionId, cursor: null, pages: 0, found: [] })]);
  });
}

export async function listHistory(deps: ConnectionDeps, listing: Listing): Promise<void> {
  const { connectionId } = listing;
  const asked = await findConnection(deps.db, connectionId);
  const { progress, period } = await historyOf(deps.db, connectionId);
  if (!asked || progress !== "listing") return;
  const request = { ...sourceOf(asked), capability: "history", origin: "history" } as const;
  const page = await withSession(deps, request, ({ history }, session) =>
    history.page(session, period, listing.cursor),
  ).catch((error: unknown) => {
    if (error instanceof EndJob && error.outcome.is === "rejected") return { refusal: error.message };
    throw error;
  });

  return whileConnected(deps, connectionId, async (tx, connection) => {
    if ("refusal" in page) {
      await updateCapability(tx, connectionId, "history", { progress: "failed", shortfall: page.refusal });
      await announceConnection(deps, tx, "connection.updated", connection);
      return;
    }
    if (page.shortfall) await updateCapability(tx, connectionId, "history", { shortfall: page.shortfall });
    const next = {
      connectionId,
      cursor: page.next,
      pages: listing.pages + 1,
      found: [...listing.found, ...page.notices],
    };
    if (page.next !== null && next.pages < MOST_PAGES) return enqueue(deps, tx, [listingJob(connection, next)]);

    const unqueued = newestFirst(await worthFetching(tx, sourceOf(connection), next.found));
    await advance(deps, tx, connection, { connectionId, listedAt: deps.clock.now(), unqueued });
  });
}

export async function importHistory(deps: ConnectionDeps, { id, payload }: Job<Import>): Promise<void> {
  const { connectionId } = payload;
  const connection = await findConnection(deps.db, connectionId);
  if (!connection || (await historyOf(deps.db, connectionId)).progress !== "importing") return;

  const parked = await pendingJobs(deps.db, {
    groups: [connection.athleteId],
    lanes: ["bulk"],
    source: connection.provider,
    states: ["parked"],
    before: id,
  });
  if (parked.length === 0)
    return whileConnected(deps, connectionId, (tx, locked) => advance(deps, tx, locked, payload));
  const until = Math.max(...parked.map(({ dueAt }) => dueAt ?? 0), deps.clock.now() + LOOK_AGAIN_MS);
  throw waitUntil(until, "The last batch is waiting.", resumptionOf(connectionId, "history"));
}

/** The ids of the workouts that a history under way will come to by itself. */
export async function leftToHistory(db: Queries, { id, athleteId }: Connection): Promise<Set<string>> {
  const ours = await pendingPayloads(db, IMPORT_HISTORY, { groups: [athleteId], lanes: ["bulk"], key: id });
  return new Set(ours.flatMap(({ unqueued }) => unqueued.map(({ itemId }) => itemId)));
}

async function advance(deps: ConnectionDeps, tx: Tx, connection: Connection, work: Import): Promise<void> {
  const { id, athleteId } = connection;
  const { announced, progress: before, period } = await historyOf(tx, id);
  const now = deps.clock.now();
  const source = sourceOf(connection);
  const [batch, unqueued] = [work.unqueued.slice(0, BATCH), work.unqueued.slice(BATCH)];
  const { stored, shortfall } = (await viewOfConnection(deps, tx, connection)).history;
  const byWebhook = deps.providers.get(connection.provider)?.history.arrivesBy === "webhook";
  const isOver = byWebhook ? stored === announced && now - work.listedAt >= WEBHOOK_HISTORY_MS : batch.length === 0;

  if (!isOver) {
    await queueListed(
      deps,
      tx,
      source,
      batch.map((notice) => ({ notice, origin: "history" })),
    );
    const timing = byWebhook ? { notBefore: now + LOOK_AGAIN_MS } : {};
    await enqueue(deps, tx, [
      IMPORT_HISTORY.job({ ...work, unqueued }, { athleteId, lane: "bulk", key: id, ...timing }),
    ]);
  } else if (stored > 0 || !shortfall) {
    await settleGaps(tx, source, period, "filled");
  }
  const progress = isOver ? "done" : "importing";
  await updateCapability(tx, id, "history", { progress, announced: stored, unqueued: unqueued.length });
  if (progress !== before || stored !== announced) {
    await announceConnection(deps, tx, "connection.updated", connection);
  }
}

async function historyOf(db: Queries, connectionId: string): Promise<Partial<Capability> & { period: Period }> {
  const history = await findCapability(db, connectionId, "history");
  return { ...history, period: { from: history?.periodFrom ?? 0, to: history?.periodUntil ?? 0 } };
}

function listingJob(connection: Connection, listing: Listing): NewJob {
  const source = sourceOf(connection);
  return LIST_HISTORY.job(listing, { athleteId: source.athleteId, lane: "bulk", group: connectionGroupOf(source) });
}
