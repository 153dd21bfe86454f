import type { DigestedWorkout } from "../../calendar/recording.ts";
import type { Listed } from "../../formats/exports/reader.ts";
import type { Queries } from "../../platform/db/database.ts";
import type { Instant } from "../../vocabulary/workout.ts";
import { type Examined, fittedTo } from "./examine.ts";
import { isNear, partsOf, stravaNameOf, stravaRowsAlone } from "./stored-uploads.ts";

/**
 * Some of Strava's rows are hours from their files, so the two cannot be joined by time. Where the row is stored or is
 * among these, this joins them by the file's name, as if they had come together. `fileOfRow` does the reverse.
 */
export async function reunited(db: Queries, athleteId: string, examined: Examined[]): Promise<Examined[]> {
  const starts = examined.flatMap((one) => unlisted(one)?.start ?? []);
  if (starts.length === 0) return examined;
  const stored = await stravaRowsAlone(db, athleteId, starts);
  const rows = new Map<string | undefined, Omit<Listed, "path">>();
  for (const row of stored.flatMap((one) => partsOf(one).summary ?? [])) {
    rows.set(row.missingFile, { id: row.listedId, summary: row.summary, asOf: row.asOf ?? 0 });
  }
  for (const { missingFile, ...row } of examined.flatMap((one) => rowAlone(one) ?? [])) rows.set(missingFile, row);

  const taken = new Set<string | undefined>();
  const joined = examined.map((one) => {
    const file = unlisted(one);
    const row = file && rows.get(file.name);
    if (!row || !isNear(file.start, row.summary.startTime)) return one;
    taken.add(row.id);
    return { ...one, listed: fittedTo(file.workout, { ...row, path: one.path }) };
  });
  return joined.filter((one) => !taken.has(rowAlone(one)?.id));
}

function rowAlone(one: Examined): Listed | undefined {
  return "itemId" in one && one.itemId === one.listed?.id ? one.listed : undefined;
}

/** Set for a new file that is named as Strava names them, and came with no row. */
function unlisted(one: Examined): { name: string; start: Instant; workout: DigestedWorkout } | undefined {
  const file = "file" in one && !one.listed ? one.file : undefined;
  const [name, workout] = [stravaNameOf(file), file?.workout];
  return name && workout?.legs[0] ? { name, start: workout.legs[0].startTime, workout } : undefined;
}
