import { bisect, type Series } from "./series.ts";

/** The durations of every curve. Stored curves go by place in this list, so changing it needs a new reading version. */
export const LADDER_S = [
  1, 5, 10, 15, 30, 60, 120, 180, 300, 480, 600, 900, 1200, 1800, 2700, 3600, 5400, 7200, 10_800, 14_400, 18_000,
  21_600,
];

/** For each duration of the ladder, as far as the workout reaches, the highest mean that was held. 0 is none. */
export type Curve = number[];

/**
 * Windows slide over elapsed time, so a pause cannot join two efforts. A paused second is worth no watts and no
 * metres, whereas the heart beats on unseen: a heart-rate window with a real gap in it is dropped.
 */
export const CURVE_RULES = {
  power: { gaps: "countAsZero", shortestS: 1, parts: 10 },
  speed: { gaps: "countAsZero", shortestS: 5, parts: 1000 },
  heartRate: { gaps: "spoil", shortestS: 5, parts: 10 },
} as const;

/** A window with a few dropouts still counts. */
const LEAST_COVERAGE = 0.95;

const BLOCK = 32;

/** A series, made ready for many searches. */
interface Summed {
  seconds: Int32Array;
  /** `totals[i]` is the sum of the values before the `i`th. */
  totals: Float64Array;
  /** Each index whose second does not follow on from the one before, and then the length. */
  breaks: number[];
  /** The highest value of each block. */
  peaks: Float64Array;
  /** The most that a window's sum can gain by moving on one place. */
  spread: number;
}

export function curveOf(series: Series | null, kind: keyof typeof CURVE_RULES): Curve {
  if (!series?.values.length) return [];
  const { gaps, shortestS, parts } = CURVE_RULES[kind];
  const { seconds } = series;
  const summed = sumUp(series);
  const lengthS = (seconds.at(-1) ?? 0) - (seconds[0] ?? 0) + 1;
  const curve: Curve = [];
  for (const durationS of LADDER_S) {
    if (seconds.length < durationS * LEAST_COVERAGE || lengthS < durationS) break;
    const highest = durationS < shortestS ? 0 : highestMean(summed, durationS, gaps === "spoil");
    curve.push(Math.round(highest * parts) / parts);
  }
  return curve;
}

function sumUp({ seconds, values }: Series): Summed {
  const totals = new Float64Array(values.length + 1);
  const peaks = new Float64Array(Math.ceil(values.length / BLOCK) + 1);
  const spread = fillTotals(totals, peaks, values);
  const breaks: number[] = [];
  for (let from = 0; from < seconds.length; breaks.push(from)) {
    const skippedS = (seconds[from] ?? 0) - from;
    from = bisect(seconds.length, (i) => (seconds[i] ?? 0) - i > skippedS);
  }
  return { seconds, totals, breaks, peaks, spread };
}

/** Returns how far the highest value is above the lowest. */
function fillTotals(totals: Float64Array, peaks: Float64Array, values: Float64Array): number {
  let lowest = values[0] ?? 0;
  let highest = 0;
  for (let block = 0, i = 0, sum = 0; i < values.length; block++) {
    let peak = 0;
    for (const end = Math.min(values.length, i + BLOCK); i < end; i++) {
      const value = values[i] ?? 0;
      if (value < lowest) lowest = value;
      if (value > peak) peak = value;
      sum += value;
      totals[i + 1] = sum;
    }
    peaks[block] = peak;
    highest = Math.max(highest, peak);
  }
  return highest - lowest;
}

/** Among the windows that end on a sample. One that ends in a pause holds no more than the one before the pause. */
function highestMean(summed: Summed, durationS: number, spoil: boolean): number {
  const { seconds, breaks } = summed;
  const needed = spoil ? Math.ceil(durationS * LEAST_COVERAGE) : 0;
  const firstFull = (seconds[0] ?? 0) + durationS - 1;
  const earliest = bisect(seconds.length, (i) => (seconds[i] ?? 0) >= firstFull);
  let highest = 0;
  let first = 0;
  let breakAfterFirst = 0;
  let breakAfterLast = 0;
  for (let last = spoil ? earliest : Math.max(0, earliest - 1); last < seconds.length; ) {
    const startS = (seconds[last] ?? 0) - durationS + 1;
    while ((seconds[first] ?? 0) < startS) first++;
    while ((breaks[breakAfterFirst] ?? 0) <= first) breakAfterFirst++;
    while ((breaks[breakAfterLast] ?? 0) <= last) breakAfterLast++;
    // Until either end meets a gap, the window holds as many samples, and the seconds need no looking at.
    const clear = (breaks[breakAfterLast] ?? 0) - last;
    const inGapS = (seconds[first] ?? 0) - startS;
    const windows = inGapS > 0 ? 1 : Math.min(clear, (breaks[breakAfterFirst] ?? 0) - first);
    // While its start is in a gap it only gains samples, so go on to its fullest, or to the first that is full enough.
    if (inGapS > 0) last += Math.min(inGapS - 1, clear - 1, spoil ? Math.max(0, needed - (last - first + 1)) : clear);
    const count = last - first + 1;
    if (count >= needed) {
      const over = spoil ? count : durationS;
      highest = Math.max(highest, highestSum(summed, first, windows, count, highest * over) / over);
    }
    first += windows - 1;
    last += windows;
  }
  return highest;
}

/** Of `windows` sums of `count` values each, the first starting at `from`. It is `toBeat` if none is higher. */
function highestSum(summed: Summed, from: number, windows: number, count: number, toBeat: number): number {
  const to = from + windows;
  // A rough look first, so that the close one can pass over more.
  const rough = highestAmong(summed.totals, from, to, Math.max(BLOCK / 2, count >> 3), count, toBeat);
  return (count <= BLOCK ? highestShort : highestLong)(summed, from, to, count, rough);
}

function highestAmong(
  totals: Float64Array,
  from: number,
  to: number,
  stride: number,
  count: number,
  toBeat: number,
): number {
  let highest = toBeat;
  for (let first = from; first < to; first += stride) {
    const sum = (totals[first + count] ?? 0) - (totals[first] ?? 0);
    if (sum > highest) highest = sum;
  }
  return highest;
}

/** A short window lies within two blocks, and its mean cannot be above their peak. */
function highestShort({ totals, peaks }: Summed, from: number, to: number, count: number, toBeat: number): number {
  let highest = toBeat;
  for (let block = Math.floor(from / BLOCK); block * BLOCK < to; block++) {
    if ((peaks[block] ?? 0) * count <= highest && (peaks[block + 1] ?? 0) * count <= highest) continue;
    highest = highestAmong(totals, Math.max(from, block * BLOCK), Math.min(to, (block + 1) * BLOCK), 1, count, highest);
  }
  return highest;
}

/** A long window that is far behind the best needs many steps to catch up, and those are leapt over. */
function highestLong({ totals, spread }: Summed, from: number, to: number, count: number, toBeat: number): number {
  if (spread === 0) return toBeat;
  const stepsPerUnit = 1 / spread;
  let highest = toBeat;
  for (let first = from; first < to; first++) {
    const sum = (totals[first + count] ?? 0) - (totals[first] ?? 0);
    if (sum > highest) highest = sum;
    else if (highest - sum > 2 * spread) first += Math.min(to, (highest - sum) * stepsPerUnit) | 0;
  }
  return highest;
}
