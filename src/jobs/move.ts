import { HOLD } from "../platform/hold.ts";
import type { Platform } from "../platform/platform.ts";
import { wakeParked } from "./requeue.ts";

/** Ends the hold on a restored installation, and starts the jobs that waited for that. */
export function confirmMove(deps: Platform): Promise<void> {
  return deps.db.transact(async (tx) => {
    await tx.updateTable("installation").set({ restoredFrom: null }).execute();
    await wakeParked(deps, tx, HOLD);
  });
}

/** Called once a server listens. A restored installation that is served where its backup was made is no copy. */
export async function recordAddress(deps: Platform, publicUrl: string): Promise<void> {
  const known = await deps.db.selectFrom("installation").selectAll().executeTakeFirstOrThrow();
  if (known.publicUrl !== publicUrl) await deps.db.updateTable("installation").set({ publicUrl }).execute();
  if (known.restoredFrom === publicUrl) await confirmMove(deps);
}
