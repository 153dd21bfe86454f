import { isDeepStrictEqual } from "node:util";
import { hasAmounts } from "../training/steps/flatten.ts";
import { prescriptionOf } from "./prescription.ts";
import { planRefusal } from "./refusals.ts";
import type { PlanInput, StoredPlan } from "./view.ts";

/** What a person says of a plan. It has no amounts where its steps give them. */
export type Draft = Pick<
  StoredPlan,
  "athleteId" | "date" | "sport" | "name" | "notes" | "durationS" | "distanceM" | "load" | "workout" | "steps"
>;
type Fields = Omit<PlanInput, "sport"> & Pick<Draft, "sport">;

const NO_AMOUNTS = { durationS: null, distanceM: null, load: null };

/** From a request, whose text is read here. */
export function newDraft(athleteId: string, input: Fields): Draft {
  return draftOf(athleteId, { ...input, ...prescriptionOf(input.sport, input) });
}

/** From a plan, or another draft, whose text and steps already agree. */
export function draftOf(athleteId: string, plan: Fields): Draft {
  const { date, sport, name = null, notes = null, workout = null, steps = null } = plan;
  const { durationS = null, distanceM = null, load = null } = steps && hasAmounts(steps) ? NO_AMOUNTS : plan;
  return { athleteId, date, sport, name, notes, durationS, distanceM, load, workout, steps };
}

/** Whatever their dates, and however their steps are worded. */
export function asksTheSame(one: Omit<Fields, "date">, other: Omit<Fields, "date">): boolean {
  const asked = (plan: Omit<Fields, "date">): Draft => draftOf("", { ...plan, date: "", workout: null });
  return isDeepStrictEqual(asked(one), asked(other));
}

export function changedDraft(plan: StoredPlan, changes: Partial<PlanInput>): Draft {
  const prescription = prescriptionOf(changes.sport ?? plan.sport, changes, plan);
  if (plan.steps && prescription.steps === plan.steps && hasAmounts(plan.steps)) {
    const amounts = ["durationS", "distanceM", "load"] as const;
    const field = amounts.find((amount) => changes[amount] && changes[amount] !== plan[amount]);
    if (field) throw planRefusal("followsFromSteps", { field });
  }
  return draftOf(plan.athleteId, { ...draftOf(plan.athleteId, plan), ...changes, ...prescription });
}
