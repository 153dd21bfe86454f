import { DAY } from "../platform/clock.ts";
import type { Platform } from "../platform/platform.ts";

const KEPT_MS = 7 * DAY;

/**
 * Removes the start of the log, but nothing that a consumer has yet to see. An event that is dated in the future says
 * nothing of its age, and goes with the next old one.
 */
export async function pruneEvents({ db }: Platform, now: number): Promise<void> {
  const firstRecent = await db
    .selectFrom("events")
    .select("position")
    .where((eb) => eb.between("createdAt", now - KEPT_MS, now + DAY))
    .orderBy("position")
    .limit(1)
    .executeTakeFirst();
  const cursors = await db.selectFrom("eventCursors").select("position").execute();
  const keptFrom = Math.min(
    firstRecent?.position ?? Number.MAX_SAFE_INTEGER,
    ...cursors.map(({ position }) => position + 1),
  );
  const lastOld = db
    .selectFrom("events")
    .select("position")
    .where("position", "<", keptFrom)
    .where("createdAt", "<", now - KEPT_MS)
    .orderBy("position", "desc")
    .limit(1);
  await db.deleteFrom("events").where("position", "<=", lastOld).execute();
}
