import type { Span } from "../../vocabulary/workout.ts";
import { blankColumn } from "../samples.ts";

const EARTH_RADIUS_M = 6_371_008.8;
const RADIANS = Math.PI / 180;
export const TOP_SPEED_MPS = 100;
/** A watch may hold its distance back and catch up at once, as when a swimmer's arm regains GPS. */
const CATCH_UP_M = 500;
/** A reading that falls and is back within this many samples was a stutter, not a restart. */
const RECOVERY_ROWS = 6;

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
 * Great-circle distance along a track. What was covered between two runs of the `timer` does not count. A break in
 * `spans` alone may be a lost signal, so its distance counts unless it is long, as after a lift or a stale first fix.
 */
export function distanceAlong(
  latitude: Float64Array,
  longitude: Float64Array,
  time: Float64Array,
  { timer, spans }: { timer: Span[]; spans: Span[] },
): Float64Array {
  const distanceM = blankColumn(time.length);
  let total = 0;
  const [timerRan, wasActive] = [unbrokenIn(timer), unbrokenIn(spans)];
  let fromLat = Number.NaN;
  let fromLon = Number.NaN;
  let fromTime = Number.NaN;
  for (let row = 0; row < time.length; row++) {
    const lat = (latitude[row] ?? Number.NaN) * RADIANS;
    const lon = (longitude[row] ?? Number.NaN) * RADIANS;
    const now = time[row] ?? 0;
    if (Number.isNaN(lat)) continue;
    if (timerRan(fromTime, now)) {
      const chord =
        Math.sin((lat - fromLat) / 2) ** 2 + Math.cos(lat) * Math.cos(fromLat) * Math.sin((lon - fromLon) / 2) ** 2;
      const step = 2 * EARTH_RADIUS_M * Math.asin(Math.sqrt(chord));
      if (isReachable(step, wasActive(fromTime, now) ? (now - fromTime) / 1000 : 0)) total += step;
    }
    distanceM[row] = total;
    fromLat = lat;
    fromLon = lon;
    fromTime = now;
  }
  return distanceM;
}

/** Tells whether no span begins between two instants, which must rise from call to call. */
function unbrokenIn(spans: Span[]): (from: number, to: number) => boolean {
  let span = 0;
  return (from, to) => {
    while (to > (spans[span]?.[1] ?? to)) span++;
    return from >= (spans[span]?.[0] ?? 0);
  };
}
