import type { Queries } from "../platform/db/database.ts";
import type { ActivityView } from "../vocabulary/activity.ts";
import { readActivity } from "../vocabulary/activity.ts";

// Plans read what was done, and never write it. The calendar does, and calls `relink` in the same transaction.

/** Finds a deleted one too. */
export async function doneById(db: Queries, id: string): Promise<ActivityView | undefined> {
  const row = await db.selectFrom("activities").select("view").where("id", "=", id).executeTakeFirst();
  return row && readActivity(row.view);
}

export async function doneOn(db: Queries, athleteId: string, dates: string[]): Promise<ActivityView[]> {
  const rows = await db
    .selectFrom("activities")
    .select("view")
    .where("athleteId", "=", athleteId)
    .where("hidden", "=", 0)
    .where("localDate", "in", dates)
    .execute();
  return rows.map(({ view }) => readActivity(view));
}
