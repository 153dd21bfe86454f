import { type Clock, systemClock } from "../platform/clock.ts";

/** Runs at the real pace, but starts in the past, so that the club's last days can happen when they should have. */
export interface LateClock extends Clock {
  /**
   * Never backwards, and never beyond the present. A chore that ran across a skip would seem to have hung, so the clock
   * first stands still, which lets no chore come due, while `settle` waits for those that have begun.
   */
  skipTo(instant: number, settle: () => Promise<void>): Promise<void>;
}

export function lateClock(behindMs: number): LateClock {
  let lag = behindMs;
  let standingAt: number | undefined;
  const now = (): number => standingAt ?? systemClock.now() - lag;
  return {
    now,
    sleep: systemClock.sleep,
    async skipTo(instant, settle) {
      if (instant <= now()) return;
      standingAt = now();
      await settle().finally(() => {
        standingAt = undefined;
      });
      lag = Math.max(0, Math.min(lag, systemClock.now() - instant));
    },
  };
}
