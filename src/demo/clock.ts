import { type Clock, systemClock } from "../platform/clock.ts";

/** Runs at the real pace, but starts in the past, so that the club's last days can happen when they should have. */
export interface LateClock extends Clock {
  /** Never backwards, and never beyond the present. */
  skipTo(instant: number): void;
}

export function lateClock(behindMs: number): LateClock {
  let lag = behindMs;
  return {
    now: () => systemClock.now() - lag,
    sleep: systemClock.sleep,
    skipTo(instant) {
      lag = Math.max(0, Math.min(lag, systemClock.now() - instant));
    },
  };
}
