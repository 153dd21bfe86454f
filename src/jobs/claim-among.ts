import { claimFirstJobs, type claimJobs } from "./claim.ts";
import { groupKeyOf } from "./job.ts";

/** A way to claim for a worker that must leave all but a few groups of the bulk lane alone. */
export function claimAmong(groups: string[]): typeof claimJobs {
  const groupKeys = groups.map((group) => groupKeyOf("bulk", group));
  return (deps, lane, most) =>
    deps.db.transact(async (tx) => {
      const ready = await tx
        .selectFrom("jobGroups")
        .select("key")
        .where((eb) => eb("key", "in", groupKeys).and("lane", "=", lane).and("readyAt", "<=", deps.clock.now()))
        .limit(most)
        .forUpdate()
        .skipLocked()
        .execute();
      const keys = ready.map((group) => group.key);
      return claimFirstJobs(deps, tx, keys);
    });
}
