import { getAthlete } from "../athletes/athletes.ts";
import { thresholdsOf, thresholdsToPlanBy } from "../athletes/thresholds.ts";
import { enqueue } from "../jobs/enqueue.ts";
import { jobKind } from "../jobs/job.ts";
import { DAY } from "../platform/clock.ts";
import type { Queries, Tx } from "../platform/db/database.ts";
import { idOf } from "../platform/ids.ts";
import type { Platform } from "../platform/platform.ts";
import { hasReps, statusOfReps } from "../training/reps/tally.ts";
import { resolveSteps } from "../training/steps/resolve.ts";
import type { ActivityView } from "../vocabulary/activity.ts";
import type { RepTally } from "../vocabulary/intervals.ts";
import type { ResolvedStep, Steps } from "../vocabulary/steps.ts";
import type { PlanLink, StoredPlan } from "./view.ts";

// Judging reps takes the samples, and no transaction decodes. So a link names what its verdict must be worked out
// from, and a job brings the verdict. One that arrives for anything else is out of date, and is never stored.

export const CHECK_REPS = jobKind<{ planId: string }>("check-reps");

/** A notification may be waiting for the verdict of a workout this recent. */
const RECENT_MS = 3 * DAY;

/** What a plan asks of one leg of an activity. */
export interface Asked {
  leg: number;
  steps: Steps<ResolvedStep>;
  /** Changes with anything that the verdict depends on. Null while the leg has no file. */
  key: string | null;
}

export interface Checked {
  key: string;
  reps: RepTally;
}

/** Null unless the plan has steps and the activity a leg of its sport. Of several, the longest is meant. */
export async function askedOf(db: Queries, plan: StoredPlan, activity: ActivityView): Promise<Asked | null> {
  const [leg] = activity.legs
    .filter(({ sport }) => sport === plan.sport)
    .sort((a, b) => (b.activeS ?? 0) - (a.activeS ?? 0));
  if (!plan.steps || !leg) return null;
  const [athlete, entered] = await Promise.all([getAthlete(db, plan.athleteId), thresholdsOf(db, plan.athleteId)]);
  const steps = resolveSteps(plan.steps, plan.sport, thresholdsToPlanBy(athlete, entered, plan.date));
  const { format, originals } = activity.recordings.find(({ id }) => id === leg.recordingId) ?? {};
  const key = format ? idOf(JSON.stringify([steps, originals, leg.recordingLeg, leg.sport, leg.indoor])) : null;
  return { leg: activity.legs.indexOf(leg), steps, key };
}

/** A link by totals, with the verdict on its reps if that is known. It costs a plan without reps nothing. */
export async function withReps(
  db: Queries,
  link: PlanLink,
  { plan, activities, checked }: { plan: StoredPlan; activities: ActivityView[]; checked: Checked | undefined },
): Promise<PlanLink> {
  const activity = activities.find(({ id }) => id === link.activityId);
  const repsKey = activity && hasReps(plan.steps) && (await askedOf(db, plan, activity))?.key;
  if (!repsKey) return link;
  const stored = plan.link?.repsKey === repsKey ? plan.link.reps : null;
  const reps = checked?.key === repsKey ? checked.reps : (stored ?? null);
  return { ...link, status: reps ? statusOfReps(reps, link.status) : "done", reps, repsKey };
}

export function awaitsCheck(link: PlanLink | null): boolean {
  return link?.reps === null;
}

export async function queueChecks(deps: Platform, tx: Tx, plans: StoredPlan[]): Promise<void> {
  const jobs = plans.map(({ id, athleteId, date }) => {
    const lane = deps.clock.now() - Date.parse(date) < RECENT_MS ? "live" : "bulk";
    return CHECK_REPS.job({ planId: id }, { athleteId, lane });
  });
  if (jobs.length > 0) await enqueue(deps, tx, jobs);
}
