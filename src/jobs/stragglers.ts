import { sql } from "kysely";
import { SECOND } from "../platform/clock.ts";
import { LANES } from "../platform/queue/lanes.ts";
import type { Chore } from "./chores.ts";
import { queuedJobId } from "./groups.ts";
import type { JobDeps } from "./job.ts";

/**
 * A group in a long backlog looks like one whose message was lost. It is sent again after this many leases, or a
 * quarter of its wait so far if that is longer: at a fixed pace, a backlog's repeats could outgrow the workers.
 */
const LEASES_BETWEEN_RESENDS = 10;
const AT_ONCE = 500;

/** Resends for groups that no one has claimed for the length of a lease: the send failed, or the message was lost. */
export function stragglerChore(deps: JobDeps): Chore {
  return {
    name: "resend stragglers",
    everyMs: Math.round((deps.settings.leaseS * SECOND) / 2),
    async run() {
      while ((await resendSome(deps)) === AT_ONCE);
    },
  };
}

function resendSome({ db, clock, queue, counters, settings }: JobDeps): Promise<number> {
  const leaseMs = Math.round(settings.leaseS * SECOND);
  return db.transact(async (tx) => {
    const now = clock.now();
    const groups = await tx
      .selectFrom("jobGroups")
      .select((eb) => ["key", "lane", queuedJobId(eb, "last").as("lastId")])
      .where("lane", "in", LANES)
      .where("readyAt", "<=", now - leaseMs)
      .where((eb) => eb("resentAt", "is", null).or("resentAt", "<=", now - LEASES_BETWEEN_RESENDS * leaseMs))
      .where((eb) => eb("resentAt", "is", null).or(sql<boolean>`resent_at + (resent_at - ready_at) / 4 <= ${now}`))
      .limit(AT_ONCE)
      .forUpdate()
      .skipLocked()
      .execute();
    if (groups.length === 0) return 0;

    const keys = groups.map((group) => group.key);
    await tx.updateTable("jobGroups").set({ resentAt: now }).where("key", "in", keys).execute();
    queue.dispatch(
      tx,
      groups.map(({ key, lane, lastId }) => ({ groupKey: key, lane, jobId: lastId ?? 0 })),
    );
    tx.afterCommit(() => counters.add("resent", "queue", groups.length));
    return groups.length;
  });
}
