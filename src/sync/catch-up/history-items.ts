import type { Connection } from "../../connections/connections.ts";
import { chunks } from "../../platform/batch.ts";
import type { Queries, Tx } from "../../platform/db/database.ts";
import { startOf, type WorkoutNotice } from "../../vocabulary/notice.ts";

// What a history has listed and not yet queued. Years of workouts are too many to carry from job to job.

export async function keepForLater(tx: Tx, connection: Connection, notices: WorkoutNotice[]): Promise<void> {
  const { id: connectionId, athleteId } = connection;
  const rows = notices.map((notice) => {
    const { itemId, part } = notice;
    return { connectionId, athleteId, itemId, part, startTime: startOf(notice) ?? 0, notice: JSON.stringify(notice) };
  });
  for (const chunk of chunks(rows)) {
    await tx
      .insertInto("historyItems")
      .values(chunk)
      .onConflict((row) => row.doNothing())
      .execute();
  }
}

/** Every part of the newest `most` entries' workouts, newest first. */
export async function takeNewest(tx: Tx, connectionId: string, most: number): Promise<WorkoutNotice[]> {
  const kept = tx.selectFrom("historyItems").where("connectionId", "=", connectionId);
  const newest = kept.select("itemId").orderBy("startTime", "desc").orderBy("itemId", "desc").limit(most);
  const taken = await tx
    .deleteFrom("historyItems")
    .where("connectionId", "=", connectionId)
    .where("itemId", "in", newest)
    .returning(["notice", "startTime", "itemId", "part"])
    .execute();
  return taken
    .sort((a, b) => b.startTime - a.startTime || `${a.itemId} ${a.part}`.localeCompare(`${b.itemId} ${b.part}`))
    .map(({ notice }) => JSON.parse(notice));
}

/** The ids of the workouts that a history under way will come to by itself. */
export async function leftToHistory(db: Queries, { id }: Connection): Promise<Set<string>> {
  const rows = await db.selectFrom("historyItems").select("itemId").where("connectionId", "=", id).execute();
  return new Set(rows.map(({ itemId }) => itemId));
}

export async function countLeft(db: Queries, connectionId: string): Promise<number> {
  const query = db.selectFrom("historyItems").select(({ fn }) => fn.count<number>("itemId").distinct().as("left"));
  return (await query.where("connectionId", "=", connectionId).executeTakeFirstOrThrow()).left;
}
