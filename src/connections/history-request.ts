import { getAthlete } from "../athletes/athletes.ts";
import { checkDate, zoneOffsetS } from "../athletes/local-time.ts";
import { enqueue } from "../jobs/enqueue.ts";
import type { NewJob } from "../jobs/job.ts";
import { SECOND } from "../platform/clock.ts";
import type { Tx } from "../platform/db/database.ts";
import { notFound } from "../platform/refusal.ts";
import type { Period } from "../providers/time.ts";
import { findCapability, updateCapability } from "./capabilities.ts";
import { type Connection, connectionGroupOf, labelOf, lockConnection, sourceOf } from "./connections.ts";
import type { ConnectionDeps } from "./deps.ts";
import { announceConnection } from "./health.ts";
import { LIST_HISTORY, type Listing } from "./jobs.ts";
import { tendNights } from "./nights.ts";
import { retryPausedNow } from "./pause.ts";
import { connectionRefusal } from "./refusals.ts";

/**
 * Has the history go back to a date of the athlete's own calendar. Asked again while it is under way, it goes on as
 * it was. Asked again afterwards, it fetches whatever is still missing.
 */
export function requestHistory(deps: ConnectionDeps, connectionId: string, date: string): Promise<void> {
  return deps.db.transact(async (tx) => {
    const connection = await lockConnection(tx, connectionId);
    if (!connection) throw notFound("connection");
    const provider = deps.providers.get(connection.provider);
    if (!provider) throw connectionRefusal("providerOff", { provider: labelOf(connection.provider) });
    const now = deps.clock.now();
    const { timeZone } = await getAthlete(tx, connection.athleteId);
    checkDate("from", date, { now, timeZone, mostDaysAhead: 0 });
    const asked = Math.max(Date.parse(date) - zoneOffsetS(timeZone, Date.parse(date)) * SECOND, 0);

    await retryPausedNow(deps, tx, connectionId);
    await tendNights(deps, tx, connection, { history: asked - 1 });
    const { progress, periodFrom, shortfall } = (await findCapability(tx, connectionId, "history")) ?? {};
    const before = periodFrom ?? connection.connectedAt;
    const goesFurther = asked < before;
    if (!goesFurther && (progress === "listing" || progress === "importing")) return;

    const isListed = (progress === "importing" || progress === "done") && !shortfall;
    // A list can be asked for twice, so a repeat also looks for files that went missing since the connection was made.
    const end = provider.history.arrivesBy === "list" && !provider.history.consent ? now : connection.connectedAt;
    await listAgain(deps, tx, connection, {
      from: Math.min(asked, before),
      to: goesFurther && isListed ? before : end,
    });
  });
}

/** Starts a new listing, in place of any that is under way. The caller holds the connection's lock. */
export async function listAgain(deps: ConnectionDeps, tx: Tx, connection: Connection, period: Period): Promise<void> {
  const listingId = deps.newId();
  const changes = { progress: "listing", periodFrom: period.from, shortfall: null, listingId } as const;
  await updateCapability(tx, connection.id, "history", changes);
  await enqueue(deps, tx, [
    listingJob(connection, { connectionId: connection.id, listingId, period, cursor: null, pages: 0 }),
  ]);
  await announceConnection(deps, tx, "connection.updated", connection);
}

export function listingJob(connection: Connection, listing: Listing): NewJob {
  const source = sourceOf(connection);
  return LIST_HISTORY.job(listing, { athleteId: source.athleteId, lane: "bulk", group: connectionGroupOf(source) });
}
