import { CLOCK_SLACK_MS } from "../jobs/trusted-time.ts";
import { DAY } from "../platform/clock.ts";
import type { Platform } from "../platform/platform.ts";

/** A provider's longest rate window is a week. */
const LONGEST_WAIT_MS = 8 * DAY;

/**
 * Forgets the times that a clock which was ahead wrote, and that would hold work back until they came. It needs no
 * record of the jump. If it is this clock that is behind, all it costs is a check that comes early.
 */
export async function forgetFutureTimes({ db, clock }: Platform): Promise<void> {
  const now = clock.now();
  const [future, tooFar] = [now + CLOCK_SLACK_MS, now + LONGEST_WAIT_MS];
  await db.transact(async (tx) => {
    await tx
      .updateTable("connections")
      .set({ checkedAt: null, nextCheckAt: now })
      .where((eb) => eb("checkedAt", ">", future).or("nextCheckAt", ">", tooFar))
      .execute();
    await tx.updateTable("connections").set({ renewedAt: now }).where("renewedAt", ">", future).execute();
    for (const column of ["renewingUntil", "renewalRefusedAt", "syncAskedAt"] as const) {
      await tx.updateTable("connections").set(column, null).where(column, ">", future).execute();
    }
    await tx.updateTable("capabilities").set({ retryAt: now }).where("retryAt", ">", tooFar).execute();
    for (const column of ["liveHeldUntil", "bulkHeldUntil"] as const) {
      await tx.updateTable("providerStates").set(column, null).where(column, ">", tooFar).execute();
    }
  });
}
