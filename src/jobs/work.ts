import type { Chore } from "./chores.ts";
import type { Handler } from "./job.ts";

/** What one part of the product does in the background. */
export interface BackgroundWork {
  handlers: Handler[];
  chores: Chore[];
}
