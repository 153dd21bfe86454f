import type { Span, Streams, Totals } from "../../vocabulary/workout.ts";
import type { Stated } from "../draft.ts";
import { indexFrom } from "../samples.ts";
import { LONGEST_HOLD_S, TOP_SPEED_MPS } from "./distance.ts";
import { RANGES } from "./streams.ts";

/** A rise counts as climbing once it is larger than the noise of an altimeter. */
const CLIMB_THRESHOLD_M = 3;
const ALTITUDE_SMOOTHING_S = 10;

export type Measures = Omit<Totals, "startTime" | "elapsedS" | "activeS">;

/** The stretch of a leg to measure: all of it, or a lap. */
export interface Stretch {
  streams: Streams;
  /** In seconds from the leg's start. */
  spansS: Span[];
  elapsedS: number;
  /** False where altitude is only the drift of a barometer, as indoors or in water. */
  climbs: boolean;
}

type Rows = [from: number, to: number][];

/** The stated figures where they are possible, and the samples' where they are missing or not. */
export function settleMeasures(stated: Stated, { streams, spansS, elapsedS, climbs }: Stretch): Measures {
  const { timeS, heartRate, powerW, altitudeM, cadence } = streams;
  // Once compiled, `map` gives another kind of array, and V8 would compile all that reads it again.
  const rows: Rows = [];
  for (const span of spansS) rows.push([indexFrom(timeS, span[0]), indexFrom(timeS, span[1] + 0.0005)]);
  const avgHr = within(stated.avgHr, ...RANGES.heartRate) ?? mean(heartRate, timeS, rows);
  const statedAscentM = within(stated.ascentM, 0, 100 + 10 * elapsedS);
  const statedDescentM = within(stated.descentM, 0, 100 + 30 * elapsedS);
  const relief =
    climbs && (statedAscentM === null || statedDescentM === null) ? reliefOf(altitudeM, timeS, rows) : null;
  return {
    distanceM: settleDistance(stated.distanceM, covered(streams, rows), elapsedS),
    ascentM: statedAscentM ?? relief?.ascentM ?? null,
    descentM: statedDescentM ?? relief?.descentM ?? null,
    avgCadence: within(stated.avgCadence, 1, RANGES.cadence[1]) ?? mean(cadence, timeS, rows, 1),
    calories: within(stated.calories, 1, 100 + elapsedS),
    avgHr,
    maxHr: within(stated.maxHr, avgHr ?? RANGES.heartRate[0], RANGES.heartRate[1]) ?? highest(heartRate, rows),
    avgPowerW: within(stated.avgPowerW, 1, RANGES.powerW[1]) ?? mean(powerW, timeS, rows),
  };
}

export function within(value: number | undefined, low: number, high: number): number | null {
  return value !== undefined && value >= low && value <= high ? value : null;
}

/** A device's distance is usually the better one, so it yields only if it is under half of what the samples cover. */
function settleDistance(statedM: number | undefined, coveredM: number | null, elapsedS: number): number | null {
  const least = coveredM !== null && coveredM > 200 ? coveredM / 2 : 0.01;
  return within(statedM, least, 500 + TOP_SPEED_MPS * elapsedS) ?? coveredM;
}

function covered({ timeS, distanceM, speedMps }: Streams, rows: Rows): number | null {
  const from = rows[0]?.[0] ?? 0;
  const to = rows.at(-1)?.[1] ?? 0;
  let metres = 0;
  if (distanceM) {
    let first = from;
    let last = to - 1;
    while (first < last && Number.isNaN(distanceM[first])) first++;
    while (first < last && Number.isNaN(distanceM[last])) last--;
    if (first <= last) metres = (distanceM[last] ?? 0) - (from === 0 ? 0 : (distanceM[first] ?? 0));
  } else if (speedMps) {
    metres = integrate(speedMps, timeS, rows).sum;
  }
  return metres > 0 ? Math.round(metres * 100) / 100 : null;
}

/** Weighted by time, since smart recording samples most where most changes. Values under `least` are left out. */
function mean(values: Float64Array | undefined, timeS: Float64Array, rows: Rows, least = 0): number | null {
  if (!values) return null;
  const { sum, seconds } = integrate(values, timeS, rows, least);
  return seconds > 0 ? Math.round(sum / seconds) : null;
}

function integrate(values: Float64Array, timeS: Float64Array, rows: Rows, least = 0): { sum: number; seconds: number } {
  let sum = 0;
  let seconds = 0;
  for (const [from, to] of rows) {
    for (let row = from; row + 1 < to; row++) {
      const value = values[row] ?? Number.NaN;
      if (!(value >= least)) continue;
      const heldS = Math.min((timeS[row + 1] ?? 0) - (timeS[row] ?? 0), LONGEST_HOLD_S);
      sum += value * heldS;
      seconds += heldS;
    }
  }
  return { sum, seconds };
}

function highest(values: Float64Array | undefined, rows: Rows): number | null {
  if (!values) return null;
  let top = 0;
  for (const [from, to] of rows) {
    for (let row = from; row < to; row++) {
      const value = values[row] ?? 0;
      if (value > top) top = value;
    }
  }
  return top || null;
}

function reliefOf(
  altitudeM: Float64Array | undefined,
  timeS: Float64Array,
  rows: Rows,
): { ascentM: number; descentM: number } | null {
  if (!altitudeM) return null;
  let climbed = 0;
  let descended = 0;
  for (const [from, to] of rows) {
    let smooth = Number.NaN;
    let level = Number.NaN;
    let rising = false;
    let previousS = 0;
    for (let row = from; row < to; row++) {
      const altitude = altitudeM[row] ?? Number.NaN;
      if (Number.isNaN(altitude)) continue;
      const nowS = timeS[row] ?? 0;
      if (Number.isNaN(smooth)) smooth = level = altitude;
      smooth += (altitude - smooth) * Math.min(1, (nowS - previousS) / ALTITUDE_SMOOTHING_S);
      previousS = nowS;
      // `level` follows the current trend, which turns only on a change larger than the noise.
      if (rising ? smooth < level - CLIMB_THRESHOLD_M : smooth > level + CLIMB_THRESHOLD_M) rising = !rising;
      if (rising && smooth > level) climbed += smooth - level;
      if (!rising && smooth < level) descended += level - smooth;
      level = rising ? Math.max(level, smooth) : Math.min(level, smooth);
    }
  }
  return { ascentM: Math.round(climbed), descentM: Math.round(descended) };
}
