import type { Warning } from "../../vocabulary/warnings.ts";
import type { Instant } from "../../vocabulary/workout.ts";
import { acrossStep, CLOCK_WARNINGS, findClockStep, isRolledOver, ROLLOVER_S } from "../clock-steps.ts";
import type { Samples } from "../samples.ts";

/** The rollover of 2019 sent receivers back to August 1999. GPX dates from 2002, and so do real tracks in it. */
const NO_REAL_TRACKS = [Date.UTC(1999, 7, 21), Date.UTC(2002, 0)] as const;

/**
 * Puts right, in place, the times of points that are still in the order of the file. Returns what does the same for
 * the file's other times. `savedAt` is the time that the file gives for itself.
 */
export function mendClock(samples: Samples, warnings: Set<Warning>, savedAt?: Instant): (time: Instant) => Instant {
  const { time } = samples;
  const step = findClockStep(samples, 1000);
  const first = acrossStep(time[0] ?? 0, step);
  const rolledOver =
    isRolledOver(first / 1000, savedAt && savedAt / 1000) || (first >= NO_REAL_TRACKS[0] && first < NO_REAL_TRACKS[1]);
  const shift = rolledOver ? ROLLOVER_S * 1000 : 0;
  const mend = (instant: Instant): Instant => acrossStep(instant, step) + (instant < first + shift / 2 ? shift : 0);
  if (step) warnings.add(CLOCK_WARNINGS.step);
  if (rolledOver) warnings.add(CLOCK_WARNINGS.rollover);
  if (step || rolledOver) time.set(time.map(mend));
  return mend;
}
