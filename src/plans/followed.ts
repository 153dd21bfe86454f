import type { Tx } from "../platform/db/database.ts";
import { daysBetween } from "../training/dates.ts";
import type { ActivityView } from "../vocabulary/activity.ts";

/** Such a link's id sorts before any that a person makes, so a person's word overrules it. */
const BY_REFERENCE = "-";
/** A watch keeps old workouts, and one that is done again much later is no longer that plan. */
const MOST_DAYS_APART = 3;

/** Ties a recording to the plan that its provider or its file says it followed. The caller relinks. */
export async function tieToFollowed(
  tx: Tx,
  { athleteId, localDate, activeS }: ActivityView,
  recordingId: string,
  mention: string,
): Promise<void> {
  const plan = await tx
    .selectFrom("sentPlans")
    .innerJoin("plans", "plans.id", "planId")
    .select(["plans.id", "plans.date"])
    .where("sentPlans.athleteId", "=", athleteId)
    .where("mention", "=", mention)
    .executeTakeFirst();
  const nearness = plan ? MOST_DAYS_APART - Math.abs(daysBetween(localDate, plan.date)) : -1;
  if (!plan || nearness < 0) return;
  // The last id wins: of several attempts the nearest in date, and then the longest, in whatever order they arrive.
  const id = `${BY_REFERENCE}${nearness}.${String(Math.round(activeS ?? 0)).padStart(7, "0")}.${plan.id}.${recordingId}`;
  await tx
    .insertInto("manualLinks")
    .values({ id, planId: plan.id, recordingId, linked: 1 })
    .onConflict((row) => row.doNothing())
    .execute();
}

export function isByReference(linkId: string): boolean {
  return linkId.startsWith(BY_REFERENCE);
}
