import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import { LANGUAGES } from "../training/steps/text/phrases.ts";
import { readWorkoutText } from "../training/steps/text/read.ts";
import { writeWorkoutText } from "../training/steps/text/write.ts";
import { prose } from "../vocabulary/prose.ts";
import type { Sport } from "../vocabulary/sport.ts";
import { STEP_LIMITS } from "../vocabulary/step-terms.ts";
import { Steps } from "../vocabulary/steps.ts";
import { planRefusal } from "./refusals.ts";

/** The two ways to give a structured workout. */
export const PRESCRIPTION_FIELDS = {
  workout: prose(STEP_LIMITS.text)
    .nullish()
    .describe("The workout as a coach would write it, in English or Spanish. It is read into `steps`."),
  steps: Steps.nullish(),
};
type Given = z.infer<z.ZodObject<typeof PRESCRIPTION_FIELDS>>;

/** Steps that were given as such have no text until it is written, in their reader's language. */
export interface Prescription {
  workout: string | null;
  steps: Steps | null;
}

/** A client may send back all that it read, so of the text and the steps only the one that changed counts. */
export function prescriptionOf(sport: Sport, given: Given, before?: Prescription & { sport: Sport }): Prescription {
  const steps = isDeepStrictEqual(given.steps, before?.steps) ? undefined : given.steps;
  let workout = given.workout === before?.workout ? undefined : given.workout;
  if (before && steps === undefined && workout === undefined) {
    // What "2 x 20" or "at 1:45" means depends on the sport.
    if (sport === before.sport) return { workout: before.workout, steps: before.steps };
    workout = before.workout;
  }
  if (!workout) return { workout: null, steps: steps ?? null };
  if (steps && LANGUAGES.some((language) => writeWorkoutText(steps, { sport, language }) === workout)) {
    return { workout, steps };
  }

  const read = readWorkoutText(workout, sport);
  if (read.tooBig)
    throw planRefusal("workoutTooBig", {
      written: STEP_LIMITS.written,
      done: STEP_LIMITS.done,
      count: STEP_LIMITS.count,
      depth: STEP_LIMITS.depth,
    });
  if (read.steps.length === 0) throw planRefusal("noSteps");
  if (steps && !isDeepStrictEqual(steps, read.steps)) throw planRefusal("textAndSteps");
  return { workout, steps: read.steps };
}
