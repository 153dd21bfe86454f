import type { Sport } from "../../vocabulary/sport.ts";
import type { Steps } from "../../vocabulary/steps.ts";

/** A workout to be done, as a file gives it. */
export interface WorkoutFile {
  name: string | null;
  description: string | null;
  sport: Sport;
  steps: Steps;
}
