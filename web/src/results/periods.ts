import { addDays, daysBetween, mondayOf } from "../format/days.ts";

export const UNITS = ["week", "month", "year"] as const;
export type Unit = (typeof UNITS)[number];

export function startOf(unit: Unit, date: string): string {
  if (unit === "week") return mondayOf(date);
  return unit === "month" ? `${date.slice(0, 7)}-01` : `${date.slice(0, 4)}-01-01`;
}

/** The first day of the period that is `count` after the one which starts on `start`. */
export function shifted(unit: Unit, start: string, count: number): string {
  if (unit === "week") return addDays(start, 7 * count);
  const date = new Date(start);
  date.setUTCMonth(date.getUTCMonth() + count * (unit === "month" ? 1 : 12));
  return date.toISOString().slice(0, 10);
}

/** For weeks it is 52 of them, so that a Monday stays a Monday. */
export function yearBefore(date: string, unit: Unit = "year"): string {
  if (unit === "week") return addDays(date, -364);
  return `${Number(date.slice(0, 4)) - 1}${date.slice(4).replace("-02-29", "-02-28")}`;
}

export interface Dates {
  from?: string | undefined;
  to?: string | undefined;
}

export const SPANS = ["weeks", "months", "year", "thisYear", "lastYear", "ever", "custom"] as const;
export const RIVALS = ["before", "yearBefore", "ever", "custom", "nothing"] as const;

export function datesOfSpan(span: (typeof SPANS)[number], today: string, custom: Dates): Dates {
  const newYear = startOf("year", today);
  const last = (days: number): Dates => ({ from: addDays(today, 1 - days), to: today });
  return {
    weeks: last(42),
    months: last(91),
    year: last(365),
    thisYear: { from: newYear, to: today },
    lastYear: { from: yearBefore(newYear), to: addDays(newYear, -1) },
    ever: {},
    custom,
  }[span];
}

/** Null if there is nothing to compare with. Nothing comes before a period that has no start. */
export function datesOfRival(rival: (typeof RIVALS)[number], own: Dates, today: string, custom: Dates): Dates | null {
  const { from, to = today } = own;
  if (rival === "ever" || rival === "custom") return rival === "ever" ? {} : custom;
  if (rival === "nothing" || !from) return null;
  if (rival === "yearBefore") return { from: yearBefore(from), to: yearBefore(to) };
  return { from: addDays(from, -1 - daysBetween(from, to)), to: addDays(from, -1) };
}
