import type { Selectable } from "kysely";
import { lockAthlete } from "../athletes/athletes.ts";
import { enqueue } from "../jobs/enqueue.ts";
import { cancelJobs, pendingJobs } from "../jobs/queries.ts";
import { SECOND } from "../platform/clock.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import type { Platform } from "../platform/platform.ts";
import { notFound } from "../platform/refusal.ts";
import { grantCapability, updateCapability } from "./capabilities.ts";
import {
  athleteOfConnection,
  connectionGroupOf,
  labelOf,
  lockConnection,
  type Source,
  sourceOf,
} from "./connections.ts";
import type { ConnectionDeps } from "./deps.ts";
import { announceConnection } from "./health.ts";
import { PUBLISH_PLANS } from "./jobs.ts";
import { connectionRefusal } from "./refusals.ts";
import type { ConnectionView } from "./view.ts";

export type SentPlan = Selectable<Tables["sentPlans"]>;

/** A call starts within this long of being recorded, or not at all. */
export const START_WITHIN_MS = 10 * SECOND;
/** So by now it has timed out, and what it did can be looked for. */
export const SETTLED_AFTER_MS = 45 * SECOND;

/** The athlete's consent to having plans put on their watch. Turning it off removes those that are there. */
export function setSending(deps: ConnectionDeps, connectionId: string, on: boolean): Promise<ConnectionView> {
  return deps.db.transact(async (tx) => {
    await lockAthlete(tx, (await athleteOfConnection(tx, connectionId)) ?? "");
    const connection = await lockConnection(tx, connectionId);
    if (!connection) throw notFound("connection");
    const now = deps.clock.now();
    if (on) {
      if (!deps.providers.get(connection.provider)?.plans) {
        throw connectionRefusal("takesNoPlans", { provider: labelOf(connection.provider) });
      }
      await grantCapability(tx, connection, "plans", { grantedAt: now });
    }
    // Whatever paused it may have been put right meanwhile, so it tries at once.
    await updateCapability(tx, connectionId, "plans", { withdrawnAt: on ? null : now, retryAt: now });
    await queuePublishing(deps, tx, sourceOf(connection));
    return announceConnection(deps, tx, "connection.updated", connection);
  });
}

/** A run reads everything afresh, so it stands for any that wait, and one behind the running one is enough. */
export async function queuePublishing(deps: Platform, tx: Tx, source: Source): Promise<void> {
  const group = `plans/${connectionGroupOf(source)}`;
  await cancelJobs(tx, { groups: [group], states: ["parked", "dead"] });
  if ((await pendingJobs(tx, { groups: [group] }, 2)).length === 2) return;
  await enqueue(deps, tx, [PUBLISH_PLANS.job(source, { athleteId: source.athleteId, lane: "bulk", group })]);
}
