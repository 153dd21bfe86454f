import { type Abilities, adapt, type DeviceStep } from "../formats/workouts/prescription.ts";
import { sizeOfSteps } from "../vocabulary/step-terms.ts";
import type { Steps } from "../vocabulary/steps.ts";
import type { Expressed, OutgoingPlan } from "./provider.ts";

/** Fits a plan to what a provider's devices can do, and has `write` put the steps in its format. */
export function expressWith<Content>(
  plan: OutgoingPlan,
  abilities: Abilities & { mostSteps?: number },
  write: (steps: Steps<DeviceStep>) => Content,
): Expressed<Content> {
  const { steps, losses } = adapt(plan, abilities);
  const { mostSteps = Number.POSITIVE_INFINITY } = abilities;
  return sizeOfSteps(steps).written > mostSteps ? "tooManySteps" : { content: write(steps), losses };
}
