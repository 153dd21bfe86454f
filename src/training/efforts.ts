import { bisect, type Series } from "./series.ts";
import type { Track } from "./track.ts";

const DURATIONS_S = [5, 60, 300, 1200, 3600];
export const RUN_DISTANCES_M = [400, 1000, 5000, 10_000, 21_097.5, 42_195];
export const SWIM_DISTANCES_M = [100, 200, 400, 1500];
/** A heart-rate window with a few dropouts still counts. */
const LEAST_COVERAGE = 0.95;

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

/**
 * Windows slide over elapsed time, so a pause cannot join two efforts. A paused second is worth no watts, whereas
 * the heart beats on unseen: a heart-rate window with a real gap in it is dropped.
 */
export function bestMeans({ seconds, values }: Series, gaps: "countAsZero" | "spoil"): BestMean[] {
  const totals = runningTotals(values);
  const lengthS = (seconds.at(-1) ?? 0) - (seconds[0] ?? 0) + 1;
  const best: BestMean[] = [];
  for (const durationS of DURATIONS_S) {
    if (values.length < durationS * LEAST_COVERAGE || lengthS < durationS) break;
    const highest = highestMean(seconds, totals, durationS, gaps === "spoil");
    if (highest > 0) best.push({ durationS, value: toTenths(highest) });
  }
  return best;
}

/** `totals[i]` is the sum of the values before the `i`th. */
function runningTotals(values: Float64Array): Float64Array {
  const totals = new Float64Array(values.length + 1);
  for (let i = 0, sum = 0; i < values.length; i++) {
    sum += values[i] ?? 0;
    totals[i + 1] = sum;
  }
  return totals;
}

function highestMean(seconds: Int32Array, totals: Float64Array, durationS: number, spoil: boolean): number {
  const needed = Math.ceil(durationS * LEAST_COVERAGE);
  const firstFull = (seconds[0] ?? 0) + durationS - 1;
  let highest = 0;
  let first = 0;
  for (let last = bisect(seconds.length, (i) => (seconds[i] ?? 0) >= firstFull); last < seconds.length; last++) {
    const second = seconds[last] ?? 0;
    while ((seconds[first] ?? 0) <= second - durationS) first++;
    const count = last - first + 1;
    if (count === durationS) {
      // Up to the next gap every window is full, and the seconds need no looking at.
      const gap = nextGap(seconds, last);
      highest = Math.max(highest, highestSum(totals, first, gap, durationS) / durationS);
      first = gap - durationS;
      last = gap - 1;
    } else if (!spoil || count >= needed) {
      const sum = (totals[last + 1] ?? 0) - (totals[first] ?? 0);
      highest = Math.max(highest, sum / (spoil ? count : durationS));
    }
  }
  return highest;
}

/** The first index after `from` whose second does not follow on from the one before. */
function nextGap(seconds: Int32Array, from: number): number {
  const skippedS = (seconds[from] ?? 0) - from;
  return bisect(seconds.length, (i) => (seconds[i] ?? 0) - i > skippedS);
}

function highestSum(totals: Float64Array, from: number, to: number, count: number): number {
  let highest = 0;
  for (let first = from, end = from + count; end <= to; first++, end++) {
    const sum = (totals[end] ?? 0) - (totals[first] ?? 0);
    if (sum > highest) highest = sum;
  }
  return highest;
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
