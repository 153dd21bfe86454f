import { z } from "zod";
import { MEASURES, type Measure, type Method, type Reading } from "../vocabulary/recovery.ts";
import type { Instant } from "../vocabulary/workout.ts";
import { dateAt } from "./local-times.ts";
import { DAY_MS, HOUR_MS, type Period } from "./time.ts";

export const calendarDate = z.iso.date();

/** A watch may go days without a sync, and a night be edited later, so each catch-up looks this much further back. */
export const LATE_NIGHTS_MS = 7 * DAY_MS;

type Values = Partial<Record<Measure, [value: number | null | undefined, method: Method]>>;

/** One reading for each measure that has a value. */
export function readingsOf(date: string, values: Values, version?: Pick<Reading, "rank" | "span">): Reading[] {
  return MEASURES.flatMap((measure) => {
    const [value, method] = values[measure] ?? [];
    return value && method ? { date, measure, value, method, rank: [], ...version } : [];
  });
}

/** Ranks a longer sleep higher, since a short one may be only the start of a night. All of `hours` or more rank alike. */
export function wholeness(lengthMs: number, hours: number): number {
  return Math.min(lengthMs, hours * HOUR_MS);
}

interface DatePage {
  first: string;
  last: string;
  /** The midnight, in UTC, of the next page's last date. */
  next: Instant | null;
}

/**
 * A period's dates in pages of `days`, from the newest back. The athlete may be travelling, so it ends on the latest
 * date that it is anywhere.
 */
export function datePage({ from, to }: Period, cursor: unknown, days: number): DatePage {
  const earliest = Date.parse(dateAt(from));
  const last = Date.parse(dateAt(typeof cursor === "number" ? cursor : to + 14 * HOUR_MS));
  const first = Math.min(Math.max(last - (days - 1) * DAY_MS, earliest), last);
  return { first: dateAt(first), last: dateAt(last), next: first > earliest ? first - DAY_MS : null };
}
