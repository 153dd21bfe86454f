import type { Athlete } from "../athletes/athletes.ts";
import { thresholdsOf, thresholdsToPlanBy } from "../athletes/thresholds.ts";
import type { Prescription } from "../formats/workouts/prescription.ts";
import type { StoredPlan } from "../plans/view.ts";
import type { Queries } from "../platform/db/database.ts";
import { sha256 } from "../providers/secrets.ts";
import { mapSteps } from "../training/steps/flatten.ts";
import { resolveSteps } from "../training/steps/resolve.ts";
import { writeSendOff, writeTarget } from "../training/steps/text/write.ts";
import type { ResolvedThresholds } from "../training/thresholds.ts";
import type { Sport } from "../vocabulary/sport.ts";
import type { StepEnd, Steps } from "../vocabulary/steps.ts";

export interface Planner {
  athlete: Athlete;
  thresholdsOn(date: string): ResolvedThresholds;
}

export async function plannerFor(db: Queries, athlete: Athlete): Promise<Planner> {
  const entered = await thresholdsOf(db, athlete.id);
  return { athlete, thresholdsOn: (date) => thresholdsToPlanBy(athlete, entered, date) };
}

const ANY_SPORT = { en: "Workout", es: "Entrenamiento" };
const NAMES: Partial<Record<Sport, typeof ANY_SPORT>> = {
  run: { en: "Run", es: "Carrera" },
  ride: { en: "Ride", es: "Bici" },
  swim: { en: "Swim", es: "Natación" },
};

/** The plan with absolute targets, by the thresholds that hold on its date. */
export function prescribe(plan: StoredPlan, { athlete, thresholdsOn }: Planner, reference: number): Prescription {
  const { date, sport } = plan;
  const resolved = resolveSteps(plan.steps ?? oneStep(plan), sport, thresholdsOn(date));
  const wording = { sport, language: athlete.language };
  // A send-off, and a target that has no numbers, such as "jog", can still be read on the watch.
  const steps = mapSteps(resolved, (step) => {
    const { end, target, range } = step;
    const words = [writeSendOff(end, wording), target && !range && writeTarget(target, wording), step.note];
    const note = words.filter(Boolean).join(", ");
    return note ? { ...step, note } : step;
  });
  const name = plan.name ?? (NAMES[sport] ?? ANY_SPORT)[athlete.language];
  return { reference, date, sport, name, notes: plan.notes ?? "", steps };
}

function oneStep({ durationS, distanceM }: StoredPlan): Steps {
  const untimed: StepEnd = distanceM ? { by: "distance", meters: distanceM } : { by: "lap" };
  return [{ kind: "work", end: durationS ? { by: "time", seconds: durationS } : untimed }];
}

/** From 1 to under 2^31, as COROS needs. It is not random, so that a restored backup finds what was sent since. */
export function referenceOf(...names: (string | number)[]): number {
  return sha256(names.join(" ")).readUInt32BE() >>> 1 || 1;
}
