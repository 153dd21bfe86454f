import type { Sport } from "../vocabulary/sport.ts";
import type { Instant } from "../vocabulary/workout.ts";
import { type UnknownDays, whyUnknown } from "./unknown.ts";

/** A plan is paired by the first that it has, and judged by them all. */
const TARGETS = ["durationS", "distanceM", "load"] as const;
type Target = (typeof TARGETS)[number];

/** How much was planned, or done. For a done workout, `durationS` is its active time. */
export type Amounts = Record<Target, number | null>;

export interface Plan extends Amounts {
  id: string;
  date: string;
  sport: Sport;
  /** How long its steps should take. It is no target, but it tells which workout is meant if there is no other. */
  likelyS?: number | null;
}

export interface DoneWorkout extends Plan {
  startTime: Instant;
}

/** A person's word that these two do, or do not, belong together. */
export interface ManualLink {
  planId: string;
  activityId: string;
  linked: boolean;
  /** It is the device's word, and not a person's. */
  byReference?: boolean;
}

export interface Compliance {
  /** `done` means that there is nothing to compare: the plan has no target, or the workout did not measure it. */
  status: "onTarget" | "under" | "over" | "farOff" | "done";
  target: Target | null;
  /** Done over planned. */
  ratio: number | null;
}

export interface Pair {
  planId: string;
  activityId: string;
  manual: boolean;
  compliance: Compliance;
}

/** The verdict is that of the target which is furthest off or, if all are met, of the first. */
export function complianceOf(plan: Amounts, done: Amounts): Compliance {
  const judged = TARGETS.flatMap((target) => {
    const [planned, actual] = [plan[target], done[target]];
    return planned && actual !== null ? { target, ratio: actual / planned } : [];
  });
  const [worst] = judged
    .filter(({ ratio }) => ratio < 0.8 || ratio > 1.2)
    .sort((a, b) => Math.abs(b.ratio - 1) - Math.abs(a.ratio - 1));
  if (worst) {
    const { ratio } = worst;
    return { status: ratio < 0.5 || ratio > 1.5 ? "farOff" : ratio < 1 ? "under" : "over", ...worst };
  }
  return judged[0] ? { status: "onTarget", ...judged[0] } : { status: "done", target: firstTarget(plan), ratio: null };
}

function firstTarget(plan: Amounts): Target | null {
  return TARGETS.find((name) => plan[name]) ?? null;
}

/**
 * Pairs plans with workouts one to one, closest first, within a date and sport. Give it whole days: the order of
 * `plans` and `done` does not matter. `manual` is oldest first, and a later word overrules an earlier one. A manual
 * link may cross dates and sports, so it keeps its plan or workout from others even when its other half is not given.
 */
export function pairPlans(plans: readonly Plan[], done: readonly DoneWorkout[], manual: readonly ManualLink[]): Pair[] {
  const pairs: Pair[] = [];
  const takenPlans = new Set<string>();
  const takenDone = new Set<string>();
  const take = (planId: string, activityId: string): boolean => {
    if (takenPlans.has(planId) || takenDone.has(activityId)) return false;
    takenPlans.add(planId);
    takenDone.add(activityId);
    return true;
  };

  const plansById = new Map(plans.map((plan) => [plan.id, plan]));
  const doneById = new Map(done.map((workout) => [workout.id, workout]));
  const unlinked = new Set<string>();
  for (const { planId, activityId, linked, byReference } of manual.toReversed()) {
    if (!linked) unlinked.add(keyOf(planId, activityId));
    if (unlinked.has(keyOf(planId, activityId)) || !take(planId, activityId)) continue;
    const plan = plansById.get(planId);
    const workout = doneById.get(activityId);
    if (plan && workout)
      pairs.push({ planId, activityId, manual: !byReference, compliance: complianceOf(plan, workout) });
  }

  for (const { plan, workout, compliance } of closestFirst(plans, done)) {
    if (unlinked.has(keyOf(plan.id, workout.id)) || !take(plan.id, workout.id)) continue;
    pairs.push({ planId: plan.id, activityId: workout.id, manual: false, compliance });
  }
  return pairs;
}

interface Candidate {
  plan: Plan;
  workout: DoneWorkout;
  compliance: Compliance;
  /** The larger amount over the smaller, which ranks as |ln(done / planned)| does and keeps ties exact. */
  gap: number;
}

function closestFirst(plans: readonly Plan[], done: readonly DoneWorkout[]): Candidate[] {
  const doneBySlot = new Map<string, DoneWorkout[]>();
  for (const workout of done) {
    const slot = keyOf(workout.date, workout.sport);
    doneBySlot.set(slot, [...(doneBySlot.get(slot) ?? []), workout]);
  }
  const candidates = plans.flatMap((plan) =>
    (doneBySlot.get(keyOf(plan.date, plan.sport)) ?? []).map((workout) => {
      const compliance = complianceOf(plan, workout);
      const target = firstTarget(plan);
      const amounts = target
        ? [plan[target] ?? 0, workout[target] ?? 0]
        : plan.likelyS
          ? [plan.likelyS, workout.durationS ?? 0]
          : [1, 0];
      return { plan, workout, compliance, gap: Math.max(...amounts) / Math.min(...amounts) };
    }),
  );
  return candidates.sort(
    (a, b) =>
      compare(a.gap, b.gap) ||
      Number(a.compliance.target === null) - Number(b.compliance.target === null) ||
      a.workout.startTime - b.workout.startTime ||
      compare(a.workout.id, b.workout.id) ||
      compare(a.plan.id, b.plan.id),
  );
}

function compare<T extends string | number>(a: T, b: T): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

function keyOf(first: string, second: string): string {
  return JSON.stringify([first, second]);
}

export type UnpairedStatus = "planned" | "missed" | "away" | "cannotSync" | "nothingUploaded";

export interface Knowledge {
  /** The athlete's local date. */
  today: string;
  unknown: readonly UnknownDays[];
  /** The first day of a silence long enough to suggest a watch that is not being synced. */
  silentSince: string | null;
  away: readonly { startDate: string; endDate: string }[];
}

/** What to call a plan that no workout is paired with. It is missed only if we would have heard of the workout. */
export function unpairedStatus(date: string, { today, unknown, silentSince, away }: Knowledge): UnpairedStatus {
  if (date >= today) return "planned";
  if (away.some(({ startDate, endDate }) => startDate <= date && date <= endDate)) return "away";
  const reason = whyUnknown(date, unknown);
  if (reason) return reason === "beforeConnection" || reason === "disconnected" ? "nothingUploaded" : "cannotSync";
  return silentSince !== null && date >= silentSince ? "nothingUploaded" : "missed";
}
