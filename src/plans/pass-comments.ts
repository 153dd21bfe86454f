import { announce, type NewEvent } from "../events/outbox.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import type { StoredPlan } from "./view.ts";

/** A workout shows its plan's comments through their link. When the plan is deleted, they become the workout's own. */
export async function passCommentsToWorkout(deps: Platform, tx: Tx, plan: StoredPlan): Promise<void> {
  if (!plan.link) return;
  const { id: planId, athleteId } = plan;
  const { activityId } = plan.link;
  const pairs = tx
    .selectFrom(["comments", "recordings"])
    .select(["comments.id as commentId", "recordings.id as recordingId"])
    .where("planId", "=", planId)
    .where("activityId", "=", activityId);
  const added = await tx
    .insertInto("commentedRecordings")
    .columns(["commentId", "recordingId"])
    .expression(pairs)
    .onConflict((known) => known.doNothing())
    .returning("commentId")
    .execute();
  const events = [...new Set(added.map(({ commentId }) => commentId))].map(
    (commentId): NewEvent => ({ type: "comment.updated", athleteId, data: { activityId, planId, commentId } }),
  );
  if (events.length > 0) announce(deps, tx, events);
}
