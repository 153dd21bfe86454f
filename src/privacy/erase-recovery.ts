import { lockAthlete } from "../athletes/athletes.ts";
import { forgetNights } from "../connections/nights.ts";
import { RECOVERY_EVENTS } from "../events/kinds.ts";
import { announce } from "../events/outbox.ts";
import type { Platform } from "../platform/platform.ts";
import { relisting } from "../recovery/announce.ts";
import { type Looker, requireSelf } from "../recovery/sight.ts";

const TABLES = ["readings", "nights", "checkIns"] as const;

/** Erases every night and check-in, and every trace of when there was one. It leaves the athlete's choice as it is. */
export async function eraseRecovery(deps: Platform, viewer: Looker, athleteId: string): Promise<void> {
  await deps.db.transact(async (tx) => {
    await lockAthlete(tx, athleteId);
    await requireSelf(tx, viewer, athleteId);
    await forgetNights(deps, tx, athleteId);
    await relisting(tx, athleteId, async () => {
      for (const table of TABLES) await tx.deleteFrom(table).where("athleteId", "=", athleteId).execute();
    });
    for (const table of ["events", "webhookDeliveries"] as const) {
      await tx.deleteFrom(table).where("athleteId", "=", athleteId).where("type", "in", RECOVERY_EVENTS).execute();
    }
    announce(deps, tx, [
      { type: "recovery.updated", athleteId, data: { origin: "edit", erased: true, weightOnly: false } },
    ]);
  });
  deps.upgradeCopy.remove();
}
