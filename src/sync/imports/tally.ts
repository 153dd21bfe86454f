import { lockAthlete } from "../../athletes/athletes.ts";
import { activitiesById } from "../../calendar/activities.ts";
import { recordingIdOf } from "../../calendar/recording.ts";
import { jobKind } from "../../jobs/job.ts";
import { pendingJobs } from "../../jobs/queries.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import type { ActivityView } from "../../vocabulary/activity.ts";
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
    const activityIds = (await storedUploads(tx, added)).map(({ activityId }) => activityId);
    const resultOf = resultsOf(added, await activitiesById(tx, [...new Set(activityIds)]));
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
export function resultsOf(added: string[], activities: ActivityView[]): Map<string, Result> {
  const results = new Map<string, Result>();
  for (const { deleted, recordings } of activities) {
    const ours = added.filter((id) => recordings.some((recording) => recording.id === id));
    const maker = ours.length === recordings.length ? ours[0] : undefined;
    for (const id of ours) results.set(id, deleted ? "deleted" : id === maker ? "imported" : "joined");
  }
  return results;
}

/** By the recording's id. */
async function causesOfFailures(tx: Tx, athleteId: string): Promise<Map<string, string | null>> {
  const letters = await pendingJobs(tx, { groups: [athleteId], lanes: ["bulk"], source: UPLOAD, states: ["dead"] });
  return new Map(letters.reverse().map(({ itemId, cause }) => [recordingIdOf(athleteId, UPLOAD, itemId ?? ""), cause]));
}
