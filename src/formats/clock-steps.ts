import { metresMoved, type Samples } from "./samples.ts";

const DAY_S = 86_400;
/** GPS counts weeks in ten bits, so a receiver that has outlived its maker's guess is this far behind. */
export const ROLLOVER_S = 1024 * 7 * DAY_S;
const SMALLEST_STEP_S = DAY_S / 2;
/** A device learns the time with its first fix, which does not take longer. */
const LONGEST_UNSET_S = 1800;

/** The times from `from` to `to` were read off a wrong clock, and are put right by adding `shift`. */
export interface ClockStep {
  from: number;
  to: number;
  shift: number;
}

export const CLOCK_WARNINGS = {
  step: "The device's clock was corrected during the workout, so the times on the wrong side were moved.",
  rollover: "The device's date was 1,024 weeks early, as after a GPS week rollover, and was corrected.",
} as const;

/**
 * Finds where the clock was set while the samples, in the order of the file, carried on. A long pause looks much the
 * same, so the athlete must be moving straight through the step, or else `isVouchedFor` must know of no such pause.
 */
export function findClockStep(
  samples: Samples,
  perSecond: number,
  isVouchedFor: (stepS: number) => boolean = () => false,
): ClockStep | null {
  const { time } = samples;
  const [first = 0, last = 0] = [time[0], time.at(-1)];
  if (!(Math.abs(last - first) >= SMALLEST_STEP_S * perSecond)) return null;
  const stepAt = (row: number): number => ((time[row] ?? 0) - (time[row - 1] ?? Number.NaN)) / perSecond;
  const row = firstLeap(time, SMALLEST_STEP_S * perSecond);
  const [before, after] = [time[row - 1], time[row]];
  // A time that strays and comes back is no step, and is dropped when the samples are put in order.
  if (row < 2 || before === undefined || after === undefined || row + 1 >= time.length) return null;
  if (Math.abs(last - after) > Math.abs(last - before)) return null;

  const stepS = stepAt(row) - stepAt(row - 1);
  const rolledOver = Math.abs(Math.abs(stepS) - ROLLOVER_S) < DAY_S;
  const unset = Math.abs(stepS) >= DAY_S && before - first <= LONGEST_UNSET_S * perSecond;
  if (!(rolledOver || isVouchedFor(stepS) || (unset && movesThrough(samples, row)))) return null;
  const margin = (SMALLEST_STEP_S / 4) * perSecond;
  // A clock is set from wrong to right, except by a rollover, which sends it back.
  return rolledOver && stepS < 0
    ? { from: after - margin, to: last + margin, shift: ROLLOVER_S * perSecond }
    : { from: first - margin, to: before + margin, shift: stepS * perSecond };
}

function firstLeap(time: Float64Array, smallest: number): number {
  for (let row = 1; row < time.length; row++)
    if (Math.abs((time[row] ?? 0) - (time[row - 1] ?? 0)) >= smallest) return row;
  return -1;
}

export function acrossStep(time: number, step: ClockStep | null): number {
  return step && time >= step.from && time <= step.to ? time + step.shift : time;
}

/** Whether another clock in the file, such as the time of saving, shows that this one has rolled over. */
export function isRolledOver(recordedS: number, otherS: number | undefined): boolean {
  return otherS !== undefined && Math.abs(otherS - recordedS - ROLLOVER_S) < 30 * DAY_S;
}

function movesThrough(samples: Samples, row: number): boolean {
  const steps = [row - 1, row, row + 1].map((to) => metresMoved(samples, to - 1, to));
  return Math.min(...steps) > Math.max(...steps) / 3;
}
