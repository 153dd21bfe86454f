import { Command } from "commander";
import type { Platform } from "../platform/platform.ts";
import { showProgress } from "../platform/progress-line.ts";
import { athletesWithRecordings, reprocessAthlete } from "../sync/reprocess.ts";
import { athleteIdOf } from "./athlete-option.ts";
import { withApp } from "./with-app.ts";

export function reprocessCommand(): Command {
  return new Command("reprocess")
    .description("rebuild activities and figures from the archived originals, keeping ids and edits")
    .option("--athlete <who>", "only this athlete's, by email address or id")
    .addHelpText("after", "\nExits with 2 if an original could not be read.")
    .action(({ athlete }: { athlete?: string }) => withApp((deps) => reprocess(deps, athlete)));
}

async function reprocess(deps: Platform, only: string | undefined): Promise<void> {
  const athleteIds = only === undefined ? await athletesWithRecordings(deps) : [await athleteIdOf(deps.db, only)];
  let [rebuilt, kept] = [0, 0];
  for (const [index, athleteId] of athleteIds.entries()) {
    for await (const { recording, fault } of reprocessAthlete(deps, athleteId)) {
      if (fault) {
        kept++;
        showProgress();
        console.error(`Activity ${recording.activityId}, ${recording.source} recording: ${fault}`);
      } else {
        rebuilt++;
      }
      showProgress(`Athlete ${index + 1} of ${athleteIds.length}, recordings so far: ${rebuilt + kept}`);
    }
  }
  showProgress();
  console.log(`Recordings rebuilt: ${rebuilt}.${kept > 0 ? ` Unreadable, and left as they were: ${kept}.` : ""}`);
  if (kept > 0) process.exitCode = 2;
}
