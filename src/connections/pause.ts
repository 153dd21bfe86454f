import { announce } from "../events/outbox.ts";
import { wakeParked } from "../jobs/requeue.ts";
import { DAY, MINUTE } from "../platform/clock.ts";
import type { Tx } from "../platform/db/database.ts";
import { type Connection, lockConnection, resumptionOf, sourceOf, updateConnection } from "./connections.ts";
import type { ConnectionDeps } from "./deps.ts";
import { closeGap, openGap } from "./gaps.ts";
import { announceConnection, viewOfConnection } from "./health.ts";

/** A provider can take a refusal back, so it is asked again: soon at first, and in the end daily. */
export function nextTryAt(troubleSince: number, now: number): number {
  return now + Math.round(Math.min(Math.max((now - troubleSince) / 2, 15 * MINUTE), DAY));
}

/** False if the refusal was of tokens that have since been replaced, and so says nothing about the connection. */
export function pause(
  deps: ConnectionDeps,
  refused: Pick<Connection, "id" | "tokensId">,
  { trouble, note }: { trouble: NonNullable<Connection["trouble"]>; note: string },
): Promise<boolean> {
  return deps.db.transact(async (tx) => {
    const connection = await lockConnection(tx, refused.id);
    if (connection?.tokensId !== refused.tokensId) return false;
    if (connection.trouble === trouble) return true;

    const { id, athleteId, provider } = connection;
    const now = deps.clock.now();
    if (!connection.trouble) {
      // The grant may have gone at any time since it was last seen to work.
      const { lastSyncAt, connectedAt } = await viewOfConnection(deps, tx, connection);
      const lastGood = Math.max(Date.parse(lastSyncAt ?? connectedAt), connection.connectedAt);
      await openGap(deps, tx, sourceOf(connection), lastGood);
    }
    await updateConnection(tx, id, { trouble, troubleNote: note, troubleSince: now, nextCheckAt: nextTryAt(now, now) });
    const { providerLabel, health } = await announceConnection(deps, tx, "connection.updated", connection);
    const data = { connectionId: id, provider, providerLabel, reason: trouble, message: health.message };
    announce(deps, tx, [{ type: "connection.needsAttention", athleteId, data }]);
    return true;
  });
}

/** Wakes the work that was kept, and has the gap caught up. The caller holds the connection's lock. */
export async function resume(deps: ConnectionDeps, tx: Tx, connection: Connection): Promise<void> {
  const healthy = { trouble: null, troubleNote: null, troubleSince: null };
  await updateConnection(tx, connection.id, { ...healthy, nextCheckAt: deps.clock.now() });
  await closeGap(deps, tx, sourceOf(connection));
  await wakeParked(deps, tx, resumptionOf(connection.id));
  await announceConnection(deps, tx, "connection.updated", connection);
}
