import type { Random } from "../../src/simulator/random.ts";

const DAY_MS = 24 * 3_600_000;
const AHEAD_MS = 365 * DAY_MS;
/** To before the run began, so that no true instant could be taken for one that this clock gave. */
const BEHIND_MS = 7 * DAY_MS;
/** About a minute. */
const TICKS = 20;
export const DOWNTIME_MS = 8 * DAY_MS;

/** What goes wrong with the installation's own machine, each thing once in a storm. They may overlap. */
export interface BadDays {
  /** Called at the start of each tick of the storm, and with `null` when it is over. */
  reach(tick: number | null): void;
  isFileStoreDown(): boolean;
  /** What the workers' clock is wrong by. */
  clockErrorMs(): number;
}

export function planBadDays(random: Random, stormTicks: number): BadDays {
  const [outage = 0, ahead = 0, behind = 0] = [0, 1, 2].map(() => 5 + random.below(stormTicks - TICKS - 5));
  let now: number | null = null;
  const isDuring = (start: number): boolean => now !== null && now >= start && now < start + TICKS;
  return {
    reach(tick) {
      now = tick;
    },
    isFileStoreDown: () => isDuring(outage),
    clockErrorMs: () => (isDuring(ahead) ? AHEAD_MS : isDuring(behind) ? -BEHIND_MS : 0),
  };
}

/** When something really happened that the workers' clock dated, in a run that began at `start`. */
export function trueTime(start: number, instant: number): number {
  if (instant > start + AHEAD_MS / 2) return instant - AHEAD_MS;
  return instant < start ? instant + BEHIND_MS : instant;
}
