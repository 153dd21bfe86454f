import type { ActivityView } from "../vocabulary/activity.ts";

type Done = Pick<ActivityView, "id" | "localDate" | "sport" | "distanceM" | "elapsedS" | "activeS">;

interface Race extends Pick<Done, "sport" | "distanceM"> {
  date: string;
  goalS: number | null;
}

export interface RaceResult {
  activityId: string;
  timeS: number | null;
  distanceM: number | null;
  overGoalS: number | null;
}

/** A watch's distance and a course's differ by a few percent. Any more is a race given up, or one with its warm-up. */
const MOST_OFF_COURSE = 0.05;
/** Under this share of the distance it was a warm-up, and the race may be still to come. */
const LEAST_SHARE = 0.5;

const timeOf = ({ elapsedS, activeS }: Done): number | null => elapsedS ?? activeS;

/**
 * The one that a person `chose`. Without one, of that day's workouts in the race's sport, the nearest to its distance, or
 * else the longest.
 */
export function raceResult(race: Race, done: readonly Done[], chose?: Done): RaceResult | null {
  const shareOf = ({ distanceM }: Done): number | null =>
    race.distanceM && distanceM ? distanceM / race.distanceM : null;
  const offCourse = (workout: Done): number => Math.abs((shareOf(workout) ?? Number.MAX_VALUE) - 1);
  const [likeliest] = done
    .filter((each) => each.localDate === race.date && each.sport === race.sport && (shareOf(each) ?? 1) >= LEAST_SHARE)
    .sort((a, b) => offCourse(a) - offCourse(b) || (timeOf(b) ?? 0) - (timeOf(a) ?? 0) || (a.id < b.id ? -1 : 1));
  const best = chose ?? likeliest;
  if (!best) return null;
  const timeS = timeOf(best);
  const compares = race.distanceM === null || offCourse(best) <= MOST_OFF_COURSE;
  const overGoalS = compares && timeS && race.goalS ? Math.round(timeS - race.goalS) : null;
  return { activityId: best.id, timeS, distanceM: best.distanceM, overGoalS };
}
