import { indexFrom } from "../samples.ts";
import { quantile } from "./path.ts";

/** Ground at sea level reads 0 too, but is not reached in one step from this far above or below. */
const SMALLEST_DROP_M = 10;
/** A step may rise or fall by this much, and besides by what its time and its length allow. */
const LARGEST_STEP = { metres: 25, mps: 0.5, grade: 1 };

const PROBES = 64;
const PROBE_REACH_S = 10;
const LONGEST_PROBE_S = 90;
/** Real ground, under a barometer or taken from a map, bends less than this within the reach of a probe. */
const ROUGHEST_GROUND_M = 1.2;
const SMOOTHING = { secondsPerMetre: 25, longestS: 160 };

/** Takes out, in place, a receiver's drop-outs to 0 and steps that no ground has. */
export function mendAltitude(altitudeM: Float64Array, timeS: Float64Array, distanceM: Float64Array | undefined): void {
  blankDropOuts(altitudeM);
  const shiftsM = new Float64Array(altitudeM.length);
  let shiftM = 0;
  let shifted = false;
  for (let row = 0, last = -1; row < altitudeM.length; row++) {
    if (!Number.isNaN(altitudeM[row])) {
      const riseM = (altitudeM[row] ?? 0) - (altitudeM[last] ?? Number.NaN);
      const runM = (distanceM?.[row] ?? 0) - (distanceM?.[last] ?? 0) || 0;
      const seconds = (timeS[row] ?? 0) - (timeS[last] ?? 0);
      if (Math.abs(riseM) > LARGEST_STEP.metres + LARGEST_STEP.mps * seconds + LARGEST_STEP.grade * runM) {
        shiftM -= riseM;
        shifted = true;
      }
      last = row;
    }
    shiftsM[row] = shiftM;
  }
  if (!shifted) return;
  // The level that most samples were read at is the one to keep.
  const usualM = quantile(shiftsM, 0.5);
  for (let row = 0; row < altitudeM.length; row++)
    altitudeM[row] = (altitudeM[row] ?? 0) + (shiftsM[row] ?? 0) - usualM;
}

function blankDropOuts(altitudeM: Float64Array): void {
  for (let from = altitudeM.indexOf(0), to = 0; from >= 0; from = altitudeM.indexOf(0, to)) {
    for (to = from; to < altitudeM.length && !altitudeM[to]; ) to++;
    const before = altitudeM.subarray(0, from).findLast((metres) => !Number.isNaN(metres));
    if ([before, altitudeM[to]].some((metres = 0) => Math.abs(metres) > SMALLEST_DROP_M)) {
      altitudeM.fill(Number.NaN, from, to);
    }
  }
}

/** Smooths in place, the more the noisier the altitude is, and a clean one not at all. Returns whether it did. */
export function smoothAltitude(altitudeM: Float64Array, timeS: Float64Array): boolean {
  const roughM = roughness(altitudeM, timeS);
  if (roughM <= ROUGHEST_GROUND_M) return false;
  const reachS = Math.min(SMOOTHING.secondsPerMetre * roughM, SMOOTHING.longestS);
  altitudeM.set(movingMean(movingMean(altitudeM, timeS, reachS), timeS, reachS / 2));
  return true;
}

/** How far four in five samples lie, at most, from the line between those a little before and after it. A slope scores 0. */
function roughness(altitudeM: Float64Array, timeS: Float64Array): number {
  const bendsM: number[] = [];
  const stride = Math.ceil(timeS.length / PROBES);
  for (let row = 1; row < timeS.length; row += stride) {
    const nowS = timeS[row] ?? 0;
    const before = Math.min(row - 1, indexFrom(timeS, nowS - PROBE_REACH_S));
    const after = indexFrom(timeS, nowS + PROBE_REACH_S);
    const fromS = timeS[before] ?? 0;
    const toS = timeS[after] ?? Number.NaN;
    const fromM = altitudeM[before] ?? 0;
    const toM = altitudeM[after] ?? 0;
    const bendM = Math.abs((altitudeM[row] ?? 0) - fromM - ((toM - fromM) * (nowS - fromS)) / (toS - fromS));
    // Points far apart leave more room for the ground itself to bend.
    if (toS - fromS <= LONGEST_PROBE_S && bendM >= 0)
      bendsM.push(bendM * Math.min(1, (2 * PROBE_REACH_S) / (toS - fromS)));
  }
  return bendsM.length < 10 ? 0 : quantile(bendsM, 0.8);
}

function movingMean(values: Float64Array, timeS: Float64Array, reachS: number): Float64Array {
  let [from, to, sum, count] = [0, 0, 0, 0];
  const take = (row: number, sign: number): void => {
    if (Number.isNaN(values[row])) return;
    sum += sign * (values[row] ?? 0);
    count += sign;
  };
  return values.map((value, row) => {
    const nowS = timeS[row] ?? 0;
    while (to < timeS.length && (timeS[to] ?? 0) <= nowS + reachS) take(to++, 1);
    while ((timeS[from] ?? nowS) < nowS - reachS) take(from++, -1);
    return Number.isNaN(value) ? value : sum / count;
  });
}
