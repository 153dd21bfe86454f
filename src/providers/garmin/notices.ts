import { z } from "zod";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import type { SportKind } from "../../vocabulary/sport.ts";
import { sportNamed } from "../../vocabulary/sport-words.ts";
import type { Summary } from "../../vocabulary/workout.ts";
import { UNKNOWN_TOTALS } from "../../vocabulary/workout.ts";
import { sportTable } from "../sport-codes.ts";
import { amount, id, instantS, measure, offsetIn, orNull, paragraphs, text } from "../wire.ts";

/** The names whose words mislead, or say too little. */
const exception = sportTable({
  "ride mountain": ["DOWNHILL_BIKING"],
  "ride electric": ["E_ENDURO_MTB"],
  "ski crossCountry": ["SKATE_SKIING_WS"],
  "hike snowshoe": ["SNOW_SHOE_WS"],
  other: ["STAIR_CLIMBING", "FLOOR_CLIMBING"],
});

/** Garmin's Personal API has the same names, in lower case. */
export function sportOf(activityType: string | null | undefined): SportKind {
  return exception(activityType?.toUpperCase() ?? null) ?? sportNamed(activityType);
}

/** A summary, or the few of its fields that a file ping repeats. */
export const activitySchema = z.object({
  activityId: orNull(id),
  summaryId: orNull(id),
  parentSummaryId: orNull(id),
  activityType: text,
  activityName: text,
  activityDescription: paragraphs,
  deviceName: text,
  startTimeInSeconds: orNull(instantS),
  startTimeOffsetInSeconds: offsetIn(1),
  durationInSeconds: amount,
  distanceInMeters: measure,
  totalElevationGainInMeters: amount,
  totalElevationLossInMeters: amount,
  activeKilocalories: measure,
  averageRunCadenceInStepsPerMinute: measure,
  averageBikeCadenceInRoundsPerMinute: measure,
  averageHeartRateInBeatsPerMinute: measure,
  maxHeartRateInBeatsPerMinute: measure,
});

type Activity = z.infer<typeof activitySchema>;

/** A multisport workout comes as a parent and again as its legs. Only the parent counts. */
export function isLeg(activity: Activity): boolean {
  return activity.parentSummaryId !== null && activity.parentSummaryId !== activity.summaryId;
}

export function summaryNotice(activity: Activity, revision: 0 | "arrival"): WorkoutNotice | null {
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
  const steps = activity.averageRunCadenceInStepsPerMinute;
  return {
    ...UNKNOWN_TOTALS,
    ...sportOf(activity.activityType),
    name: activity.activityName,
    description: activity.activityDescription,
    device: activity.deviceName?.toLowerCase() === "unknown" ? null : activity.deviceName,
    startTime: activity.startTimeInSeconds,
    utcOffsetS: activity.startTimeOffsetInSeconds,
    activeS: activity.durationInSeconds,
    distanceM: activity.distanceInMeters,
    ascentM: activity.totalElevationGainInMeters,
    descentM: activity.totalElevationLossInMeters,
    calories: activity.activeKilocalories,
    avgCadence: steps ? steps / 2 : activity.averageBikeCadenceInRoundsPerMinute,
    avgHr: activity.averageHeartRateInBeatsPerMinute,
    maxHr: activity.maxHeartRateInBeatsPerMinute,
  };
}
