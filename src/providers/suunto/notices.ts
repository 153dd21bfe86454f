import { z } from "zod";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import type { Summary } from "../../vocabulary/workout.ts";
import { UNKNOWN_TOTALS } from "../../vocabulary/workout.ts";
import { OTHER_SPORT, sportTable } from "../sport-codes.ts";
import { amount, id, instantMs, measure, offsetIn, orNull, text } from "../wire.ts";

const sportCoded = sportTable({
  run: [1, 60, 115],
  "run trail": [22],
  "run treadmill": [53],
  "run track": [59, 103],
  ride: [2],
  "ride mountain": [10],
  "ride trainer": [52],
  "ride gravel": [99],
  "ride electric": [105, 106],
  "ride cyclocross": [114],
  swim: [21],
  "swim openWater": [85],
  walk: [0],
  "walk nordic": [24],
  hike: [11, 70],
  row: [15],
  "row machine": [57],
  "ski crossCountry": [3, 117, 118],
  "ski alpine": [13],
  "ski touring": [31],
  strength: [20, 23],
  "strength circuit": [54, 73],
  yoga: [51, 121],
  transition: [98],
  "other elliptical": [55],
});

export const gearSchema = orNull(z.object({ name: text }));

export const workoutSchema = z.object({
  workoutKey: id,
  workoutName: text,
  // Despite its name, this is the sport.
  activityId: amount,
  startTime: orNull(instantMs),
  stopTime: orNull(instantMs),
  timeOffsetInMinutes: offsetIn(60),
  totalTime: amount,
  totalDistance: measure,
  totalAscent: amount,
  totalDescent: amount,
  energyConsumption: measure,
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
    ...(sportCoded(activityId) ?? OTHER_SPORT),
    startTime,
    utcOffsetS: workout.timeOffsetInMinutes,
    elapsedS: stopTime !== null && stopTime > startTime ? (stopTime - startTime) / 1000 : null,
    activeS: workout.totalTime,
    distanceM: workout.totalDistance,
    ascentM: workout.totalAscent,
    descentM: workout.totalDescent,
    calories: workout.energyConsumption,
    avgHr: hrdata?.workoutAvgHR ?? hrdata?.avg ?? null,
    maxHr: hrdata?.workoutMaxHR ?? hrdata?.hrmax ?? null,
  };
}
