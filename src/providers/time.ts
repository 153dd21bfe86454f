import type { Instant } from "../vocabulary/workout.ts";

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** When a window that follows the clock ends: on the minute, on the hour, at midnight UTC. */
export function endOf(lengthMs: number, now: number): number {
  return (Math.floor(now / lengthMs) + 1) * lengthMs;
}

/** From inclusive, to exclusive. */
export interface Period {
  from: Instant;
  to: Instant;
}
