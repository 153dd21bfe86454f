import { z } from "zod";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import { SPORTS, type Sport } from "../../vocabulary/sport.ts";
import type { Summary } from "../../vocabulary/workout.ts";
import { UNKNOWN_TOTALS } from "../../vocabulary/workout.ts";
import { amount, flag, id, instantMs, link, measure, orNull, text } from "../wire.ts";

const SPORT_CODES: Partial<Record<Sport, number[]>> = {
  ride: [0, 11, 12, 13, 15, 16, 49, 61, 64, 68],
  run: [1, 3, 4, 5],
  walk: [6],
  hike: [9],
  swim: [25, 26],
  row: [22, 39],
  ski: [30],
  yoga: [66],
  transition: [63],
};
const INDOOR_CODES = [5, 12, 22, 49, 61, 68];

const instant = orNull(z.iso.datetime({ offset: true }).transform(Date.parse).pipe(instantMs));

export const workoutSchema = z.object({
  id,
  starts: instant,
  minutes: measure,
  name: text,
  workout_type_id: amount,
});

export const summarySchema = z.object({
  distance_accum: measure,
  ascent_accum: amount,
  duration_active_accum: measure,
  duration_total_accum: measure,
  heart_rate_avg: measure,
  power_avg: measure,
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
  const code = workout.workout_type_id ?? -1;
  return {
    ...UNKNOWN_TOTALS,
    name: workout.name,
    sport: SPORTS.find((sport) => SPORT_CODES[sport]?.includes(code)) ?? "other",
    indoor: INDOOR_CODES.includes(code),
    startTime: workout.starts,
    elapsedS: totals.duration_total_accum ?? (workout.minutes && workout.minutes * 60),
    activeS: totals.duration_active_accum,
    distanceM: totals.distance_accum,
    ascentM: totals.ascent_accum,
    avgHr: totals.heart_rate_avg,
    avgPowerW: totals.power_avg,
    weightedPowerW: totals.power_bike_np_last,
  };
}
