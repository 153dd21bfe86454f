import { Temporal } from "temporal-polyfill";
import { z } from "zod";
import { DAY, SECOND } from "../platform/clock.ts";
import { asIssue } from "../platform/refusal.ts";
import { addDays, type DateRange, dateOf } from "../training/dates.ts";
import { athleteRefusal } from "./refusals.ts";

const EARLIEST_DATE = "1950-01-01";
const LATEST_DATE = "2199-12-31";

export const LocalDate = z.iso
  .date()
  .refine(
    (date) => date >= EARLIEST_DATE && date <= LATEST_DATE,
    asIssue(athleteRefusal("dateOutOfRange", { from: EARLIEST_DATE, to: LATEST_DATE })),
  );

/** A name only: a bare offset such as `+01:00` knows nothing of daylight saving. */
export function isTimeZone(name: string): boolean {
  try {
    new Intl.DateTimeFormat("en", { timeZone: name });
    return /^[a-z]/i.test(name);
  } catch {
    return false;
  }
}

export function zoneOffsetS(timeZone: string, instant: number): number {
  const time = Temporal.Instant.fromEpochMilliseconds(Math.round(instant)).toZonedDateTimeISO(timeZone);
  return time.offsetNanoseconds / 1e9;
}

export function dateAtOffset(instant: number, utcOffsetS: number): string {
  return dateOf(Math.floor((instant + utcOffsetS * SECOND) / DAY));
}

export function dateInZone(instant: number, timeZone: string): string {
  return dateAtOffset(instant, zoneOffsetS(timeZone, instant));
}

/** Refuses a date that is most likely a slip in the year. */
export function checkDate(
  field: string,
  date: string,
  limits: { now: number; timeZone: string; mostDaysAhead: number; mostDaysBack?: number },
): void {
  const today = dateInZone(limits.now, limits.timeZone);
  const from = limits.mostDaysBack ? addDays(today, -limits.mostDaysBack) : EARLIEST_DATE;
  const to = addDays(today, limits.mostDaysAhead);
  if (date < from || date > to) throw athleteRefusal("dateOutOfRange", { field, from, to });
}

const USUAL_DAYS = 90;

/** Fills in the ends of a request for an item a day. */
export function daysAsked(asked: { from?: string | undefined; to?: string | undefined }, today: string): DateRange {
  const to = asked.to ?? (asked.from && asked.from > today ? addDays(asked.from, USUAL_DAYS - 1) : today);
  return { from: asked.from ?? addDays(to, 1 - USUAL_DAYS), to };
}
