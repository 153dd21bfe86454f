const DAY_MS = 86_400_000;
const DAYS_IN_400_YEARS = 146_097;
/** From 1 March of the year 0 to 1 January 1970. */
const EPOCH_DAYS = 719_468;

/** Both ends included, as `YYYY-MM-DD`. Where an end may be open, it is null or left out. */
export interface DateRange<End = string> {
  from: End;
  to: End;
}

/** Days since 1970-01-01. A local date has no zone, so daylight saving cannot stretch one. */
export function dayNumber(date: string): number {
  return Date.UTC(Number(date.slice(0, 4)), Number(date.slice(5, 7)) - 1, Number(date.slice(8, 10))) / DAY_MS;
}

/** The inverse of `dayNumber`. It counts years from March, which puts the leap day last, and allocates no `Date`. */
export function dateOf(day: number): string {
  const era = Math.floor((day + EPOCH_DAYS) / DAYS_IN_400_YEARS);
  const ofEra = day + EPOCH_DAYS - era * DAYS_IN_400_YEARS;
  const leapDays = Math.floor(ofEra / 1460) - Math.floor(ofEra / 36_524) + Math.floor(ofEra / 146_096);
  const years = Math.floor((ofEra - leapDays) / 365);
  const ofYear = ofEra - (365 * years + Math.floor(years / 4) - Math.floor(years / 100));
  const sinceMarch = Math.floor((5 * ofYear + 2) / 153);
  const ofMonth = ofYear - Math.floor((153 * sinceMarch + 2) / 5) + 1;
  const month = ((sinceMarch + 2) % 12) + 1;
  const year = era * 400 + years + (month <= 2 ? 1 : 0);
  return `${year}-${month < 10 ? "0" : ""}${month}-${ofMonth < 10 ? "0" : ""}${ofMonth}`;
}

export function addDays(date: string, days: number): string {
  return dateOf(dayNumber(date) + days);
}

/** 0 for the same date, and negative if `to` is the earlier. */
export function daysBetween(from: string, to: string): number {
  return dayNumber(to) - dayNumber(from);
}

export const PERIODS = ["week", "month", "year"] as const;
export type Period = (typeof PERIODS)[number];

/** A week starts on its Monday. */
export function startOfPeriod(date: string, period: Period): string {
  if (period !== "week") return period === "month" ? `${date.slice(0, 7)}-01` : `${date.slice(0, 4)}-01-01`;
  // Day 4 was a Monday.
  return dateOf(Math.floor((dayNumber(date) - 4) / 7) * 7 + 4);
}
