import { queueRounds } from "../../jobs/rounds.ts";
import { DAY, HOUR, iso, MINUTE } from "../../platform/clock.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { type Attempt, queuedNow, SEND_WEBHOOKS } from "./deliveries.ts";
import { failingEndpoints } from "./failing.ts";

/** Failures that end sooner are more likely of one message than of the receiver, and keep their own schedule. */
const SHORTEST_OUTAGE_MS = MINUTE;

/** A receiver has answered again, so all that failed since `since` is due now. What had been given up starts afresh. */
export async function releaseBacklog(deps: Platform, tx: Tx, endpointId: string, since: number): Promise<void> {
  const now = deps.clock.now();
  if (now - since < SHORTEST_OUTAGE_MS) return;
  const failed = tx.updateTable("webhookDeliveries").where((eb) => eb.and({ endpointId, state: "failed" }));
  await failed.set({ dueAt: now, bulk: 1 }).where("dueAt", ">", now).execute();
  await failed
    .set({ ...queuedNow(deps), bulk: 1 })
    .where("dueAt", "is", null)
    // An outage's first failures may be mixed with successes. One that began to fail long before is itself at fault.
    .where("queuedAt", ">=", since - HOUR)
    .execute();
}

/**
 * Warns of each receiver that is failing. One whose newest message has used its retries is sent that again, or it
 * would not be seen to be back until the next event.
 */
export async function tryFailingEndpoints(deps: Platform): Promise<void> {
  const { db, clock, log } = deps;
  for (const { id: endpointId, failingSince } of await failingEndpoints(db)) {
    log.warn({ endpointId, since: iso(failingSince) }, "A webhook receiver is failing.");
    const now = clock.now();
    const failed = db.selectFrom("webhookDeliveries").where((eb) => eb.and({ endpointId, state: "failed" }));
    const newest = await failed.select(["id", "dueAt", "attempts"]).orderBy("id", "desc").limit(1).executeTakeFirst();
    if (newest?.dueAt !== null) continue;
    const last: Attempt | undefined = JSON.parse(newest.attempts).at(-1);
    if (last && now - Date.parse(last.time) < HOUR / 2) continue;
    await db.transact(async (tx) => {
      await queueRounds(deps, tx, SEND_WEBHOOKS, [endpointId]);
      await tx.updateTable("webhookDeliveries").set({ dueAt: now }).where("id", "=", newest.id).execute();
    });
  }
}

/** No retry is this far off, unless a clock that was ahead set it. */
export async function correctRetryTimes(deps: Platform): Promise<void> {
  const { db, clock } = deps;
  const now = clock.now();
  const endpoints = db.selectFrom("webhookEndpoints").select("id");
  const corrected = await db
    .updateTable("webhookDeliveries")
    .set({ dueAt: now, queuedAt: now })
    .where("endpointId", "in", endpoints)
    .where("bulk", "in", [0, 1])
    .where("dueAt", ">", now + 2 * DAY)
    .returning("endpointId")
    .execute();
  const endpointIds = corrected.map(({ endpointId }) => endpointId);
  if (corrected.length > 0) await db.transact((tx) => queueRounds(deps, tx, SEND_WEBHOOKS, endpointIds));
}
