import type { Sport } from "../vocabulary/sport.ts";
import type { PoolLength, Span, Totals, Workout } from "../vocabulary/workout.ts";
import type { Samples } from "./samples.ts";

/** Totals as a file states them: any may be missing or wrong. */
export type Stated = { [K in keyof Totals]?: number | undefined };

export interface SportKind {
  sport: Sport;
  indoor: boolean;
}

export interface DraftLeg extends SportKind {
  stated: Stated;
  weightedPowerW?: number | undefined;
  /** In order of time. */
  samples: Samples;
  /** When the timer ran, in order and disjoint. Empty if the file does not say. */
  timer: Span[];
  laps: Stated[];
  lengths: PoolLength[];
}

/** What each format's reader produces: the file's own account, not yet checked against itself. */
export interface Draft extends Omit<Workout, "legs"> {
  legs: DraftLeg[];
}
