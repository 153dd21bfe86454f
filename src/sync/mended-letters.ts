import { KEPT_MS } from "../jobs/dead-letters.ts";
import { cancelJobs, pendingJobs } from "../jobs/queries.ts";
import type { Platform } from "../platform/platform.ts";

/** An old dead letter of a workout goes once its source has delivered the file after all, or has deleted it. */
export async function pruneMendedLetters({ db }: Platform, now: number): Promise<void> {
  const letters = await pendingJobs(db, { source: true, states: ["dead"], diedBefore: now - KEPT_MS });
  for (const { id, athleteId, source, itemId, dueAt } of letters) {
    if (dueAt !== null || athleteId === null || source === null || itemId === null) continue;
    const mended = await db
      .selectFrom("registry")
      .select("itemId")
      .where((eb) => eb.and({ athleteId, source, itemId }))
      .where((eb) => eb("fileRevision", "is not", null).or("deletedAt", "is not", null))
      .executeTakeFirst();
    if (mended) await db.transact((tx) => cancelJobs(tx, { id, states: ["dead"] }));
  }
}
