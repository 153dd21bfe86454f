import { z } from "zod";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import { SPORTS, type Sport } from "../../vocabulary/sport.ts";
import type { Summary } from "../../vocabulary/workout.ts";
import { UNKNOWN_TOTALS } from "../../vocabulary/workout.ts";
import { amount, id, instantS, link, measure, offsetIn, orNull, text } from "../wire.ts";

const MODES: Partial<Record<Sport, number[]>> = {
  run: [8, 15, 20],
  ride: [9],
  swim: [10],
  hike: [14, 16],
  walk: [31],
  ski: [19],
  strength: [23],
  row: [24],
  yoga: [42],
};
/** As mode/subMode. */
const INDOORS = ["8/2", "9/2", "24/2"];
const QUARTER_HOUR_S = 900;

const legSchema = z.object({ mode: orNull(z.int()), subMode: orNull(z.int()), fitUrl: link });

export const workoutSchema = legSchema.extend({
  labelId: id,
  deviceName: text,
  startTime: orNull(instantS),
  endTime: orNull(instantS),
  startTimezone: offsetIn(QUARTER_HOUR_S),
  duration: measure,
  distance: measure,
  elevGain: amount,
  triathlonItemList: orNull(z.array(legSchema).max(100)),
});

type CorosWorkout = z.infer<typeof workoutSchema>;

export function workoutNotice(workout: CorosWorkout): WorkoutNotice {
  const { labelId: itemId, mode, subMode } = workout;
  const detail = { links: linksOf(workout), mode, subMode };
  return { about: "workout", itemId, part: "file", revision: 0, summary: toSummary(workout), detail };
}

/** None until every leg with a sport has its file, since a triathlon without its ride would pass for a whole one. */
function linksOf({ fitUrl, triathlonItemList }: CorosWorkout): string[] {
  if (fitUrl) return [fitUrl];
  const legs = triathlonItemList ?? [];
  const isWhole = legs.every((leg) => leg.fitUrl || sportOf(leg.mode) === "other");
  return isWhole ? legs.flatMap((leg) => leg.fitUrl ?? []) : [];
}

function sportOf(mode: number | null): Sport {
  return SPORTS.find((sport) => MODES[sport]?.includes(mode ?? -1)) ?? "other";
}

function toSummary(workout: CorosWorkout): Summary | null {
  const { startTime, endTime, mode, subMode } = workout;
  if (startTime === null) return null;
  return {
    ...UNKNOWN_TOTALS,
    device: workout.deviceName,
    sport: sportOf(mode),
    indoor: INDOORS.includes(`${mode}/${subMode}`),
    startTime,
    utcOffsetS: workout.startTimezone,
    elapsedS: endTime !== null && endTime > startTime ? (endTime - startTime) / 1000 : null,
    activeS: workout.duration,
    distanceM: workout.distance,
    ascentM: workout.elevGain,
  };
}
