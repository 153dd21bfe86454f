import { z } from "zod";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import { isReferenceText } from "../../vocabulary/reference.ts";
import type { Summary } from "../../vocabulary/workout.ts";
import { UNKNOWN_TOTALS } from "../../vocabulary/workout.ts";
import { OTHER_SPORT, sportTable } from "../sport-codes.ts";
import { amount, flag, id, instantMs, link, measure, orNull, text } from "../wire.ts";

const sportCoded = sportTable({
  ride: [0, 14, 70],
  "ride cyclocross": [11],
  "ride mountain": [13],
  "ride road": [15],
  "ride track": [16],
  "ride electric": [64],
  "ride trainer": [12, 21, 49, 61],
  "ride virtual": [68],
  run: [1, 67],
  "run track": [3],
  "run trail": [4],
  "run treadmill": [5, 19],
  "run virtual": [71],
  walk: [6, 7],
  "walk nordic": [8],
  "walk treadmill": [56],
  hike: [9],
  "hike mountaineering": [10],
  "swim pool": [25],
  "swim openWater": [26],
  row: [39],
  "row machine": [22],
  ski: [28],
  "ski alpine": [29],
  "ski crossCountry": [30],
  yoga: [66],
  transition: [63],
  "other elliptical": [20],
  "other cardio": [43],
  "other paddle": [37, 38, 41],
  "other snowboard": [27],
  "other skate": [31, 32, 33],
});

const instant = orNull(z.iso.datetime({ offset: true }).transform(Date.parse).pipe(instantMs));

export const workoutSchema = z.object({
  id,
  starts: instant,
  minutes: measure,
  name: text,
  workout_type_id: amount,
  workout_token: text,
});

export const summarySchema = z.object({
  distance_accum: measure,
  ascent_accum: amount,
  duration_active_accum: measure,
  duration_total_accum: measure,
  heart_rate_avg: measure,
  power_avg: measure,
  cadence_avg: measure,
  calories_accum: measure,
  power_bike_np_last: measure,
  created_at: instant,
  updated_at: instant,
  manual: flag,
  edited: flag,
  file: orNull(z.object({ url: link })),
});

type WahooWorkout = z.infer<typeof workoutSchema>;
type WahooSummary = z.infer<typeof summarySchema>;

export function fileNotice(workout: WahooWorkout, totals: WahooSummary): WorkoutNotice {
  return {
    about: "workout",
    itemId: workout.id,
    part: "file",
    revision: totals.updated_at ?? totals.created_at ?? 0,
    summary: toSummary(workout, totals),
    detail: { links: totals.file?.url ? [totals.file.url] : [] },
  };
}

/** What the athlete typed is a part of its own: there is no file to wait for, or it outranks the file. */
export function noticesOf(workout: WahooWorkout, totals: WahooSummary): WorkoutNotice[] {
  const file = fileNotice(workout, totals);
  if (!file.summary) return [file];
  const { detail: _links, ...typed } = { ...file, part: "summary" as const };
  if (totals.manual && !totals.file?.url) return [typed];
  return totals.edited ? [file, typed] : [file];
}

function toSummary(workout: WahooWorkout, totals: WahooSummary): Summary | null {
  if (workout.starts === null) return null;
  const sport = sportCoded(workout.workout_type_id) ?? OTHER_SPORT;
  return {
    ...UNKNOWN_TOTALS,
    ...(workout.workout_token && isReferenceText(workout.workout_token) && { followed: workout.workout_token }),
    name: workout.name,
    ...sport,
    startTime: workout.starts,
    elapsedS: totals.duration_total_accum ?? (workout.minutes && workout.minutes * 60),
    activeS: totals.duration_active_accum,
    distanceM: totals.distance_accum,
    ascentM: totals.ascent_accum,
    avgHr: totals.heart_rate_avg,
    // Whether it counts one leg or both on a run is not known.
    avgCadence: sport.sport === "ride" ? totals.cadence_avg : null,
    calories: totals.calories_accum,
    avgPowerW: totals.power_avg,
    weightedPowerW: totals.power_bike_np_last,
  };
}
