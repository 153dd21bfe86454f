import { REFIGURE_PLANS } from "../athletes/thresholds.ts";
import { handle } from "../jobs/job.ts";
import type { BackgroundWork } from "../jobs/work.ts";
import { HOUR } from "../platform/clock.ts";
import type { Platform } from "../platform/platform.ts";
import { pruneBulkChanges } from "./bulk/history.ts";
import { refigurePlans } from "./refigure.ts";

export function planWork(deps: Platform): BackgroundWork {
  return {
    handlers: [handle(REFIGURE_PLANS, ({ payload }) => refigurePlans(deps, payload))],
    chores: [{ name: "prune-bulk-changes", everyMs: HOUR, run: (now) => pruneBulkChanges(deps, now) }],
  };
}
