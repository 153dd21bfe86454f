import { lockAthlete } from "../../athletes/athletes.ts";
import { isNamedAsWorkout } from "../../formats/exports/newest-first.ts";
import { KEPT_MS } from "../../jobs/dead-letters.ts";
import { pendingJobs, replayNow } from "../../jobs/queries.ts";
import { DAY } from "../../platform/clock.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { advanceImport, countsOf, type ImportRow, importRow, uploadsOf } from "./imports.ts";
import { type ImportKey, incomingPrefix } from "./incoming.ts";
import { UNPACK, unpackGroupOf } from "./unpack-job.ts";

const RESULTS_KEPT_MS = 30 * DAY;
const LONGEST_UPLOAD_MS = 2 * DAY;

/** Forgets old results, and uploads whose process died while receiving them. */
export async function pruneImports({ db, blobs }: Platform, now: number): Promise<void> {
  const old = await db
    .selectFrom("imports")
    .select(["id as importId", "athleteId"])
    .where((eb) =>
      eb("finishedAt", "<", now - RESULTS_KEPT_MS).or(
        eb("state", "=", "receiving").and("createdAt", "<", now - LONGEST_UPLOAD_MS),
      ),
    )
    .where((eb) => eb("state", "!=", "failed").or("uploads", "=", "[]"))
    .execute();
  for (const key of old) {
    await blobs.deleteAll(incomingPrefix(key));
    await db.deleteFrom("imports").where("id", "=", key.importId).execute();
  }
}

/**
 * An import whose own job became a dead letter would otherwise look busy for ever. Workout files are kept for as
 * long as that letter is. Anything else may hold logins and medical records, so it is kept only for the 14 days that
 * every letter gets. With no `trustedNow`, those days do not pass.
 */
export async function failStalledImports(deps: Platform, trustedNow = 0): Promise<void> {
  const unfinished = await deps.db
    .selectFrom("imports")
    .innerJoin("athletes", "athletes.id", "imports.athleteId")
    .select(["imports.id as importId", "athleteId"])
    .where((eb) =>
      eb("state", "in", ["unpacking", "importing"]).or(eb("state", "=", "failed").and("uploads", "!=", "[]")),
    )
    .where("erasingSince", "is", null)
    .execute();
  for (const key of unfinished) {
    const isOver = await deps.db.transact((tx) => failIfStalled(deps, tx, key, trustedNow));
    if (isOver) await deps.blobs.deleteAll(incomingPrefix(key));
  }
}

/** True if nothing is left that could read the upload. */
async function failIfStalled(
  deps: Platform,
  tx: Tx,
  { athleteId, importId }: ImportKey,
  trustedNow: number,
): Promise<boolean> {
  await lockAthlete(tx, athleteId);
  const row = await importRow(tx, importId);
  const jobs = await pendingJobs(tx, { groups: [unpackGroupOf(athleteId), athleteId], lanes: ["bulk"], key: importId });
  if (!row || jobs.some(({ state }) => state !== "dead")) return false;

  if (row.finishedAt === null) await fail(deps, tx, row);
  if (jobs.some(({ kind }) => kind === UNPACK.name)) {
    if (trustedNow - (row.failedAt ?? trustedNow) < KEPT_MS) return false;
    const { uploads } = await uploadsOf(tx, importId);
    if (uploads.every(({ name }) => isNamedAsWorkout(name))) return false;
    // It finds the upload gone, and says so.
    await replayNow(deps, tx, { groups: [unpackGroupOf(athleteId)], lanes: ["bulk"], key: importId });
  }
  await tx.updateTable("imports").set({ uploads: "[]" }).where("id", "=", importId).execute();
  return true;
}

async function fail(deps: Platform, tx: Tx, row: ImportRow): Promise<void> {
  await tx
    .updateTable("importFiles")
    .set({ result: "failed", reason: "notStored", cause: "The import stopped. Import the file again." })
    .where((eb) => eb.and({ importId: row.id, result: "queued" }))
    .execute();
  const counts = countsOf(row);
  const closed = JSON.stringify({ ...counts, queued: 0, failed: counts.failed + counts.queued });
  await advanceImport(deps, tx, row, { state: "failed", counts: closed, failedAt: row.failedAt ?? deps.clock.now() });
}
