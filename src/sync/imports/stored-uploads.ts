import type { Parts } from "../../calendar/recording.ts";
import type { Queries } from "../../platform/db/database.ts";

/** A recording that an import has put on the calendar. */
export interface StoredUpload {
  id: string;
  activityId: string;
  hidden: 0 | 1;
  /** JSON, to be read by `partsOf`. */
  parts: string;
}

/** Those of these recordings that are stored. */
export async function storedUploads(db: Queries, recordingIds: string[]): Promise<StoredUpload[]> {
  if (recordingIds.length === 0) return [];
  return db
    .selectFrom("recordings")
    .innerJoin("activities", "activities.id", "recordings.activityId")
    .select(["recordings.id", "activityId", "hidden", "parts"])
    .where("recordings.id", "in", recordingIds)
    .execute();
}

export function partsOf(stored: StoredUpload | undefined): Parts {
  return JSON.parse(stored?.parts ?? "{}");
}
