import { z } from "zod";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import { type Summary, UNKNOWN_TOTALS } from "../../vocabulary/workout.ts";
import { makerAndModel } from "../attribution.ts";
import { dateAt, dateTime, offsetBetween } from "../local-times.ts";
import type { Withheld } from "../provider.ts";
import { sportOnTrainer } from "../sport-codes.ts";
import { amount, flag, id, measure, orNull, paragraphs, text } from "../wire.ts";

export const activitySchema = z.object({
  id,
  icu_athlete_id: orNull(id),
  source: text,
  type: text,
  trainer: flag,
  name: text,
  description: paragraphs,
  device_name: text,
  start_date: orNull(dateTime),
  start_date_local: orNull(dateTime),
  icu_sync_date: orNull(dateTime),
  elapsed_time: measure,
  moving_time: measure,
  distance: measure,
  total_elevation_gain: amount,
  total_elevation_loss: amount,
  average_heartrate: measure,
  max_heartrate: measure,
  icu_average_watts: measure,
  icu_weighted_avg_watts: measure,
  calories: measure,
  icu_rpe: orNull(z.number().min(0).max(10)),
  feel: orNull(z.int().min(1).max(5)),
});

export type Activity = z.infer<typeof activitySchema>;

const GARMIN = "GARMIN_CONNECT";
const ORIGINS: Record<string, string> = { STRAVA: "Strava", [GARMIN]: "Garmin" };

/** A stub has an id, a local start and a source, and nothing else can be read of it. */
export function asStub(activity: Activity): Withheld | null {
  const { id: itemId, source, type, start_date, start_date_local } = activity;
  if (source !== "STRAVA" && (type !== null || start_date !== null)) return null;
  const localDate = dateAt(start_date_local ?? start_date ?? 0);
  return { itemId, localDate, origin: ORIGINS[source ?? ""] ?? "another service" };
}

/** `revision` is the file's. What was typed in has no file to fetch. */
export function listedNotice(activity: Activity, revision: number): WorkoutNotice {
  const notice = { about: "workout", itemId: activity.id, summary: toSummary(activity) } as const;
  return activity.source === "MANUAL" && notice.summary
    ? { ...notice, part: "summary", revision: 0 }
    : { ...notice, part: "file", revision };
}

/** Reads the activity afresh: only Intervals.icu's answer says whether it was edited, deleted or withheld. */
export function currentState(itemId: string): WorkoutNotice {
  return { about: "workout", itemId, part: "file", revision: "current", summary: null, edited: true };
}

export function toSummary(activity: Activity): Summary | null {
  const { start_date: startTime, feel } = activity;
  if (startTime === null) return null;
  return {
    ...UNKNOWN_TOTALS,
    ...sportOnTrainer(activity.type, activity.trainer),
    name: activity.name,
    description: activity.description,
    device: deviceOf(activity),
    startTime,
    utcOffsetS: offsetBetween(startTime, activity.start_date_local),
    elapsedS: activity.elapsed_time,
    activeS: activity.moving_time,
    movingS: activity.moving_time,
    distanceM: activity.distance,
    ascentM: activity.total_elevation_gain,
    descentM: activity.total_elevation_loss,
    avgHr: activity.average_heartrate,
    maxHr: activity.max_heartrate,
    avgPowerW: activity.icu_average_watts,
    weightedPowerW: activity.icu_weighted_avg_watts,
    calories: activity.calories,
    rpe: activity.icu_rpe,
    // Its scale runs from 1, strong, to 5, weak.
    feel: feel === null ? null : 6 - feel,
  };
}

/** A summary names a Garmin only if Garmin Connect sent it. A file that came another way names its own device. */
function deviceOf({ source, device_name: device }: Activity): string | null {
  if (source === GARMIN) return makerAndModel("Garmin", device);
  return isGarmin(device) ? null : device;
}

export function isGarmin(device: string | null | undefined): boolean {
  return /^garmin/i.test(device ?? "");
}
