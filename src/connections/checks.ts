import { enqueue } from "../jobs/enqueue.ts";
import type { NewJob } from "../jobs/job.ts";
import { replayNow } from "../jobs/queries.ts";
import { DAY, HOUR, MINUTE } from "../platform/clock.ts";
import type { Queries } from "../platform/db/database.ts";
import type { Lane } from "../platform/queue/lanes.ts";
import { notFound } from "../platform/refusal.ts";
import type { Provider } from "../providers/provider.ts";
import {
  type Connection,
  connectionGroupOf,
  labelOf,
  lockConnection,
  sourceOf,
  updateConnection,
} from "./connections.ts";
import type { ConnectionDeps } from "./deps.ts";
import { accountForClock } from "./downtime.ts";
import { CHECK_CONNECTION, CHECK_SUBSCRIPTION } from "./jobs.ts";
import { retryPausedNow } from "./pause.ts";
import { type ProviderState, providerStates, saveProviderState } from "./provider-state.ts";
import { connectionRefusal } from "./refusals.ts";

export const SCHEDULE_EVERY_MS = MINUTE;
/** The bulk lane serves groups in the order they became ready, so checks join it a few at a time. */
const MOST_A_PASS = 500;
const DOWNTIME_MS = 2.5 * SCHEDULE_EVERY_MS;
const SUBSCRIPTION_EVERY_MS = 6 * HOUR;
const SYNC_NOW_EVERY_MS = MINUTE;

/** A check renews a token that is due, so it also keeps an idle connection alive. `connections` share an app or a key. */
export function checkEveryMs({ reconciliation, grants }: Provider, connections: number, byKey = false): number {
  if (byKey && grants.key) return Math.round(grants.key.pollEveryMs(connections));
  const keepAliveMs = grants.renewal?.keepAliveMs ?? Number.POSITIVE_INFINITY;
  return Math.round(Math.min(reconciliation?.everyMs(connections) ?? DAY, keepAliveMs / 2));
}

/** Queues the checks that are due, of connections and of subscriptions. */
export async function scheduleChecks(deps: ConnectionDeps): Promise<void> {
  // They would only pile up. The end of a hold counts as the end of downtime.
  if (await deps.hold.current()) return;
  const states = await providerStates(deps.db);
  const inUse = await deps.db.selectFrom("connections").select("provider").distinct().execute();
  for (const provider of deps.providers.values()) {
    const now = deps.clock.now();
    const state = states.get(provider.name);
    const isUsed = inUse.some((row) => row.provider === provider.name);
    // Whether Lapwing was stopped, frozen or without its database, a missed beat means missed webhooks.
    if (isUsed && state?.watchedAt && now - state.watchedAt > DOWNTIME_MS) await catchUpAfterDowntime(deps, provider);
    if (state) await accountForClock(deps, state, now);
    if (state) await checkFailingProvider(deps, state);
    // New workouts that have waited for a limit to reset get the first minute of the new window.
    if (isUsed && now >= (state?.liveHeldUntil ?? 0) + MINUTE) await queueDueChecks(deps, provider);

    // A new installation is given an hour in which to set its subscriptions up.
    const dueAt = Math.min(state?.subscriptionDueAt ?? now + HOUR, now + SUBSCRIPTION_EVERY_MS);
    const subscriptionDueAt = dueAt <= now ? now + SUBSCRIPTION_EVERY_MS : dueAt;
    await deps.db.transact(async (tx) => {
      await saveProviderState(tx, provider.name, { watchedAt: now, subscriptionDueAt });
      if (dueAt > now || !provider.subscription) return;
      await enqueue(deps, tx, [CHECK_SUBSCRIPTION.job({ provider: provider.name }, { athleteId: null, lane: "bulk" })]);
    });
  }
}

/** Where no workout comes to show whether a failing provider is back, one connection's check finds out. */
async function checkFailingProvider({ db, clock }: ConnectionDeps, state: ProviderState): Promise<void> {
  const { provider, failure, failingSince, failedAt } = state;
  if (failure !== "transient" || failingSince === null || failedAt === null) return;
  const now = clock.now();
  if (now - failedAt < Math.min(Math.max((failedAt - failingSince) / 2, 3 * MINUTE), HOUR)) return;
  const working = await db
    .selectFrom("connections")
    .innerJoin("capabilities", "capabilities.connectionId", "connections.id")
    .select("id")
    .where((eb) => eb.and({ provider, name: "workouts" }).and("trouble", "is", null))
    .orderBy("nextCheckAt")
    .limit(1)
    .executeTakeFirst();
  if (working) await updateConnection(db, working.id, { nextCheckAt: now });
  else await saveProviderState(db, provider, { failure: null, failureNote: null, failingSince: null, failedAt: null });
}

