import type { Streams } from "../../vocabulary/workout.ts";
import { metresApart } from "../track/path.ts";

export const TOP_SPEED_MPS = 100;
/** A watch may hold its distance back and catch up at once, as when a swimmer's arm regains GPS. */
const CATCH_UP_M = 500;
/** A reading that falls and is back within this many samples was a stutter, not a restart. */
const RECOVERY_ROWS = 6;
const PROBES = 32;
/** A sample stands for the time until the next one, but not for a whole dropout. */
export const LONGEST_HOLD_S = 30;

function isReachable(metres: number, seconds: number): boolean {
  return metres <= CATCH_UP_M + TOP_SPEED_MPS * seconds;
}

/**
 * Turns a device's odometer, in place, into distance from the leg's start that never falls. The odometer may carry
 * on from `previousM`, where the last leg left it, restart with each lap, stutter, or jump.
 * Returns its last reading.
 */
export function rebaseOdometer(distanceM: Float64Array, timeS: Float64Array, previousM: number): number {
  // V8 cannot tell that a parameter is a number, and would allocate each new reading.
  let reading = Number(previousM);
  let readAtS = 0;
  let zero = reading;
  let total = 0;
  for (let row = 0; row < distanceM.length; row++) {
    const value = distanceM[row] ?? Number.NaN;
    if (Number.isNaN(value)) continue;
    const nowS = timeS[row] ?? 0;
    if (value > reading) {
      if (!isReachable(value - reading, nowS - readAtS)) zero += value - reading;
      reading = value;
      readAtS = nowS;
    } else if (
      value > 0 &&
      (value < reading / 2 || reading - value > CATCH_UP_M) &&
      !recovers(distanceM, row, reading)
    ) {
      const restarted = value < reading / 2 && isReachable(value, nowS - readAtS);
      zero -= restarted ? reading : reading - value;
      reading = value;
      readAtS = nowS;
    }
    total = Math.max(total, reading - zero);
    distanceM[row] = total;
  }
  return reading;
}

function recovers(distanceM: Float64Array, row: number, reading: number): boolean {
  return distanceM.subarray(row + 1, row + RECOVERY_ROWS).some((next) => next > reading);
}

/**
 * Whether the odometer stood, or counted only a sliver, while the positions moved on: a dead wheel sensor, or an app
 * that writes each point's own step where others write the running total. A few probes tell, at next to no cost.
 */
export function odometerSticks({ timeS, distanceM, latitude, longitude }: Streams): boolean {
  if (!distanceM || !latitude || !longitude) return false;
  const stride = Math.ceil(timeS.length / PROBES);
  let [crossedM, missedM, missed] = [0, 0, 0];
  for (let to = stride; to < timeS.length; to += stride) {
    const apartM = metresApart(latitude, longitude, to - stride, to) || 0;
    crossedM += apartM;
    const seconds = (timeS[to] ?? 0) - (timeS[to - stride] ?? 0);
    const countedM = (distanceM[to] ?? 0) - (distanceM[to - stride] ?? 0);
    if (countedM < apartM / 4 && apartM > seconds / 2 && apartM < TOP_SPEED_MPS * seconds) {
      missedM += apartM;
      missed++;
    }
  }
  // A few probes may fall across a pause or a stray fix. An odometer that caught up later has lost nothing.
  return missed >= PROBES / 8 && missedM > 200 && endOf(distanceM) < crossedM - missedM / 2;
}

export function endOf(distanceM: Float64Array): number {
  for (let row = distanceM.length - 1; row >= 0; row--) if (!Number.isNaN(distanceM[row])) return distanceM[row] ?? 0;
  return 0;
}

export function distanceBySpeed(speedMps: Float64Array, timeS: Float64Array): Float64Array {
  let total = 0;
  return timeS.map((nowS, row) => {
    total += (speedMps[row - 1] || 0) * Math.min(nowS - (timeS[row - 1] ?? 0), LONGEST_HOLD_S);
    return total;
  });
}
