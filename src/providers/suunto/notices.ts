import { z } from "zod";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import { SPORTS, type Sport } from "../../vocabulary/sport.ts";
import type { Summary } from "../../vocabulary/workout.ts";
import { UNKNOWN_TOTALS } from "../../vocabulary/workout.ts";
import { amount, id, instantMs, measure, offsetIn, orNull, text } from "../wire.ts";

const SPORT_CODES: Partial<Record<Sport, number[]>> = {
  run: [1, 22, 53, 59, 60, 103, 115],
  ride: [2, 10, 52, 99, 105, 106, 114],
  swim: [21, 85],
  walk: [0, 24],
  hike: [11, 70],
  row: [15, 57],
  ski: [3, 13, 31, 117, 118],
  strength: [20, 23, 54, 73],
  yoga: [51, 121],
  transition: [98],
};
const INDOOR_CODES = [52, 53, 55, 57];

export const gearSchema = orNull(z.object({ name: text }));

export const workoutSchema = z.object({
  workoutKey: id,
  workoutName: text,
  // Despite its name, this is the sport.
  activityId: z.int().catch(-1),
  startTime: orNull(instantMs),
  stopTime: orNull(instantMs),
  timeOffsetInMinutes: offsetIn(60),
  totalTime: amount,
  totalDistance: measure,
  totalAscent: amount,
  // `max` and `userMaxHR` are left out: they are the profile's setting, not this workout's peak.
  hrdata: orNull(z.object({ workoutAvgHR: measure, avg: measure, workoutMaxHR: measure, hrmax: measure })),
  gear: gearSchema,
});

type SuuntoWorkout = z.infer<typeof workoutSchema>;

export function workoutNotice(workout: SuuntoWorkout): WorkoutNotice {
  return { about: "workout", itemId: workout.workoutKey, part: "file", revision: 0, summary: toSummary(workout) };
}

function toSummary(workout: SuuntoWorkout): Summary | null {
  const { activityId, startTime, stopTime, hrdata } = workout;
  if (startTime === null) return null;
  return {
    ...UNKNOWN_TOTALS,
    name: workout.workoutName,
    device: workout.gear?.name ?? null,
    sport: SPORTS.find((sport) => SPORT_CODES[sport]?.includes(activityId)) ?? "other",
    indoor: INDOOR_CODES.includes(activityId),
    startTime,
    utcOffsetS: workout.timeOffsetInMinutes,
    elapsedS: stopTime !== null && stopTime > startTime ? (stopTime - startTime) / 1000 : null,
    activeS: workout.totalTime,
    distanceM: workout.totalDistance,
    ascentM: workout.totalAscent,
    avgHr: hrdata?.workoutAvgHR ?? hrdata?.avg ?? null,
    maxHr: hrdata?.workoutMaxHR ?? hrdata?.hrmax ?? null,
  };
}
