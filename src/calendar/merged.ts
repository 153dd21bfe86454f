import type { Queries, Tx } from "../platform/db/database.ts";
import type { ActivityView } from "../vocabulary/activity.ts";
import { athleteOfActivity, getActivity } from "./activities.ts";
import { calendarRefusal } from "./refusals.ts";

/** Links to an activity outlive it, in notifications and bookmarks. Its recording leads on, through later merges too. */
export async function noteMerged(
  tx: Tx,
  { id, athleteId }: Pick<ActivityView, "id" | "athleteId">,
  recordingId: string,
): Promise<void> {
  await tx.insertInto("mergedActivities").values({ id, athleteId, recordingId }).execute();
}

function heirOf(db: Queries, id: string): Promise<{ athleteId: string; activityId: string } | undefined> {
  return db
    .selectFrom("mergedActivities")
    .innerJoin("recordings", "recordings.id", "recordingId")
    .select(["recordings.athleteId", "activityId"])
    .where("mergedActivities.id", "=", id)
    .executeTakeFirst();
}

export async function athleteOfActivityOrMerged(db: Queries, id: string): Promise<string | undefined> {
  return (await athleteOfActivity(db, id)) ?? (await heirOf(db, id))?.athleteId;
}

export async function getUnlessMerged(db: Queries, id: string): Promise<ActivityView> {
  const heir = await heirOf(db, id);
  if (heir) throw calendarRefusal("merged", { activityId: heir.activityId });
  return getActivity(db, id);
}
