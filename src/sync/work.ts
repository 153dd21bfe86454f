import { SCHEDULE_EVERY_MS, scheduleChecks } from "../connections/checks.ts";
import type { ConnectionDeps } from "../connections/deps.ts";
import { forgetFutureTimes } from "../connections/future-times.ts";
import { dropSpentHistoryTokens } from "../connections/history-consent.ts";
import {
  CATCH_UP_NIGHTS,
  CHECK_CONNECTION,
  CHECK_SUBSCRIPTION,
  CONNECTED,
  ERASE_SOURCE,
  LIST_HISTORY,
  REVOKE_GRANT,
} from "../connections/jobs.ts";
import { pruneLinks } from "../connections/links.ts";
import { pruneKeyBudgets } from "../connections/provider-state.ts";
import { revokeGrant } from "../connections/revoke.ts";
import { tendSubscription } from "../connections/subscriptions.ts";
import { handle } from "../jobs/job.ts";
import type { BackgroundWork } from "../jobs/work.ts";
import { CHECK_REPS } from "../plans/reps.ts";
import { HOUR, MINUTE } from "../platform/clock.ts";
import { RECOVERY_SWITCHED } from "../recovery/consent.ts";
import { DISCARD_VERSIONS, discardVersions, FORGET_DELETED, forgetDeleted } from "./apps/discard.ts";
import { IMPORT_HISTORY, importHistory, listHistory, startHistory } from "./catch-up/history.ts";
import { checkConnection } from "./catch-up/reconcile.ts";
import { checkReps } from "./detail/intervals.ts";
import { discardOriginals } from "./discard.ts";
import { eraseSource } from "./erase-source.ts";
import { followUp } from "./intake/follow-up.ts";
import { pruneHeldNotices, releaseHeldNotices } from "./intake/held-notices.ts";
import { pruneMendedLetters } from "./mended-letters.ts";
import { syncNight } from "./nights/announced.ts";
import { catchUpNights, followChoice } from "./nights/catch-up.ts";
import { FOLLOW_UP, SYNC_NIGHT, SYNC_WORKOUT } from "./notice-job.ts";
import { REFETCH_FILE, refetchFile } from "./pipeline/await-file.ts";
import { DISCARD_ORIGINALS } from "./pipeline/commit.ts";
import { syncWorkout } from "./pipeline/pipeline.ts";
import { queueUpgrades, UPGRADE_WORKOUTS, upgradeWorkouts } from "./upgrade-workouts.ts";

export function syncWork(deps: ConnectionDeps): BackgroundWork {
  return {
    handlers: [
      handle(SYNC_WORKOUT, (job) => syncWorkout(deps, job)),
      handle(SYNC_NIGHT, (job) => syncNight(deps, job)),
      handle(CATCH_UP_NIGHTS, (job) => catchUpNights(deps, job)),
      handle(RECOVERY_SWITCHED, (job) => followChoice(deps, job.payload.athleteId)),
      handle(FOLLOW_UP, (job) => followUp(deps, job)),
      handle(REFETCH_FILE, (job) => refetchFile(deps, job.payload)),
      handle(DISCARD_ORIGINALS, (job) => discardOriginals(deps, job.payload)),
      handle(DISCARD_VERSIONS, (job) => discardVersions(deps, job.payload)),
      handle(FORGET_DELETED, (job) => forgetDeleted(deps, job.payload)),
      handle(CONNECTED, (job) => startHistory(deps, job.payload.connectionId)),
      handle(LIST_HISTORY, (job) => listHistory(deps, job.payload)),
      handle(IMPORT_HISTORY, (job) => importHistory(deps, job)),
      handle(CHECK_CONNECTION, (job) => checkConnection(deps, job.payload)),
      handle(CHECK_SUBSCRIPTION, (job) => tendSubscription(deps, job.payload.provider)),
      handle(REVOKE_GRANT, (job) => revokeGrant(deps, job)),
      handle(ERASE_SOURCE, (job) => eraseSource(deps, job.payload)),
      handle(CHECK_REPS, (job) => checkReps(deps, job)),
      handle(UPGRADE_WORKOUTS, (job) => upgradeWorkouts(deps, job)),
    ],
    chores: [
      { name: "correct connection times", everyMs: MINUTE, run: () => forgetFutureTimes(deps) },
      { name: "upgrade workouts", everyMs: MINUTE, run: () => queueUpgrades(deps) },
      {
        name: "schedule checks",
        everyMs: SCHEDULE_EVERY_MS,
        vouchesForWebhooks: true,
        run: () => scheduleChecks(deps),
      },
      // A notice can be held in the very moment that its user connects.
      {
        name: "release held notices",
        everyMs: MINUTE,
        run: (now) => deps.db.transact((tx) => releaseHeldNotices(deps, tx)).then(() => pruneHeldNotices(deps, now)),
      },
      { name: "prune mended dead letters", everyMs: HOUR, run: (now) => pruneMendedLetters(deps, now) },
      { name: "prune connect links", everyMs: HOUR, run: (now) => pruneLinks(deps, now) },
      { name: "drop spent history tokens", everyMs: HOUR, run: () => dropSpentHistoryTokens(deps) },
      { name: "prune key budgets", everyMs: HOUR, run: () => pruneKeyBudgets(deps) },
    ],
  };
}
