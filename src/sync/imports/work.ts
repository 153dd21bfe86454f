import { handle } from "../../jobs/job.ts";
import type { BackgroundWork } from "../../jobs/work.ts";
import { HOUR, MINUTE } from "../../platform/clock.ts";
import type { Platform } from "../../platform/platform.ts";
import { TALLY, tally } from "./tally.ts";
import { UNPACK, unpackSlice } from "./unpack-job.ts";
import { failStalledImports, pruneImports } from "./upkeep.ts";

export function importWork(deps: Platform): BackgroundWork {
  return {
    handlers: [handle(UNPACK, (job) => unpackSlice(deps, job)), handle(TALLY, (job) => tally(deps, job.payload))],
    chores: [
      { name: "fail stalled imports", everyMs: MINUTE, run: () => failStalledImports(deps) },
      { name: "prune imports", everyMs: HOUR, run: (now) => pruneImports(deps, now) },
    ],
  };
}
