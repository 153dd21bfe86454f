import { CHANNELS, type Channel, type Streams } from "../../vocabulary/workout.ts";
import type { Breathe } from "../breathe.ts";
import type { DraftLeg } from "../draft.ts";
import { indexFrom, sliceSamples } from "../samples.ts";
import { distanceBySpeed, endOf, LONGEST_HOLD_S, odometerSticks, rebaseOdometer, TOP_SPEED_MPS } from "./distance.ts";
import { OVERRUN_S, type Timing } from "./timing.ts";

/** A value outside its range is a sensor's way of saying nothing, or a fault. */
export const RANGES: Record<Exclude<Channel, "latitude" | "longitude">, readonly [low: number, high: number]> = {
  heartRate: [20, 254],
  powerW: [0, 4000],
  speedMps: [0, TOP_SPEED_MPS],
  distanceM: [0, 40_000_000],
  altitudeM: [-499, 12_000],
  cadence: [0, 300],
  temperatureC: [-70, 70],
};

const SHORTEST_COUNT_M = 50;

/** The odometer's last reading, which the next leg may carry on from. */
export interface Odometer {
  readingM: number;
}

/** Cleans the draft's times and columns in place and hands them over. */
export async function takeStreams(
  leg: DraftLeg,
  timing: Timing,
  odometer: Odometer,
  breathe: Breathe,
): Promise<Streams> {
  const { startTime, elapsedS } = timing;
  const { time, columns } = sliceSamples(
    leg.samples,
    indexFrom(leg.samples.time, startTime),
    indexFrom(leg.samples.time, startTime + (elapsedS + OVERRUN_S) * 1000),
  );
  const streams: Streams = { timeS: toSecondsSince(startTime, time) };
  for (const channel of CHANNELS) {
    if (channel === "latitude" || channel === "longitude") continue;
    const candidates = [columns.get(channel), channel === "powerW" ? columns.get("addOnPowerW") : undefined];
    const values = candidates.find((column) => column && keepWithin(column, ...RANGES[channel]));
    if (values) streams[channel] = values;
    await breathe();
  }

  const latitude = columns.get("latitude");
  const longitude = columns.get("longitude");
  if (latitude && longitude && keepWholePositions(latitude, longitude)) Object.assign(streams, { latitude, longitude });
  if (streams.distanceM) {
    odometer.readingM = rebaseOdometer(streams.distanceM, streams.timeS, odometer.readingM);
  }
  return streams;
}

/**
 * Takes away an odometer that sticks, so that the distance is measured along the positions or else from the speed.
 * Returns the stated distance, unless that is only what the stuck odometer reached.
 */
export function dropStuckOdometer(streams: Streams, statedM: number | undefined): number | undefined {
  const { timeS, distanceM, speedMps, latitude } = streams;
  if (!distanceM) return statedM;
  const reachedM = endOf(distanceM);
  const farShort = statedM !== undefined && reachedM < statedM / 2;
  if (odometerSticks(streams) || (latitude && farShort && reachedM < SHORTEST_COUNT_M)) delete streams.distanceM;
  else if (farShort && speedMps && !latitude) streams.distanceM = distanceBySpeed(speedMps, timeS);
  else return statedM;
  return statedM !== undefined && statedM > 1.05 * reachedM ? statedM : undefined;
}

/** Some exporters write km/h where the format says m/s, which shows as 3.6 times the distance really covered. */
export function mendKilometresPerHour({ speedMps, distanceM, timeS }: Streams): void {
  if (!speedMps || !distanceM) return;
  const coveredM = endOf(distanceM);
  const claimedM = (stride: number): number => {
    let metres = 0;
    for (let row = 1; row < timeS.length; row += stride) {
      metres += stride * (speedMps[row] || 0) * Math.min((timeS[row] ?? 0) - (timeS[row - 1] ?? 0), LONGEST_HOLD_S);
    }
    return metres;
  };
  // A few hundred samples clear nearly every file.
  if (coveredM <= 200 || claimedM(Math.ceil(timeS.length / 256)) < 2 * coveredM) return;
  const ratio = claimedM(1) / coveredM;
  if (ratio > 3 && ratio < 4.5) speedMps.set(speedMps.map((kmh) => kmh / 3.6));
}

function toSecondsSince(start: number, time: Float64Array): Float64Array {
  for (let row = 0; row < time.length; row++) time[row] = ((time[row] ?? start) - start) / 1000;
  return time;
}

/** Blanks what is out of range. Returns false if only zeros are left: that is how devices record an absent sensor. */
function keepWithin(values: Float64Array, low: number, high: number): boolean {
  for (let row = soundRows(values, low, high); row < values.length; row++) {
    if (isOutside(values[row], low, high)) values[row] = Number.NaN;
  }
  for (let row = 0; row < values.length; row++) if (Math.abs(values[row] ?? 0) > 0) return true;
  return false;
}

/** How many rows can be passed over, which is usually all. Four at a time, as V8 checks the array anew each turn. */
function soundRows(values: Float64Array, low: number, high: number): number {
  let row = 0;
  for (; row + 4 <= values.length; row += 4) {
    if (isOutside(values[row], low, high) || isOutside(values[row + 1], low, high)) break;
    if (isOutside(values[row + 2], low, high) || isOutside(values[row + 3], low, high)) break;
  }
  return row;
}

function isOutside(value: number | undefined, low: number, high: number): boolean {
  return value !== undefined && (value < low || value > high);
}

/** Blanks half or impossible positions, and the 0°, 0° of a receiver with no fix. Returns whether any is left. */
function keepWholePositions(latitude: Float64Array, longitude: Float64Array): boolean {
  let recorded = false;
  for (let row = 0; row < latitude.length; row++) {
    const lat = Math.abs(latitude[row] ?? 0);
    const lon = Math.abs(longitude[row] ?? 0);
    if (lat + lon > 0 && lat <= 90 && lon <= 180) recorded = true;
    else latitude[row] = longitude[row] = Number.NaN;
  }
  return recorded;
}
