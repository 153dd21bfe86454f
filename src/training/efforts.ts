import { type Curve, LADDER_S } from "./curves.ts";
import type { Track } from "./track.ts";

const RECORD_STEPS = [5, 60, 300, 1200, 3600].map((durationS) => ({ durationS, step: LADDER_S.indexOf(durationS) }));
export const RUN_DISTANCES_M = [400, 1000, 5000, 10_000, 21_097.5, 42_195];
export const SWIM_DISTANCES_M = [100, 200, 400, 1500];

/** The highest mean held for a duration: watts or beats a minute. */
export interface BestMean {
  durationS: number;
  value: number;
}

/** The shortest time over a distance. */
export interface BestTime {
  distanceM: number;
  timeS: number;
}

export interface BestEfforts {
  power: BestMean[];
  heartRate: BestMean[];
  distances: BestTime[];
}

/** The few points of a curve that are kept as records. */
export function bestMeans(curve: Curve): BestMean[] {
  const means: BestMean[] = [];
  for (const { durationS, step } of RECORD_STEPS) {
    const value = curve[step];
    if (value) means.push({ durationS, value });
  }
  return means;
}

export function bestTimes(track: Track, distancesM: readonly number[]): BestTime[] {
  const totalM = track.distanceM.at(-1) ?? 0;
  return distancesM
    .filter((distanceM) => distanceM <= totalM + SLACK_M)
    .map((distanceM) => ({ distanceM, timeS: toTenths(shortestTime(track, Math.min(distanceM, totalM))) }));
}

/** Summing steps may leave a 5,000 m run a hair short of 5,000 m. */
const SLACK_M = 1e-6;

/** The best stretch starts or ends on a sample, so both kinds are tried, with the other end interpolated. */
function shortestTime({ timeS, distanceM }: Track, lengthM: number): number {
  let shortest = Number.POSITIVE_INFINITY;
  for (let first = 0, last = 1; last < timeS.length; last++) {
    const startM = (distanceM[last] ?? 0) - lengthM;
    if (startM < 0) continue;
    for (; (distanceM[first] ?? 0) <= startM; first++) {
      const timeTaken = timeAt(timeS, distanceM, last - 1, (distanceM[first] ?? 0) + lengthM) - (timeS[first] ?? 0);
      if (timeTaken < shortest) shortest = timeTaken;
    }
    const timeTaken = (timeS[last] ?? 0) - timeAt(timeS, distanceM, first - 1, startM);
    if (timeTaken < shortest) shortest = timeTaken;

    // A stretch that ends later cannot be shorter unless it starts after this.
    const tooEarlyS = (timeS[last] ?? 0) - shortest;
    while (first < last && (timeS[first] ?? 0) <= tooEarlyS) first++;
    const tooEarlyM = distanceM[first - 1] ?? 0;
    while (last + 1 < distanceM.length && (distanceM[last + 1] ?? 0) - lengthM < tooEarlyM) last++;
  }
  return shortest;
}

/** When `atM` was passed, between the sample `before` and the next. */
function timeAt(timeS: Float64Array, distanceM: Float64Array, before: number, atM: number): number {
  const fromM = distanceM[before] ?? 0;
  const fromS = timeS[before] ?? 0;
  return fromS + (((timeS[before + 1] ?? 0) - fromS) * (atM - fromM)) / ((distanceM[before + 1] ?? 0) - fromM);
}

function toTenths(value: number): number {
  return Math.round(value * 10) / 10;
}
