import { bareName } from "../../formats/exports/indexes.ts";
import { DAY } from "../../platform/clock.ts";
import type { Queries } from "../../platform/db/database.ts";
import type { Instant } from "../../vocabulary/workout.ts";
import { type Examined, type FoundWorkout, fittedTo } from "./examine.ts";
import { partsOf, storedUploads, stravaRowsAlone } from "./stored-uploads.ts";

/** Only files that are named as Strava names them are looked for, so other imports pay nothing. */
const STRAVA_FILE = /^\d+\.(fit|tcx|gpx)$/i;

/** A name alone is too little: another account's file could have the same. */
const isNear = (a: Instant, b: Instant): boolean => Math.abs(a - b) < DAY;

/**
 * Some of Strava's rows are hours from their files, so the two cannot be joined by time. Where one came in an earlier
 * import, this joins them by the file's name, as if they had come together.
 */
export async function reunited(db: Queries, athleteId: string, examined: Examined[]): Promise<Examined[]> {
  const found = examined.filter((one) => "itemId" in one);
  const joined = new Map<Examined, FoundWorkout>([
    ...(await withEarlierFiles(db, athleteId, found)),
    ...(await withEarlierRows(db, athleteId, found)),
  ]);
  return examined.map((one) => joined.get(one) ?? one);
}

type Joined = [alone: FoundWorkout, joined: FoundWorkout][];

async function withEarlierFiles(db: Queries, athleteId: string, found: FoundWorkout[]): Promise<Joined> {
  const names = found.map(({ listed }) => listed?.missingFile ?? "").filter((name) => STRAVA_FILE.test(name));
  if (names.length === 0) return [];
  const results = await db
    .selectFrom("importFiles")
    .select(["path", "recordingId"])
    .where("importId", "in", db.selectFrom("imports").select("id").where("athleteId", "=", athleteId))
    .where("listedId", "is", null)
    .where((eb) => eb.or(names.map((name) => eb("path", "like", `%${name}%`))))
    .execute();
  const stored = await storedUploads(
    db,
    results.flatMap(({ recordingId }) => recordingId ?? []),
  );
  const files = stored.map((one) => ({ ...one, ...partsOf(one) }));

  return found.flatMap((row): Joined => {
    const { path, listed } = row;
    if (!listed?.missingFile) return [];
    const ids = results.filter((result) => bareName(result.path) === listed.missingFile).map((one) => one.recordingId);
    const own = files.find(
      ({ id, file, summary }) =>
        ids.includes(id) && !summary && isNear(file?.workout?.legs[0]?.startTime ?? 0, listed.summary.startTime),
    );
    return own ? [[row, { path, itemId: own.itemId, listed: fittedTo(own.file?.workout, listed) }]] : [];
  });
}

async function withEarlierRows(db: Queries, athleteId: string, found: FoundWorkout[]): Promise<Joined> {
  const files = found.flatMap((one) => {
    const [name, start] = [bareName(one.path), one.file?.workout?.legs[0]?.startTime];
    return start !== undefined && !one.listed && STRAVA_FILE.test(name) ? { one, name, start } : [];
  });
  if (files.length === 0) return [];
  const starts = files.map(({ start }) => start);
  const stored = await stravaRowsAlone(db, athleteId, [Math.min(...starts) - DAY, Math.max(...starts) + 2 * DAY]);
  const rows = new Map(stored.map((one) => partsOf(one).summary).map((row) => [row?.missingFile, row]));

  return files.flatMap(({ one, name, start }): Joined => {
    const row = rows.get(name);
    if (!row || !isNear(start, row.summary.startTime)) return [];
    const listed = { id: row.listedId, path: one.path, summary: row.summary, asOf: row.asOf ?? 0 };
    return [[one, { ...one, listed: fittedTo(one.file?.workout, listed) }]];
  });
}
