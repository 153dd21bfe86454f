import type { Sport } from "../../vocabulary/sport.ts";
import { type Path, quantile, secondsBetween } from "./path.ts";

const NEARBY_STEPS = 24;
const BLOCK_STEPS = 16;
const SLOWEST_MOVING_MPS = 0.4;
/** A step is a glitch only if it is both this many times the pace around it and faster than `freeMps`. */
const MOST_OF_PACE = 2.5;
const FREE_ON_FOOT_MPS = 8;
const FREE_ON_WHEELS_MPS = 25;
const ON_FOOT: Sport[] = ["run", "walk", "hike", "swim"];
/** A track of no known sport that is usually slower than this is held to the limits of one on foot. */
const FASTEST_USUAL_ON_FOOT_MPS = 4.2;

/** What a track's own speeds say is believable. A sport's top speed alone would erase a ride that was saved as a run. */
export interface Pace {
  /** The median speed while moving, over the whole track. */
  usualMps: number;
  /** Any step up to this speed is believed. */
  freeMps: number;
  /** The median speed around the step that ends at a point. */
  near(point: number): number;
  isTooFast(point: number, metres: number, seconds: number): boolean;
}

export function paceOf(path: Path, stepM: Float64Array, sport: Sport): Pace {
  const speeds = speedsOf(path, stepM);
  const usualMps = usualSpeed(path, speeds);
  const onFoot = ON_FOOT.includes(sport) || (sport === "other" && usualMps < FASTEST_USUAL_ON_FOOT_MPS);
  const freeMps = onFoot ? FREE_ON_FOOT_MPS : FREE_ON_WHEELS_MPS;
  const medians = new Map<number, number>();
  const near = (point: number): number => {
    const middle = point - (point % BLOCK_STEPS) + BLOCK_STEPS / 2;
    const median = medians.get(middle) ?? (medianAround(speeds, middle) || usualMps);
    medians.set(middle, median);
    return median;
  };
  const isTooFast = (point: number, metres: number, seconds: number): boolean =>
    isSudden(metres, seconds, freeMps) && isSudden(metres, seconds, MOST_OF_PACE * near(point));
  return { usualMps, freeMps, near, isTooFast };
}

/** The two metres allow for rounding, in steps of under a second. */
export function isSudden(metres: number, seconds: number, limitMps = FREE_ON_FOOT_MPS): boolean {
  return metres > 2 + limitMps * seconds;
}

/** Each over the time since the last movement, since some devices move on only every few samples. */
function speedsOf(path: Path, stepM: Float64Array): Float64Array {
  const speeds = new Float64Array(stepM.length);
  for (let point = 1, moved = 0; point < stepM.length; point++) {
    if (!stepM[point]) continue;
    speeds[point] = (stepM[point] ?? 0) / secondsBetween(path, moved, point);
    moved = point;
  }
  return speeds;
}

/** Probed at even distances in time, so that a burst of fixes counts for no more than a gap of the same length. */
function usualSpeed(path: Path, speeds: Float64Array): number {
  const everyS = secondsBetween(path, 0, speeds.length - 1) / 500;
  const probed: number[] = [];
  for (let point = 1, probes = 0; point < speeds.length; point++) {
    const speed = speeds[point] ?? 0;
    if (speed === 0) continue;
    for (; probes * everyS < secondsBetween(path, 0, point); probes++) {
      if (speed >= SLOWEST_MOVING_MPS) probed.push(speed);
    }
  }
  return quantile(probed, 0.5);
}

/** Looks further afield where the track stands still, up to ten times as far. */
function medianAround(speeds: Float64Array, middle: number): number {
  const moving: number[] = [];
  for (let reach = 0; reach < 10 * NEARBY_STEPS && moving.length < 2 * NEARBY_STEPS; reach++) {
    const [before, after] = [speeds[middle - reach - 1], speeds[middle + reach]];
    if (before) moving.push(before);
    if (after) moving.push(after);
  }
  return quantile(moving, 0.5);
}
