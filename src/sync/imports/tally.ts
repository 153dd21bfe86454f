import { lockAthlete } from "../../athletes/athletes.ts";
import { recordingIdOf } from "../../calendar/recording.ts";
import { jobKind } from "../../jobs/job.ts";
import { pendingJobs } from "../../jobs/queries.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { advanceImport, countsOf, importRow, type Result, UPLOAD } from "./imports.ts";
import type { ImportKey } from "./incoming.ts";
import { storedUploads } from "./stored-uploads.ts";

type Span = ImportKey & { after: number; through: number };

/** Stands in the athlete's lane behind some files' jobs, so that the road itself need know nothing of imports. */
export const TALLY = jobKind<Span>("tally-import");

const NOT_STORED = "The workout was not stored. Import the file again.";

/** Notes what became of the files at these positions. */
export async function tally(deps: Platform, { athleteId, importId, after, through }: Span): Promise<void> {
  await deps.db.transact(async (tx) => {
    await lockAthlete(tx, athleteId);
    const row = await importRow(tx, importId);
    const files = await tx
      .selectFrom("importFiles")
      .select(["position", "recordingId", "updates"])
      .where((eb) => eb.and({ importId, result: "queued" }).and(eb.between("position", after + 1, through)))
      .$narrowType<{ recordingId: string }>()
      .orderBy("position")
      .execute();
    if (!row || files.length === 0) return;

    const counts = countsOf(row);
    const added = files.flatMap(({ recordingId, updates }) => (updates ? [] : recordingId));
    const resultOf = await resultsOf(tx, added);
    const causes = await causesOfFailures(tx, athleteId);
    for (const { position, recordingId, updates } of files) {
      const cause = causes.get(recordingId);
      const result = (updates ? !cause && "updated" : resultOf.get(recordingId)) || "failed";
      const why = result === "failed" && { reason: "notStored", cause: cause ?? NOT_STORED };
      counts.queued--;
      counts[result]++;
      await tx
        .updateTable("importFiles")
        .set({ result, ...why })
        .where((eb) => eb.and({ importId, position }))
        .execute();
    }
    await advanceImport(deps, tx, row, { counts: JSON.stringify(counts) });
  });
}

/** Of several files of one new workout, the first made the activity and the others joined it. */
async function resultsOf(tx: Tx, ids: string[]): Promise<Map<string, Result>> {
  if (ids.length === 0) return new Map();
  const stored = (await storedUploads(tx, ids)).sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
  const older = await tx
    .selectFrom("recordings")
    .select("activityId")
    .where("activityId", "in", tx.selectFrom("recordings").select("activityId").where("id", "in", ids))
    .where("id", "not in", ids)
    .execute();
  const made = new Set(older.map(({ activityId }) => activityId));
  const results = new Map<string, Result>();
  for (const { id, activityId, hidden } of stored) {
    results.set(id, hidden ? "deleted" : made.has(activityId) ? "joined" : "imported");
    made.add(activityId);
  }
  return results;
}

/** By the recording's id. */
async function causesOfFailures(tx: Tx, athleteId: string): Promise<Map<string, string | null>> {
  const letters = await pendingJobs(tx, { groups: [athleteId], lanes: ["bulk"], source: UPLOAD, states: ["dead"] });
  return new Map(letters.reverse().map(({ itemId, cause }) => [recordingIdOf(athleteId, UPLOAD, itemId ?? ""), cause]));
}
