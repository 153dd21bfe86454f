import type { Sport } from "../../vocabulary/sport.ts";
import type { Steps } from "../../vocabulary/steps.ts";
import { sumOf } from "../fitness.ts";
import type { Amounts } from "../plans.ts";
import { estimatePlan } from "../projection.ts";
import { type Stretch, stretchesOf } from "../steps/totals.ts";
import { resolveThresholds } from "../thresholds.ts";

/** As a share of threshold. */
const HARD_INTENSITY = 0.9;
/** Strides are over sooner. */
const LEAST_HARD_S = 300;
/** An hour at threshold, or about two at an easy pace. */
const HARD_LOAD = 100;

/** Whether a plan is long or intense enough that a coach would think again about it for a tired athlete. */
export function isHardSession(plan: Amounts & { date: string; sport: Sport; steps: Steps | null }): boolean {
  const { load, durationS, steps, sport, date } = plan;
  if ((estimatePlan(plan, []).load ?? 0) >= HARD_LOAD) return true;
  if (load && durationS && (load * 3600) / durationS >= 100 * HARD_INTENSITY ** 2) return true;
  if (!steps) return false;
  // The athlete's own thresholds are already in the plan's load.
  const stretches = stretchesOf(
    steps,
    sport,
    resolveThresholds({ entered: [], date, device: null, sex: null, birthYear: null }),
  );
  return sumOf(stretches.filter(isHard).map(({ seconds }) => seconds)) >= LEAST_HARD_S;
}

/** Reps are taken to be hard unless their target says otherwise. */
function isHard({ step, passes, intensity }: Stretch): boolean {
  return intensity === null ? step.kind === "work" && passes.length > 0 : intensity >= HARD_INTENSITY;
}
