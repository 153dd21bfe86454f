import { lockAthlete } from "../../athletes/athletes.ts";
import { recordingIdOf } from "../../calendar/recording.ts";
import { jobKind } from "../../jobs/job.ts";
import { pendingJobs } from "../../jobs/queries.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { advanceImport, countsOf, importRow, type Result, UPLOAD } from "./imports.ts";
import type { ImportKey } from "./incoming.ts";
import { standingsOf } from "./standing.ts";

type Span = ImportKey & { after: number; through: number };

/** Stands in the athlete's lane behind some files' jobs, so that the road itself need know nothing of imports. */
export const TALLY = jobKind<Span>("tally-import");

/** Notes what became of the files at these positions. */
export async function tally(deps: Platform, { athleteId, importId, after, through }: Span): Promise<void> {
  await deps.db.transact(async (tx) => {
    await lockAthlete(tx, athleteId);
    const row = await importRow(tx, importId);
    const files = await tx
      .selectFrom("importFiles")
      .select(["position", "recordingId"])
      .where((eb) => eb.and({ importId, result: "queued" }).and(eb.between("position", after + 1, through)))
      .$narrowType<{ recordingId: string }>()
      .orderBy("position")
      .execute();
    if (!row || files.length === 0) return;

    const counts = countsOf(row);
    const resultOf = await resultsOf(
      tx,
      files.map(({ recordingId }) => recordingId),
    );
    for (const { position, recordingId } of files) {
      const result = resultOf.get(recordingId) ?? "failed";
      const why = result === "failed" && { reason: "notStored", cause: await causeOf(tx, athleteId, recordingId) };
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
  const standings = (await standingsOf(tx, ids)).sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
  const older = await tx
    .selectFrom("recordings")
    .select("activityId")
    .where("activityId", "in", tx.selectFrom("recordings").select("activityId").where("id", "in", ids))
    .where("id", "not in", ids)
    .execute();
  const made = new Set(older.map(({ activityId }) => activityId));
  const results = new Map<string, Result>();
  for (const { id, activityId, hidden } of standings) {
    results.set(id, hidden ? "deleted" : made.has(activityId) ? "joined" : "imported");
    made.add(activityId);
  }
  return results;
}

async function causeOf(tx: Tx, athleteId: string, recordingId: string): Promise<string> {
  const letters = await pendingJobs(tx, { groups: [athleteId], lanes: ["bulk"], source: UPLOAD, states: ["dead"] });
  const ours = letters.find(({ itemId }) => recordingIdOf(athleteId, UPLOAD, itemId ?? "") === recordingId);
  return ours?.cause ?? "The workout was not stored. Import the file again.";
}
