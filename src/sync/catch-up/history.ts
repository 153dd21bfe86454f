import { type Capability, findCapability, resumptionOf, updateCapability } from "../../connections/capabilities.ts";
import { type Connection, findConnection, type Source, sourceOf } from "../../connections/connections.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { settleGaps } from "../../connections/gaps.ts";
import { announceConnection, viewOfConnection } from "../../connections/health.ts";
import { listingJob } from "../../connections/history-request.ts";
import type { Listing } from "../../connections/jobs.ts";
import { providerStates, recoveryOf } from "../../connections/provider-state.ts";
import { withSession } from "../../connections/session.ts";
import { noteWithheld } from "../../connections/withheld.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import { type Job, jobKind } from "../../jobs/job.ts";
import { EndJob, waitUntil } from "../../jobs/outcome.ts";
import { cancelJobs, pendingJobs } from "../../jobs/queries.ts";
import { HOUR, MINUTE } from "../../platform/clock.ts";
import type { Queries, Tx } from "../../platform/db/database.ts";
import type { Period } from "../../providers/time.ts";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import { releaseHeldNotices } from "../intake/held-notices.ts";
import { countLeft, keepForLater, takeNewest } from "./history-items.ts";
import { queueListed, whileConnected, wholeFromAfter, worthFetching } from "./listed.ts";

/** A history is queued a few workouts at a time, so that a spent quota parks a few jobs for each athlete, not all. */
const BATCH = 10;
/** Decades of workouts. A provider whose list never ends must not spend the quota. */
const MOST_PAGES = 1000;
const ENDLESS = "The list of past workouts did not end, so the oldest may be missing.";
/** Long enough for the job to step out of the athlete's lane. */
const LOOK_AGAIN_MS = 2 * MINUTE;
/** History that comes by webhook has no end mark. It is called done after this long, once no more is coming. */
const WEBHOOK_HISTORY_MS = 15 * MINUTE;

interface Import extends Pick<Listing, "wholeFrom"> {
  connectionId: string;
  listedAt: number;
  /** A job of 0.1.0 carries the workouts that are still to be queued. */
  unqueued?: WorkoutNotice[];
}

/** Stands behind each batch in the athlete's bulk lane, reports progress and queues the next. */
export const IMPORT_HISTORY = jobKind<Import>("import-history");

export function startHistory(deps: ConnectionDeps, connectionId: string): Promise<void> {
  return whileConnected(deps, connectionId, async (tx, connection) => {
    await releaseHeldNotices(deps, tx, connectionId);
    const { listingId } = await historyOf(tx, connectionId);
    await enqueue(deps, tx, [listingJob(connection, { connectionId, listingId, cursor: null, pages: 0 })]);
  });
}

export async function listHistory(deps: ConnectionDeps, { found = [], ...listing }: Listing): Promise<void> {
  const { connectionId, listingId = null } = listing;
  const isCurrent = (history: Partial<Capability>): boolean =>
    history.progress === "listing" && history.listingId === listingId;
  const asked = await findConnection(deps.db, connectionId);
  const whole = await historyOf(deps.db, connectionId);
  if (!asked || !isCurrent(whole)) return;
  const { period = whole.period, wholeFrom = whole.shortfall ? null : period.from } = listing;
  const request = { ...sourceOf(asked), capability: "history", origin: "history" } as const;
  const page = await withSession(deps, request, ({ history }, session) =>
    history.page(session, period, listing.cursor),
  ).catch((error: unknown) => {
    if (error instanceof EndJob && error.outcome.is === "rejected") return { refusal: error.message };
    throw error;
  });

  return whileConnected(deps, connectionId, async (tx, connection) => {
    if (!isCurrent(await historyOf(tx, connectionId))) return;
    if ("refusal" in page) {
      await updateCapability(tx, connectionId, "history", {
        progress: "failed",
        shortfall: page.refusal,
        shortfallReason: null,
      });
      await settleGaps(deps, tx, sourceOf(connection), { by: "history", to: whole.period.to, wholeFrom: null });
      await announceConnection(deps, tx, "connection.updated", connection);
      return;
    }
    await noteWithheld(tx, connection, page.withheld);
    const source = sourceOf(connection);
    if (listingId !== null && listing.pages === 0) await reopenMissingFiles(tx, source);
    await keepForLater(tx, connection, await worthFetching(tx, source, [...found, ...page.notices]));
    const next = {
      ...listing,
      cursor: page.next,
      pages: listing.pages + 1,
      wholeFrom: wholeFromAfter(wholeFrom, page),
    };
    const isEndless = page.next !== null && next.pages >= MOST_PAGES;
    const shortfall = isEndless ? ENDLESS : page.shortfall;
    const shortfallReason = page.shortfallReason ?? null;
    if (shortfall) await updateCapability(tx, connectionId, "history", { shortfall, shortfallReason });
    if (page.next !== null && !isEndless) return enqueue(deps, tx, [listingJob(connection, next)]);

    await cancelJobs(tx, { groups: [connection.athleteId], kinds: [IMPORT_HISTORY], key: connectionId });
    await advance(deps, tx, connection, {
      connectionId,
      listedAt: deps.clock.now(),
      wholeFrom: isEndless ? null : next.wholeFrom,
    });
  });
}

