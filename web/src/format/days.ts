/** Calendar days as `2026-11-15`. They belong to no time zone, so all arithmetic on them is in UTC. */

const DAY_MS = 86_400_000;

/** For what comes from the address bar. */
export function isDate(text: unknown): text is string {
  return typeof text === "string" && /^[12]\d{3}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text);
}

export function addDays(date: string, days: number): string {
  return new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);
}

export function daysBetween(from: string, to: string): number {
  return Math.round((Date.parse(to) - Date.parse(from)) / DAY_MS);
}

export function mondayOf(date: string): string {
  return addDays(date, -((new Date(date).getUTCDay() + 6) % 7));
}

export function daysFrom(first: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => addDays(first, index));
}

/** In the browser's own zone unless one is given. */
export function today(timeZone?: string): string {
  return new Date().toLocaleDateString("sv", { timeZone });
}