/** Brings every check forward, though never so far that a run of restarts would spend the quota. */
export async function catchUpAfterDowntime({ db, clock }: ConnectionDeps, provider: Provider): Promise<void> {
  if (!provider.reconciliation) return;
  const restMs = Math.round(checkEveryMs(provider, await countConnections(db, provider.name)) / 24);
  const now = clock.now();
  const checks = db.updateTable("connections").where("provider", "=", provider.name);
  await checks
    .set({ nextCheckAt: now + restMs })
    .where("nextCheckAt", ">", now + restMs)
    .execute();
  await checks
    .set({ nextCheckAt: now })
    .where((eb) => eb("checkedAt", "is", null).or("checkedAt", "<=", now - restMs))
    .execute();
}

async function countConnections(db: Queries, provider: string): Promise<number> {
  const query = db.selectFrom("connections").select(({ fn }) => fn.countAll<number>().as("count"));
  return (await query.where("provider", "=", provider).executeTakeFirstOrThrow()).count;
}

function queueDueChecks(deps: ConnectionDeps, provider: Provider): Promise<void> {
  return deps.db.transact(async (tx) => {
    const now = deps.clock.now();
    const due = await tx
      .selectFrom("connections")
      .select(["id", "athleteId", "provider", "keyId"])
      .where("provider", "=", provider.name)
      .where("nextCheckAt", "<=", now)
      .orderBy("nextCheckAt")
      .limit(MOST_A_PASS)
      .forUpdate()
      .skipLocked()
      .execute();
    if (due.length === 0) return;
    const sharers = await tx
      .selectFrom("connections")
      .select(({ fn }) => ["keyId", fn.countAll<number>().as("count")])
      .where("provider", "=", provider.name)
      .groupBy("keyId")
      .execute();
    const waits = new Map(sharers.map(({ keyId, count }) => [keyId, checkEveryMs(provider, count, keyId !== null)]));
    for (const waitMs of new Set(waits.values())) {
      const ids = due.filter(({ keyId }) => waits.get(keyId) === waitMs).map(({ id }) => id);
      if (ids.length === 0) continue;
      await tx
        .updateTable("connections")
        .set({ nextCheckAt: now + waitMs })
        .where("id", "in", ids)
        .execute();
    }
    await enqueue(
      deps,
      tx,
      due.map((connection) => checkJob(connection, "bulk", now)),
    );
  });
}

function checkJob(connection: Pick<Connection, "id" | "athleteId" | "provider">, lane: Lane, askedAt: number): NewJob {
  const { id: connectionId, athleteId } = connection;
  return CHECK_CONNECTION.job(
    { connectionId, askedAt },
    { athleteId, lane, group: connectionGroupOf(sourceOf(connection)) },
  );
}

/** The quota is everyone's, so a second request within a minute is carried out when the minute is over. */
export function syncNow(deps: ConnectionDeps, connectionId: string): Promise<void> {
  return deps.db.transact(async (tx) => {
    const connection = await lockConnection(tx, connectionId);
    if (!connection) throw notFound("connection");
    const { id, athleteId, provider } = connection;
    if (!deps.providers.has(provider)) throw connectionRefusal("providerOff", { provider: labelOf(provider) });

    const now = deps.clock.now();
    const allowedAt = (connection.syncAskedAt ?? 0) + SYNC_NOW_EVERY_MS;
    if (now < allowedAt) return updateConnection(tx, id, { nextCheckAt: Math.min(connection.nextCheckAt, allowedAt) });
    await updateConnection(tx, id, { syncAskedAt: now, renewalRefusedAt: null });
    await enqueue(deps, tx, [checkJob(connection, "live", now)]);
    await retryPausedNow(deps, tx, id);
    await replayNow(deps, tx, { groups: [athleteId], source: provider });
  });
}
