import type { SportKind } from "../vocabulary/sport.ts";
import type { Guide, Lap, PoolLength, Remarks, Span, Workout } from "../vocabulary/workout.ts";
import type { Samples } from "./samples.ts";

/** Totals as a file states them: any may be missing or wrong. */
export type Stated = { [K in keyof Lap]?: number | undefined };

export interface DraftLeg extends SportKind {
  /** The file says nothing of the sport, as against naming one that we have no family for. */
  unnamed?: boolean;
  stated: Stated;
  movingS?: number | undefined;
  weightedPowerW?: number | undefined;
  /** In order of time. */
  samples: Samples;
  /** When the timer ran, in order and disjoint. Empty if the file does not say. */
  timer: Span[];
  laps: Stated[];
  guide?: Guide | undefined;
  lengths: PoolLength[];
}

/** What each format's reader produces: the file's own account, not yet checked against itself. */
export interface Draft extends Omit<Workout, "legs" | keyof Remarks>, Partial<Remarks> {
  legs: DraftLeg[];
}
