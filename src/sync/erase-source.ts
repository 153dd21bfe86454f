import { lockAthlete } from "../athletes/athletes.ts";
import { regroup } from "../calendar/regroup.ts";
import { recordingsWhere } from "../calendar/stored-recordings.ts";
import type { Source } from "../connections/connections.ts";
import { dropWorkOf } from "../connections/disconnect.ts";
import type { Lease } from "../jobs/job.ts";
import { isAnyLive } from "../jobs/leases.ts";
import { waitUntil } from "../jobs/outcome.ts";
import { forgetRuns } from "../jobs/runs.ts";
import { SECOND } from "../platform/clock.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import { removeReadings } from "../recovery/record.ts";
import { ALL_DATES } from "../recovery/series.ts";
import { MEASURES } from "../vocabulary/recovery.ts";
import { originalsPrefix } from "./archive.ts";
import { forgetMentions } from "./forget-mentions.ts";

/** Recordings removed in one transaction, so that years of them do not hold up other athletes' commits. */
const AT_ONCE = 25;

/**
 * Sweeps at once, and again until the jobs that were running at the disconnection have ended: they cannot commit,
 * but may yet archive a download or leave a journey.
 */
export async function eraseSource(
  deps: Platform,
  { running, ...source }: Source & { running: Lease[] },
): Promise<void> {
  deps.upgradeCopy.remove();
  const mustRepeat = await isAnyLive(deps.db, running, deps.clock.now());
  await deps.db.transact((tx) => dropWorkOf(tx, source));
  while ((await deps.db.transact((tx) => removeSome(deps, tx, source))) === AT_ONCE);
  const covers = { ...ALL_DATES, measures: MEASURES };
  await deps.db.transact((tx) => removeReadings(deps, tx, { ...source, covers, cause: "recompute" }));
  await deps.db.transact((tx) => removeTraces(tx, source));
  await deps.blobs.deleteAll(originalsPrefix(source.athleteId, source.source));
  if (mustRepeat)
    throw waitUntil(deps.clock.now() + 2 * SECOND, "otherWork", "A job of this athlete is still running.");
}

async function removeSome(deps: Platform, tx: Tx, { athleteId, source }: Source): Promise<number> {
  const athlete = await lockAthlete(tx, athleteId);
  const some = tx
    .selectFrom("recordings")
    .select("id")
    .where((eb) => eb.and({ athleteId, source }))
    .limit(AT_ONCE);
  const removed = await recordingsWhere(tx, (eb) => eb("id", "in", some));
  if (removed.length > 0) await regroup(deps, tx, athlete, { cause: "recompute", removed });
  return removed.length;
}

async function removeTraces(tx: Tx, { athleteId, source }: Source): Promise<void> {
  await forgetMentions(tx, { athleteId, source });
  await forgetRuns(tx, { athleteId, source });
}
