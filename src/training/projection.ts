import type { Sport } from "../vocabulary/sport.ts";
import { type TrainingDay, trainingDays } from "./days.ts";
import type { History } from "./history.ts";
import { typicalLoadPerHour } from "./load.ts";
import type { Amounts, Plan } from "./plans.ts";
import { TYPICAL_SPEED_MPS } from "./sport-speeds.ts";

/** What a workout came to. */
export type PastAmounts = Amounts & { sport: Sport | "multisport" };

interface PlanEstimate extends Amounts {
  /** `recent`: at the athlete's own rates in this sport. `typical`: at a default rate. Null: the plan has no target. */
  basis: "planned" | "recent" | "typical" | null;
}

const LEAST_RECENT_WORKOUTS = 3;

/** Fills in what a plan leaves open from the athlete's `recent` workouts. */
export function estimatePlan(plan: Amounts & { sport: Sport }, recent: readonly PastAmounts[]): PlanEstimate {
  return estimateAt(ratesIn(plan.sport, recent), plan);
}

/** The same for many plans of one athlete. */
export function planEstimator(recent: readonly PastAmounts[]): (plan: Amounts & { sport: Sport }) => PlanEstimate {
  const known: Partial<Record<Sport, Rates>> = {};
  return (plan) => {
    const rates = known[plan.sport] ?? ratesIn(plan.sport, recent);
    known[plan.sport] = rates;
    return estimateAt(rates, plan);
  };
}

interface Rates {
  ownLoadPerS: number | null;
  loadPerS: number;
  speedMps: number | undefined;
}

function ratesIn(sport: Sport, recent: readonly PastAmounts[]): Rates {
  const alike = recent.filter((workout) => workout.sport === sport);
  const ownLoadPerS = medianPerSecond(alike, "load");
  const loadPerS = ownLoadPerS ?? typicalLoadPerHour(sport) / 3600;
  return { ownLoadPerS, loadPerS, speedMps: medianPerSecond(alike, "distanceM") ?? TYPICAL_SPEED_MPS[sport] };
}

function estimateAt({ ownLoadPerS, loadPerS, speedMps }: Rates, plan: Amounts): PlanEstimate {
  const durationS =
    plan.durationS || (plan.distanceM && speedMps && plan.distanceM / speedMps) || (plan.load ?? 0) / loadPerS;
  if (!durationS) return { durationS: null, distanceM: plan.distanceM, load: null, basis: null };
  return {
    durationS,
    distanceM: plan.distanceM || (speedMps ? speedMps * durationS : null),
    load: plan.load || loadPerS * durationS,
    basis: plan.load ? "planned" : ownLoadPerS === null ? "typical" : "recent",
  };
}

/** The median, so that one race or one broken recording does not set the rate. */
function medianPerSecond(workouts: readonly Amounts[], amount: "load" | "distanceM"): number | null {
  const rates = workouts
    .map((workout) => (workout.durationS ? (workout[amount] ?? 0) / workout.durationS : 0))
    .filter((rate) => rate > 0)
    .sort((a, b) => a - b);
  return rates.length < LEAST_RECENT_WORKOUTS ? null : (rates[Math.floor(rates.length / 2)] ?? null);
}

/**
 * The figures as they will be if the `unpaired` plans of today and later are carried out. Today's item is a
 * projection too while today has such a plan.
 */
export function projectDays(
  history: History,
  unpaired: readonly Plan[],
  recent: readonly PastAmounts[],
  range: { from: string; to: string },
): TrainingDay[] {
  const planned = unpaired
    .filter(({ date }) => date >= history.today)
    .map((plan) => {
      const { load, distanceM } = estimatePlan(plan, recent);
      return { date: plan.date, load: load ?? 0, runsM: plan.sport === "run" && distanceM ? [distanceM] : [] };
    });
  return trainingDays({ ...history, planned }, range);
}
