import { z } from "zod";
import { type Summary, UNKNOWN_TOTALS } from "../../vocabulary/workout.ts";
import { sportOnTrainer } from "../sport-codes.ts";
import { amount, flag, id, measure, offsetIn, orNull, paragraphs, text } from "../wire.ts";

/** What an activity and a lap have in common. */
export const totalsSchema = z.object({
  start_date: z.iso.datetime({ offset: true }).transform(Date.parse),
  elapsed_time: amount,
  moving_time: amount,
  distance: measure,
  total_elevation_gain: amount,
  average_heartrate: measure,
  max_heartrate: measure,
  average_watts: measure,
  // A run's counts one leg.
  average_cadence: measure,
});

export const activitySchema = totalsSchema.extend({
  id,
  name: text,
  description: paragraphs,
  calories: measure,
  sport_type: text,
  type: text,
  utc_offset: offsetIn(1),
  weighted_average_watts: measure,
  device_watts: orNull(z.boolean()),
  device_name: text,
  trainer: flag,
});

export type Activity = z.infer<typeof activitySchema>;

/** Without a power meter Strava guesses watts from speed and slope, which is no basis for training load. */
export function hasMeasuredPower(activity: Activity): boolean {
  return activity.device_watts !== false;
}

export function toSummary(activity: Activity): Summary {
  return {
    ...UNKNOWN_TOTALS,
    name: activity.name,
    description: activity.description,
    device: activity.device_name,
    ...sportOnTrainer(activity.sport_type ?? activity.type, activity.trainer),
    startTime: activity.start_date,
    utcOffsetS: activity.utc_offset,
    elapsedS: activity.elapsed_time,
    // Strava reports no moving time for some workouts that stay in one place.
    activeS: activity.moving_time || activity.elapsed_time,
    movingS: activity.moving_time || null,
    calories: activity.calories,
    avgCadence: activity.average_cadence,
    distanceM: activity.distance,
    ascentM: activity.total_elevation_gain,
    avgHr: activity.average_heartrate,
    maxHr: activity.max_heartrate,
    avgPowerW: hasMeasuredPower(activity) ? activity.average_watts : null,
    weightedPowerW: hasMeasuredPower(activity) ? activity.weighted_average_watts : null,
  };
}
