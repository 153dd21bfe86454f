import { getAthlete, lockAthlete } from "../../athletes/athletes.ts";
import { thresholdsOf } from "../../athletes/thresholds.ts";
import { thresholdsFor } from "../../calendar/compose.ts";
import { announce } from "../../events/outbox.ts";
import { UnreadableFile } from "../../formats/errors.ts";
import type { Job } from "../../jobs/job.ts";
import { doneById } from "../../plans/done.ts";
import { plansLinkedTo, relink } from "../../plans/relink.ts";
import { askedOf, awaitsCheck } from "../../plans/reps.ts";
import { planEvent, plansWhere } from "../../plans/stored-plans.ts";
import type { Platform } from "../../platform/platform.ts";
import { Refusal } from "../../platform/refusal.ts";
import { intervalsOf } from "../../training/reps/intervals.ts";
import { resolveSteps } from "../../training/steps/resolve.ts";
import type { Intervals } from "../../vocabulary/intervals.ts";
import { type LegKey, openLeg, unsampled } from "./leg.ts";

/** By the steps of the linked plan, or else those in the file, or else the efforts that stand out. */
export async function intervalsOfLeg(deps: Platform, key: LegKey): Promise<Intervals> {
  const { db } = deps;
  const { activity, recording, leg } = await openLeg(deps, key);
  for (const plan of await plansLinkedTo(db, activity)) {
    const asked = await askedOf(db, plan, activity);
    if (asked?.leg === Number(key.leg))
      return { ...intervalsOf(leg, asked.steps), stepsFrom: "plan", nextCursor: null };
  }
  if (!leg.guide) return { ...intervalsOf(leg, null), stepsFrom: null, nextCursor: null };

  // These are the watch's steps, so its own settings may say what their zones were.
  const athlete = await getAthlete(db, activity.athleteId);
  const thresholds = thresholdsFor(recording, activity.localDate, {
    athlete,
    thresholds: await thresholdsOf(db, athlete.id),
  });
  const steps = resolveSteps(leg.guide.steps, leg.sport, thresholds);
  return { ...intervalsOf(leg, steps), stepsFrom: "file", nextCursor: null };
}

/** Stores the verdict with a plan's link. Whatever changes meanwhile has queued a check of its own. */
export async function checkReps(deps: Platform, { payload, signal }: Job<{ planId: string }>): Promise<void> {
  const [plan] = await plansWhere(deps.db, (eb) => eb("id", "=", payload.planId));
  if (!plan?.link || !awaitsCheck(plan.link)) return;
  const activity = await doneById(deps.db, plan.link.activityId);
  const asked = activity && (await askedOf(deps.db, plan, activity));
  if (!activity || !asked?.key) return;

  const { key } = asked;
  const leg = await openLeg(deps, { id: activity.id, leg: String(asked.leg), signal }).then(
    (opened) => opened.leg,
    (error: unknown) => {
      // Trying again would not bring back an original that is lost, so the verdict is that we cannot tell.
      if (error instanceof Refusal || error instanceof UnreadableFile) return unsampled(plan.sport, 0);
      throw error;
    },
  );
  const { reps } = intervalsOf(leg, asked.steps);
  if (!reps) return;
  await deps.db.transact(async (tx) => {
    await lockAthlete(tx, plan.athleteId);
    const changed = await relink(deps, tx, plan.athleteId, [plan.date], { key, reps });
    announce(
      deps,
      tx,
      changed.map((one) => planEvent("plan.updated", one, "recompute")),
    );
  });
}
