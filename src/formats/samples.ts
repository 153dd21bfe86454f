import type { Channel, Instant } from "../vocabulary/workout.ts";
import type { Breathe } from "./breathe.ts";
import { LIMITS, limitCount } from "./limits.ts";
import { metresApart } from "./track/path.ts";

/** `addOnPowerW` comes from an app on the watch, such as Stryd's, and stands in where a leg has no power of its own. */
export type ColumnName = Channel | "addOnPowerW";

/** Columns of equal length, where NaN is a missing value. */
export interface Samples {
  time: Float64Array;
  columns: Map<ColumnName, Float64Array>;
}

/** A column that is still being written. `values` is replaced as the table grows. */
export interface Column {
  values: Float64Array;
}

const DAY_MS = 86_400_000;
const ROWS_PER_BREATH = 32_768;

/** Collects samples straight into typed arrays: there is never an object per sample. */
export class SampleTable {
  length = 0;
  private time: Float64Array;
  private readonly columns = new Map<ColumnName, Column>();

  constructor(expectedRows = 0) {
    this.time = new Float64Array(Math.min(expectedRows, LIMITS.samples));
  }

  column(name: ColumnName): Column {
    let column = this.columns.get(name);
    if (!column) {
      column = { values: blankColumn(this.time.length) };
      this.columns.set(name, column);
    }
    return column;
  }

  /** Returns the new row's index. */
  addRow(time: Instant): number {
    if (this.length === this.time.length) this.grow();
    this.time[this.length] = time;
    return this.length++;
  }

  samples(): Samples {
    const columns = new Map([...this.columns].map(([name, column]) => [name, column.values]));
    return sliceSamples({ time: this.time, columns }, 0, this.length);
  }

  private grow(): void {
    limitCount(this.length + 1, LIMITS.samples, "samples");
    const capacity = Math.min(Math.max(1024, 2 * this.length), LIMITS.samples);
    const grown = (values: Float64Array): Float64Array<ArrayBuffer> => {
      const larger = new Float64Array(capacity);
      larger.set(values);
      return larger.fill(Number.NaN, values.length);
    };
    this.time = grown(this.time);
    for (const column of this.columns.values()) column.values = grown(column.values);
  }
}

export function blankColumn(length: number): Float64Array {
  return new Float64Array(length).fill(Number.NaN);
}

/** The named column, which is added if the samples lack it. */
export function columnOf(samples: Samples, name: ColumnName): Float64Array {
  const values = samples.columns.get(name) ?? blankColumn(samples.time.length);
  samples.columns.set(name, values);
  return values;
}

/** A view, not a copy. */
export function sliceSamples(samples: Samples, from: number, to: number): Samples {
  if (from === 0 && to === samples.time.length) return samples;
  const columns = new Map([...samples.columns].map(([name, values]) => [name, values.subarray(from, to)]));
  return { time: samples.time.subarray(from, to), columns };
}

/** By the positions or else by the odometer, and NaN if the two rows have neither. */
export function metresMoved({ columns }: Samples, from: number, to: number): number {
  const [latitude, longitude, distanceM] = [
    columns.get("latitude"),
    columns.get("longitude"),
    columns.get("distanceM"),
  ];
  const apartM = latitude && longitude ? metresApart(latitude, longitude, from, to) : Number.NaN;
  return apartM >= 0 ? apartM : Math.abs((distanceM?.[to] ?? Number.NaN) - (distanceM?.[from] ?? Number.NaN));
}

/** The first index of a rising series whose value is at least `value`. */
export function indexFrom(rising: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = rising.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((rising[middle] ?? value) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Makes time rise strictly: drops samples with a stray time, sorts the rest, and merges those of one instant. */
export async function inOrder(samples: Samples, breathe: Breathe): Promise<Samples> {
  const { time } = samples;
  if (risesStrictly(time) && !isStray(time, 0) && !isStray(time, time.length - 1)) return samples;

  const instants = distinctInstants(time);
  const targets = new Int32Array(time.length);
  for (let from = 0; from < time.length; from += ROWS_PER_BREATH) {
    await breathe();
    findTargets(time, instants, targets, from);
  }
  const columns: Samples["columns"] = new Map();
  for (const [name, values] of samples.columns) {
    columns.set(name, scatter(values, targets, instants.length));
    await breathe();
  }
  return { time: instants, columns };
}

function risesStrictly(time: Float64Array): boolean {
  let previous = Number.NEGATIVE_INFINITY;
  for (let row = 0; row < time.length; row++) {
    const instant = time[row] ?? Number.NaN;
    if (!(instant > previous)) return false;
    previous = instant;
  }
  return true;
}

/** No time at all, or one that is days away from two neighbours that agree with each other. */
function isStray(time: Float64Array, row: number): boolean {
  const instant = time[row] ?? 0;
  const one = time[row === 0 ? 2 : row - 1] ?? instant;
  const other = time[row === time.length - 1 ? row - 2 : row + 1] ?? instant;
  return Number.isNaN(instant) || (Math.abs(instant - one) > DAY_MS && Math.abs(one - other) < DAY_MS / 24);
}

function distinctInstants(time: Float64Array): Float64Array {
  const instants = new Float64Array(time.length);
  let count = 0;
  for (let row = 0; row < time.length; row++) {
    const instant = time[row] ?? 0;
    if ((count === 0 || instant !== instants[count - 1]) && !isStray(time, row)) instants[count++] = instant;
  }
  const kept = instants.subarray(0, count);
  // Repeats are common and need no sort. A clock that steps back is rare.
  return risesStrictly(kept) ? kept : kept.sort().filter((instant, index) => instant !== kept[index - 1]);
}

/** Notes where in `instants` each row belongs, or -1. That is nearly always with or just after the previous row. */
function findTargets(time: Float64Array, instants: Float64Array, targets: Int32Array, from: number): void {
  const holds = (index: number, instant: number): boolean => index < instants.length && instants[index] === instant;
  let target = 0;
  for (let row = from; row < Math.min(from + ROWS_PER_BREATH, time.length); row++) {
    const instant = time[row] ?? Number.NaN;
    if (!holds(target, instant)) target = holds(target + 1, instant) ? target + 1 : indexFrom(instants, instant);
    targets[row] = holds(target, instant) ? target : -1;
  }
}

function scatter(values: Float64Array, targets: Int32Array, length: number): Float64Array {
  const merged = blankColumn(length);
  for (let row = 0; row < values.length; row++) {
    const value = values[row] ?? Number.NaN;
    const target = targets[row] ?? -1;
    if (target >= 0 && !Number.isNaN(value)) merged[target] = value;
  }
  return merged;
}
