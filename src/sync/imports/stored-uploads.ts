import type { SelectQueryBuilder } from "kysely";
import type { FilePart, Original, Parts } from "../../calendar/recording.ts";
import type { Listed } from "../../formats/exports/reader.ts";
import { DAY, SECOND } from "../../platform/clock.ts";
import type { Queries } from "../../platform/db/database.ts";
import type { Tables } from "../../platform/db/schema/tables.ts";
import type { Instant } from "../../vocabulary/workout.ts";
import { UPLOAD } from "./imports.ts";

/** What an export said of a workout, and the id that it gave. */
export type ListedPart = NonNullable<Parts["summary"]> & { listedId: string } & Pick<Listed, "missingFile">;

/** A file that is named as in Strava's export keeps its name, since the index may come later. */
export type NamedOriginal = Original & { stravaName?: string };

export function stravaNameOf(file: FilePart | undefined): string | undefined {
  const original: NamedOriginal | undefined = file?.originals[0];
  return original?.stravaName;
}

/** A recording that an import has put on the calendar. */
export interface StoredUpload {
  id: string;
  itemId: string;
  activityId: string;
  hidden: 0 | 1;
  /** JSON, to be read by `partsOf`. */
  parts: string;
}

function uploads(db: Queries): SelectQueryBuilder<Tables, "recordings" | "activities", StoredUpload> {
  return db
    .selectFrom("recordings")
    .innerJoin("activities", "activities.id", "recordings.activityId")
    .select(["recordings.id", "itemId", "activityId", "hidden", "parts"]);
}

/** Those of these recordings that are stored. */
export async function storedUploads(db: Queries, recordingIds: string[]): Promise<StoredUpload[]> {
  if (recordingIds.length === 0) return [];
  return uploads(db).where("recordings.id", "in", recordingIds).execute();
}

/** A name alone is too little: another account's file could have the same. */
export const isNear = (a: Instant, b: Instant): boolean => Math.abs(a - b) < DAY;

/** The stored file that an export's row was once joined to, or else that it names. Their times may be hours apart. */
export async function fileOfRow(
  db: Queries,
  athleteId: string,
  { id, summary, missingFile }: Listed,
): Promise<StoredUpload | undefined> {
  const endTime = summary.startTime + Math.round((summary.elapsedS ?? 0) * SECOND);
  const near = await uploads(db)
    .where("recordings.athleteId", "=", athleteId)
    .where("source", "=", UPLOAD)
    .where("itemId", "!=", id)
    .where((eb) => eb.between("recordings.endTime", summary.startTime - DAY, endTime + DAY))
    .orderBy("recordings.id")
    .execute();
  const isNamed = ({ file, summary: taken }: Parts): boolean =>
    !taken && stravaNameOf(file) === missingFile && isNear(file?.workout?.legs[0]?.startTime ?? 0, summary.startTime);
  const joined = near.find((stored) => partsOf(stored).summary?.listedId === id);
  return joined ?? (missingFile ? near.find((stored) => isNamed(partsOf(stored))) : undefined);
}

/** Strava's rows that stand without a file, and could be near one of these starts. */
export async function stravaRowsAlone(db: Queries, athleteId: string, starts: Instant[]): Promise<StoredUpload[]> {
  return uploads(db)
    .where("recordings.athleteId", "=", athleteId)
    .where("source", "=", UPLOAD)
    .where((eb) => eb.or(starts.map((start) => eb.between("recordings.endTime", start - DAY, start + 2 * DAY))))
    .where("itemId", "like", "strava-%")
    .execute();
}

export function partsOf(stored: StoredUpload | undefined): Parts & { summary?: ListedPart } {
  return JSON.parse(stored?.parts ?? "{}");
}