export async function importHistory(deps: ConnectionDeps, { id, payload }: Job<Import>): Promise<void> {
  const { unqueued = [], ...work } = payload;
  const { connectionId } = work;
  const connection = await findConnection(deps.db, connectionId);
  if (!connection) return;

  const parked = await pendingJobs(deps.db, {
    groups: [connection.athleteId],
    lanes: ["bulk"],
    source: connection.provider,
    states: ["parked"],
    before: id,
  });
  if (parked.length === 0) {
    if (await isFailingWholesale(deps.db, connection)) {
      throw waitUntil(
        deps.clock.now() + HOUR,
        "providerDown",
        "The provider is failing.",
        recoveryOf(connection.provider),
      );
    }
    return whileConnected(deps, connectionId, async (tx, locked) => {
      await keepForLater(tx, locked, unqueued);
      if ((await historyOf(tx, connectionId)).progress === "importing") await advance(deps, tx, locked, work);
    });
  }
  const until = Math.max(...parked.map(({ dueAt }) => dueAt ?? 0), deps.clock.now() + LOOK_AGAIN_MS);
  throw waitUntil(until, "otherWork", "The last batch is waiting.", resumptionOf(connectionId, "history"));
}

/** Going on through an outage would make a dead letter of every workout. Those that there are find out when it ends. */
async function isFailingWholesale(db: Queries, { athleteId, provider }: Connection): Promise<boolean> {
  if (!(await providerStates(db)).get(provider)?.failure) return false;
  const dead = await pendingJobs(db, { groups: [athleteId], lanes: ["bulk"], source: provider, states: ["dead"] });
  // Some of the batch may be replaying just now.
  return dead.filter(({ dueAt }) => dueAt !== null).length >= BATCH / 2;
}

async function advance(deps: ConnectionDeps, tx: Tx, connection: Connection, work: Import): Promise<void> {
  const { id, athleteId } = connection;
  const { announced, progress: before, period } = await historyOf(tx, id);
  const now = deps.clock.now();
  const source = sourceOf(connection);
  const batch = await takeNewest(tx, id, BATCH);
  const { stored, shortfall } = (await viewOfConnection(deps, tx, connection)).history;
  const byWebhook = deps.providers.get(connection.provider)?.history.arrivesBy === "webhook";
  const { wholeFrom = shortfall ? null : period.from } = work;
  // A listing that lies ahead was dated by a wrong clock.
  const isRecent = Math.abs(now - work.listedAt) < WEBHOOK_HISTORY_MS;
  const mayStillCome = wholeFrom !== null && (stored !== announced || isRecent);
  const isOver = byWebhook ? !mayStillCome : batch.length === 0;

  if (!isOver) {
    await queueListed(
      deps,
      tx,
      source,
      batch.map((notice) => ({ notice, origin: "history" })),
    );
    const timing = byWebhook ? { notBefore: now + LOOK_AGAIN_MS } : {};
    await enqueue(deps, tx, [IMPORT_HISTORY.job(work, { athleteId, lane: "bulk", key: id, ...timing })]);
  } else {
    await settleGaps(deps, tx, source, { by: "history", to: period.to, wholeFrom });
  }
  const progress = isOver ? "done" : "importing";
  await updateCapability(tx, id, "history", { progress, announced: stored, unqueued: await countLeft(tx, id) });
  if (progress !== before || stored !== announced) {
    await announceConnection(deps, tx, "connection.updated", connection);
  }
}

async function historyOf(db: Queries, connectionId: string): Promise<Partial<Capability> & { period: Period }> {
  const history = await findCapability(db, connectionId, "history");
  return { ...history, period: { from: history?.periodFrom ?? 0, to: history?.periodUntil ?? 0 } };
}

/** Someone has asked for this listing, so a workout whose file was given up on gets new tries. */
async function reopenMissingFiles(tx: Tx, { athleteId, source }: Source): Promise<void> {
  await tx
    .updateTable("registry")
    .set({ relisted: null })
    .where((eb) => eb.and({ athleteId, source }).and("relisted", "is not", null).and("deletedAt", "is", null))
    .execute();
}
