import { lockAthlete } from "../../athletes/athletes.ts";
import { cancelJobs, pendingJobs } from "../../jobs/queries.ts";
import { DAY } from "../../platform/clock.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { advanceImport, countsOf, type ImportRow, importRow } from "./imports.ts";
import { type ImportKey, incomingPrefix } from "./incoming.ts";
import { UNPACK, unpackGroupOf } from "./unpack-job.ts";

const RESULTS_KEPT_MS = 30 * DAY;
const LONGEST_UPLOAD_MS = 2 * DAY;
/** An export holds far more than workouts, and its owner can send it again. */
const KEPT_AFTER_FAILURE_MS = DAY;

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
    .execute();
  for (const key of old) {
    await blobs.deleteAll(incomingPrefix(key));
    await db.deleteFrom("imports").where("id", "=", key.importId).execute();
  }
}

/**
 * An import whose own job became a dead letter would otherwise look busy for ever. What was sent is kept for a day,
 * in which that letter can be replayed. With no `trustedNow`, that day does not pass.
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
  const mayReplay = trustedNow - (row.failedAt ?? trustedNow) < KEPT_AFTER_FAILURE_MS;
  if (mayReplay && jobs.some(({ kind }) => kind === UNPACK.name)) return false;
  await cancelJobs(tx, { groups: [unpackGroupOf(athleteId)], lanes: ["bulk"], key: importId });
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
