import { MINUTE } from "../platform/clock.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import { isRunningFor } from "./leases.ts";

/** Should nothing wake them sooner. */
const HELD_MS = 10 * MINUTE;

/**
 * Gives all of one athlete's jobs to another, dead letters too, each with its id and so its place in the order.
 * Wherever a group, a key or a payload has the first id, as in a file's path, it gets the second. Jobs that were
 * queued are parked on `heldOn`. False, with nothing changed, while one is running.
 */
export async function reassignJobs(
  { clock }: Platform,
  tx: Tx,
  { from, into, heldOn }: { from: string; into: string; heldOn: string },
): Promise<boolean> {
  // The locks keep any worker from claiming one.
  await tx.selectFrom("jobGroups").select("key").where("athleteId", "=", from).orderBy("key").forUpdate().execute();
  if (await isRunningFor(tx, from, clock.now())) return false;

  const theirs = tx.updateTable("jobs").where("athleteId", "=", from);
  await theirs
    .set({ state: "parked", parkedOn: heldOn, dueAt: clock.now() + HELD_MS })
    .where("state", "=", "queued")
    .execute();
  await theirs
    .set(({ fn, val }) => {
      const renamed = (column: "groupKey" | "key" | "payload") => fn<string>("replace", [column, val(from), val(into)]);
      return { athleteId: into, groupKey: renamed("groupKey"), key: renamed("key"), payload: renamed("payload") };
    })
    .execute();
  await tx.updateTable("jobRuns").set({ athleteId: into }).where("athleteId", "=", from).execute();
  await tx.deleteFrom("jobGroups").where("athleteId", "=", from).execute();
  return true;
}
