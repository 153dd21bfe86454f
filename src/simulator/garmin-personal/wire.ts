import { int64 } from "../core/wire.ts";
import type { SimWorkout } from "../core/workout.ts";
import type { Summary } from "../fit/track.ts";

/** Outdoors and indoors. */
const TYPE_KEYS: Record<Summary["sport"], [string, string]> = {
  ride: ["cycling", "indoor_cycling"],
  run: ["running", "treadmill_running"],
  swim: ["open_water_swimming", "lap_swimming"],
  walk: ["walking", "walking"],
  strength: ["strength_training", "strength_training"],
  multisport: ["multi_sport", "multi_sport"],
  transition: ["transition_v2", "transition_v2"],
  other: ["other", "other"],
};

const withoutZone = (ms: number): string => new Date(ms).toISOString().slice(0, 19);

export function localDateOf({ summary }: SimWorkout): string {
  return withoutZone(summary.start + summary.utcOffsetS * 1000).slice(0, 10);
}

function typeOf({ summary, sportCode }: SimWorkout): object {
  return { typeKey: sportCode ?? TYPE_KEYS[summary.sport][summary.indoor ? 1 : 0] };
}

function totals({ summary }: SimWorkout, spell: (time: string) => string): object {
  return {
    startTimeGMT: spell(withoutZone(summary.start)),
    startTimeLocal: spell(withoutZone(summary.start + summary.utcOffsetS * 1000)),
    duration: summary.activeS,
    elapsedDuration: summary.elapsedS,
    distance: summary.distanceM ?? null,
    elevationGain: summary.ascentM ?? null,
    averageHR: summary.avgHr,
    maxHR: summary.maxHr,
    calories: summary.calories,
  };
}

export function listed(workout: SimWorkout): object {
  return {
    activityId: int64(workout.id),
    activityName: workout.name,
    activityType: typeOf(workout),
    ...totals(workout, (time) => time.replace("T", " ")),
    avgPower: workout.summary.avgPowerW,
  };
}

export function detail(workout: SimWorkout): object {
  return {
    activityId: int64(workout.id),
    activityName: workout.name,
    activityTypeDTO: typeOf(workout),
    summaryDTO: totals(workout, (time) => `${time}.0`),
    metadataDTO: { lastUpdateDate: `${withoutZone(workout.modifiedAt)}.0` },
  };
}
