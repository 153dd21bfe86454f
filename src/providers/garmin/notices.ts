import { z } from "zod";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import { sportNamed } from "../../vocabulary/sport-words.ts";
import type { Summary } from "../../vocabulary/workout.ts";
import { UNKNOWN_TOTALS } from "../../vocabulary/workout.ts";
import { amount, id, instantS, measure, offsetIn, orNull, text } from "../wire.ts";

/** A summary, or the few of its fields that a file ping repeats. */
export const activitySchema = z.object({
  activityId: orNull(id),
  summaryId: orNull(id),
  parentSummaryId: orNull(id),
  activityType: text,
  activityName: text,
  deviceName: text,
  startTimeInSeconds: orNull(instantS),
  startTimeOffsetInSeconds: offsetIn(1),
  durationInSeconds: amount,
  distanceInMeters: measure,
  totalElevationGainInMeters: amount,
  averageHeartRateInBeatsPerMinute: measure,
  maxHeartRateInBeatsPerMinute: measure,
});

type Activity = z.infer<typeof activitySchema>;

/** A multisport workout comes as a parent and again as its legs. Only the parent counts. */
export function isLeg(activity: Activity): boolean {
  return activity.parentSummaryId !== null && activity.parentSummaryId !== activity.summaryId;
}

export function summaryNotice(activity: Activity, revision: number): WorkoutNotice | null {
  // An edit carries no activityId, and its summaryId is the same number.
  const itemId = activity.activityId ?? activity.summaryId;
  const summary = toSummary(activity);
  return itemId && summary ? { about: "workout", itemId, part: "summary", revision, summary } : null;
}

export function fileNotice(activity: Activity, url: string): WorkoutNotice | null {
  // A file's summaryId is not its activity's number. It joins no summary, but it keeps the file from being lost.
  const itemId = activity.activityId ?? activity.summaryId;
  if (!itemId) return null;
  const summary = toSummary(activity);
  return { about: "workout", itemId, part: "file", revision: 0, summary, singleUse: true, detail: { url } };
}

function toSummary(activity: Activity): Summary | null {
  if (activity.startTimeInSeconds === null) return null;
  return {
    ...UNKNOWN_TOTALS,
    ...sportNamed(activity.activityType),
    name: activity.activityName,
    device: activity.deviceName?.toLowerCase() === "unknown" ? null : activity.deviceName,
    startTime: activity.startTimeInSeconds,
    utcOffsetS: activity.startTimeOffsetInSeconds,
    activeS: activity.durationInSeconds,
    distanceM: activity.distanceInMeters,
    ascentM: activity.totalElevationGainInMeters,
    avgHr: activity.averageHeartRateInBeatsPerMinute,
    maxHr: activity.maxHeartRateInBeatsPerMinute,
  };
}
