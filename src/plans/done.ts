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
  const rows = await shown(db, athleteId).where("localDate", "in", dates).execute();
  return rows.map(({ view }) => readActivity(view));
}

/** Without any that is deleted, or has become part of another. */
export async function doneAmong(db: Queries, athleteId: string, ids: string[]): Promise<ActivityView[]> {
  if (ids.length === 0) return [];
  const rows = await shown(db, athleteId).where("id", "in", ids).execute();
  return rows.map(({ view }) => readActivity(view));
}

function shown(db: Queries, athleteId: string) {
  return db.selectFrom("activities").select("view").where("athleteId", "=", athleteId).where("hidden", "=", 0);
}
