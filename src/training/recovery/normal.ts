import { dayNumber } from "../dates.ts";
import { sumOf } from "../fitness.ts";

/** One night's value, on the date of waking. */
export interface Night {
  date: string;
  value: number;
}

export const WEEK_DAYS = 7;
const BASELINE_DAYS = 28;
/** How many days before a date its week and baseline reach. */
export const LOOKBACK_DAYS = WEEK_DAYS + BASELINE_DAYS - 1;
export const LEAST_WEEK_NIGHTS = 3;
const LEAST_BASELINE_NIGHTS = 14;
/** In standard deviations of the baseline. The week leaves the narrower band too often for that to be news. */
const NORMAL_SD = 0.5;
const WIDER_SD = 1;

interface Scale {
  to(value: number): number;
  from(scaled: number): number;
  /** Devices report whole numbers, so a baseline that hardly varies says nothing of changes smaller than this. */
  leastSd: number;
  /** The wider band is at least this far from the baseline's mean. */
  leastChange: number;
}

const SCALES = {
  /** RMSSD or SDNN, in ms. Both are skewed, so they are compared as logarithms. */
  hrv: { to: Math.log, from: Math.exp, leastSd: 0.02, leastChange: 0 },
  /** Some devices smooth it over days, so that it drifts past one standard deviation on a fifth of them. */
  restingHr: { to: (bpm) => bpm, from: (bpm) => bpm, leastSd: 1, leastChange: 5 },
} satisfies Record<string, Scale>;

export type Signal = keyof typeof SCALES;

/** A week against the athlete's own normal. Values are in the signal's own unit. */
export interface Standing {
  /** The mean of the 7 days that end on the date. Null with under 3 nights. */
  week: number | null;
  /** The normal range, from the 28 days before that week. Null with under 14 nights. */
  low: number | null;
  high: number | null;
  state: "below" | "within" | "above" | "unknown";
  /** How far the week is from the baseline's mean, in its standard deviations. */
  deviations: number | null;
  /** Beyond the wider band, and not by the doing of one or two nights. */
  lasting: "drop" | "rise" | null;
  weekNights: number;
  baselineNights: number;
}

/**
 * Gives the standing on any date. `nights` must all be of one source, statistic and way of measuring, and reach
 * `LOOKBACK_DAYS` before the first date asked about. Gaps are never filled, and a zero is a gap.
 */
export function standingsOf(signal: Signal, nights: Iterable<Night>): (date: string) => Standing {
  const scale: Scale = SCALES[signal];
  const byDay = new Map<number, number>();
  for (const { date, value } of nights) if (value > 0) byDay.set(dayNumber(date), scale.to(value));

  function ending(last: number, days: number): number[] {
    const values: number[] = [];
    for (let day = last - days + 1; day <= last; day++) {
      const value = byDay.get(day);
      if (value !== undefined) values.push(value);
    }
    return values;
  }

  return (date) => {
    const day = dayNumber(date);
    return standingOf(scale, ending(day, WEEK_DAYS), ending(day - WEEK_DAYS, BASELINE_DAYS));
  };
}

function standingOf(scale: Scale, week: number[], baseline: number[]): Standing {
  const hasWeek = week.length >= LEAST_WEEK_NIGHTS;
  const unknown: Standing = {
    week: hasWeek ? scale.from(meanOf(week)) : null,
    low: null,
    high: null,
    state: "unknown",
    deviations: null,
    lasting: null,
    weekNights: week.length,
    baselineNights: baseline.length,
  };
  if (baseline.length < LEAST_BASELINE_NIGHTS) return unknown;

  const mean = meanOf(baseline);
  const variance = sumOf(baseline.map((value) => (value - mean) ** 2)) / (baseline.length - 1);
  const sd = Math.max(Math.sqrt(variance), scale.leastSd);
  const ranged = { ...unknown, low: scale.from(mean - NORMAL_SD * sd), high: scale.from(mean + NORMAL_SD * sd) };
  if (!hasWeek) return ranged;

  const offsets = week.map((value) => (value - mean) / sd);
  const deviations = meanOf(offsets);
  const side = Math.sign(deviations);
  if (Math.abs(deviations) <= NORMAL_SD) return { ...ranged, state: "within", deviations };
  const lasts = isLasting(
    offsets.map((offset) => side * offset),
    Math.max(WIDER_SD, scale.leastChange / sd),
  );
  return side < 0
    ? { ...ranged, state: "below", deviations, lasting: lasts ? "drop" : null }
    : { ...ranged, state: "above", deviations, lasting: lasts ? "rise" : null };
}

/** One bad night can carry a week's mean anywhere, so the mean must be beyond the band without its furthest night. */
function isLasting(offsets: number[], band: number): boolean {
  const withoutFurthest = (sumOf(offsets) - Math.max(...offsets)) / (offsets.length - 1);
  return withoutFurthest > band && offsets.filter((offset) => offset > NORMAL_SD).length >= LEAST_WEEK_NIGHTS;
}

function meanOf(values: number[]): number {
  return sumOf(values) / values.length;
}
