import { type Expression, type SqlBool, sql } from "kysely";
import type { Queries } from "../platform/db/database.ts";
import { LANES } from "../platform/queue/lanes.ts";
import { groupKeyOf, type Lease } from "./job.ts";

// What other parts may ask about jobs that are running.

/** For another table's row that keeps a lease's group and fence in these columns. */
export function isLeaseLive(columns: Record<keyof Lease, string>, now: number): Expression<SqlBool> {
  return sql`exists (select 1 from job_groups
    where key = ${sql.ref(columns.groupKey)} and fence = ${sql.ref(columns.fence)} and ready_at > ${now})`;
}

/** The leases of a group's running jobs: at most one in each lane. */
export function leasesOf(db: Queries, group: string): Promise<Lease[]> {
  const keys = LANES.map((lane) => groupKeyOf(lane, group));
  return db
    .selectFrom("jobGroups")
    .select(["key as groupKey", "fence"])
    .where("key", "in", keys)
    .where("fence", "is not", null)
    .$narrowType<{ fence: string }>()
    .execute();
}

export async function isAnyLive(db: Queries, leases: Lease[], now: number): Promise<boolean> {
  const live = await db
    .selectFrom("jobGroups")
    .select("key")
    .where((eb) => eb.or(leases.map(({ groupKey, fence }) => eb.and({ key: groupKey, fence }))))
    .where("readyAt", ">", now)
    .executeTakeFirst();
  return live !== undefined;
}

export async function isRunningFor(db: Queries, athleteId: string, now: number): Promise<boolean> {
  const group = await db
    .selectFrom("jobGroups")
    .select("key")
    .where("athleteId", "=", athleteId)
    .where("fence", "is not", null)
    .where("readyAt", ">", now)
    .executeTakeFirst();
  return group !== undefined;
}
