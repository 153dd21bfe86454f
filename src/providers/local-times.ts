import { z } from "zod";
import type { Instant } from "../vocabulary/workout.ts";
import type { Zone } from "./nights.ts";
import { DAY_MS } from "./time.ts";
import { instantMs } from "./wire.ts";

/** A date and time, read as UTC unless it names an offset. A space may stand for the `T`. */
export const dateTime = z
  .string()
  .regex(/^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?$/)
  .transform((value) => Date.parse(value.replace(" ", "T") + (/Z$|[+-]\d\d:\d\d$/.test(value) ? "" : "Z")))
  .pipe(instantMs);

/** For a provider that gives a start twice: in UTC, and as the athlete's clock showed it. */
export function offsetBetween(utc: Instant, local: Instant | null): number | null {
  return local !== null && Math.abs(local - utc) <= DAY_MS ? Math.round((local - utc) / 60_000) * 60 : null;
}

export function dateAt(instant: Instant, offsetS = 0): string {
  return new Date(instant + offsetS * 1000).toISOString().slice(0, 10);
}

export function dateIn(zone: Zone, instant: Instant): string {
  return dateAt(instant, zone.offsetS(instant));
}

/** The first and last dates that a period may touch in any time zone, for a list that goes by local dates. */
export function datesAround({ from, to }: { from: Instant; to: Instant }): [first: string, last: string] {
  return [dateAt(from - DAY_MS), dateAt(to + DAY_MS)];
}
