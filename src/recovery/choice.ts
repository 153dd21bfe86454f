import { z } from "zod";
import { addDays } from "../training/dates.ts";
import { LEAST_WEEK_NIGHTS, WEEK_DAYS } from "../training/recovery/normal.ts";
import { MEASURES, type Measure, type Method, type Quantity } from "../vocabulary/recovery.ts";

export const BY_HAND = "manual";

/** Any source that is not listed, which is an app's own. */
const APPS = "*";

/** A person's own word, then the makers of watches, then what passes on the figures of others. */
const ORDER = [BY_HAND, "garmin", "garmin-personal", "polar", "suunto", "coros", APPS, "intervals", "apple-health"];

export const SourceName = z.string().regex(/^[a-z][a-z0-9_-]{0,39}$/, "Must be the name of a source, such as polar");

export type ChosenSources = Partial<Record<Quantity, string>>;

/** What may share a baseline. */
export interface Baseline {
  source: string;
  measure: Measure;
  method: Method;
}

export interface Series extends Baseline {
  /** By date. */
  values: Map<string, number>;
}

/** For each quantity, its series in the order in which they count. */
export type Recovery = Record<Quantity, Series[]>;

type Sourced = Pick<Baseline, "source">;

export function bySource(chosen: string | undefined): (a: Sourced, b: Sourced) => number {
  const placeOf = ({ source }: Sourced): number =>
    source === chosen ? -1 : ORDER.indexOf(ORDER.includes(source) ? source : APPS);
  return (a, b) => placeOf(a) - placeOf(b) || a.source.localeCompare(b.source, "en");
}

export function byPrecedence(chosen: string | undefined): (a: Baseline, b: Baseline) => number {
  return (a, b) =>
    bySource(chosen)(a, b) ||
    MEASURES.indexOf(a.measure) - MEASURES.indexOf(b.measure) ||
    a.method.localeCompare(b.method, "en");
}

/** The series whose value is shown for a day: the first that has one. */
export function shownOn(series: Series[], date: string): Series | undefined {
  return series.find(({ values }) => values.has(date));
}

/**
 * The series that the week ending on this date is judged by, against its own past alone. It is the first with enough
 * nights in that week, so that neither a night without the watch nor a single entry by hand changes the baseline.
 */
export function countingOn(series: Series[], date: string): Series | undefined {
  if (series.length < 2) return series[0];
  const week = Array.from({ length: WEEK_DAYS }, (_, back) => addDays(date, -back));
  const having = (nights: number): Series | undefined =>
    series.find(({ values }) => week.filter((day) => values.has(day)).length >= nights);
  return having(LEAST_WEEK_NIGHTS) ?? having(1) ?? series[0];
}
