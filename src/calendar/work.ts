import { RESCORE } from "../athletes/athletes.ts";
import { handle } from "../jobs/job.ts";
import type { BackgroundWork } from "../jobs/work.ts";
import type { Platform } from "../platform/platform.ts";
import { rescore } from "./rescore.ts";

export function calendarWork(deps: Platform): BackgroundWork {
  return { handlers: [handle(RESCORE, (job) => rescore(deps, job))], chores: [] };
}
