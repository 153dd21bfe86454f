import { z } from "zod";
import { CURRENT_VERSION } from "../calendar/versions.ts";
import { enqueue } from "../jobs/enqueue.ts";
import { type Job, jobKind, type NewJob } from "../jobs/job.ts";
import { pendingJobs } from "../jobs/queries.ts";
import { MINUTE } from "../platform/clock.ts";
import type { Queries } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import { AT_ONCE, reprocess } from "./reprocess.ts";

// After an upgrade, workouts that earlier rules read or scored are worked out again. The version in each recording's
// row is all the progress there is to keep, so this goes on after any restart.

/** The rest of the bulk lane, and of the decoder's time, is left to imports and history. */
const ATHLETES_AT_ONCE = 2;

export const UPGRADE_WORKOUTS = jobKind<{ athleteId: string }>("upgrade-workouts", { deadlineMs: 30 * MINUTE });

function upgradeJob(athleteId: string): NewJob {
  return UPGRADE_WORKOUTS.job({ athleteId }, { athleteId, lane: "bulk", group: `upgrade:${athleteId}` });
}

/** Queues the next athletes. One whose job is a dead letter holds up no other. `finished` is about to end. */
export async function queueUpgrades(deps: Platform, finished?: string): Promise<void> {
  const outdated = deps.db.selectFrom("recordings").where("version", "<", CURRENT_VERSION);
  if (!(await outdated.select("version").limit(1).executeTakeFirst())) return;

  const pending = await pendingJobs(deps.db, { kinds: [UPGRADE_WORKOUTS] });
  const room = ATHLETES_AT_ONCE - pending.filter((job) => job.state !== "dead" && job.athleteId !== finished).length;
  if (room <= 0) return;
  const athletes = await outdated
    .select("athleteId")
    .distinct()
    .where("athleteId", "not in", (eb) => eb.selectFrom("athletes").select("id").where("erasingSince", "is not", null))
    .limit(pending.length + room)
    .execute();
  const next = athletes.filter(({ athleteId }) => !pending.some((job) => job.athleteId === athleteId)).slice(0, room);
  const jobs = next.map(({ athleteId }) => upgradeJob(athleteId));
  if (jobs.length > 0) await deps.db.transact((tx) => enqueue(deps, tx, jobs));
}

/** The newest few, and then a job for the rest, behind whatever else is waiting. */
export async function upgradeWorkouts(deps: Platform, job: Job<{ athleteId: string }>): Promise<void> {
  const { athleteId } = job.payload;
  const rows = await deps.db
    .selectFrom("recordings")
    .select("id")
    .where("athleteId", "=", athleteId)
    .where("version", "<", CURRENT_VERSION)
    .orderBy("endTime", "desc")
    .limit(AT_ONCE)
    .execute();
  const ids = rows.map(({ id }) => id);
  const results = ids.length > 0 ? await reprocess(deps, { athleteId, ids, signal: job.signal }) : [];
  for (const { recording, fault } of results) {
    if (fault) job.log.warn({ activityId: recording.activityId }, `A workout keeps its earlier reading. ${fault}`);
  }
  if (ids.length < AT_ONCE) await queueUpgrades(deps, athleteId);
  else await deps.db.transact((tx) => enqueue(deps, tx, [upgradeJob(athleteId)]));
}

export const UpgradeProgress = z
  .object({ left: z.int(), total: z.int() })
  .nullable()
  .describe("Recordings that are yet to be worked out again after an upgrade. Null if there are none.");

export async function upgradeProgress(db: Queries): Promise<z.infer<typeof UpgradeProgress>> {
  const all = db.selectFrom("recordings").select(({ fn }) => fn.countAll<number>().as("count"));
  const left = (await all.where("version", "<", CURRENT_VERSION).executeTakeFirstOrThrow()).count;
  return left === 0 ? null : { left, total: (await all.executeTakeFirstOrThrow()).count };
}
