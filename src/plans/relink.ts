import type { Queries, Tx } from "../platform/db/database.ts";
import { isIn, prepared } from "../platform/db/prepared.ts";
import type { Platform } from "../platform/platform.ts";
import type { ManualLink } from "../training/plans.ts";
import type { ActivityView } from "../vocabulary/activity.ts";
import { doneOn } from "./done.ts";
import { isByReference } from "./followed.ts";
import { linksOf } from "./pairing.ts";
import { awaitsCheck, type Checked, queueChecks, withReps } from "./reps.ts";
import { plansWhere } from "./stored-plans.ts";
import type { StoredPlan } from "./view.ts";

const plannedDates = prepared(
  (db, { athleteId, dates, recordingIds }: { athleteId: string; dates: string[]; recordingIds: string[] }) =>
    db
      .selectFrom("plans")
      .select("date")
      .where("athleteId", "=", athleteId)
      .where(isIn(db, "date", dates))
      .unionAll(
        db
          .selectFrom("manualLinks")
          .innerJoin("plans", "plans.id", "planId")
          .select("date")
          .where(isIn(db, "recordingId", recordingIds)),
      ),
);

/**
 * The dates to pair again after these activities changed: none, at the cost of one query, unless a plan is on one
 * of their dates or a person has tied one to their recordings.
 */
export async function datesToRelink(db: Queries, athleteId: string, activities: ActivityView[]): Promise<string[]> {
  const dates = [...new Set(activities.map(({ localDate }) => localDate))];
  const recordingIds = [...new Set(activities.flatMap(({ recordings }) => recordings.map(({ id }) => id)))];
  const planned = await plannedDates(db, { athleteId, dates, recordingIds });
  return planned.length === 0 ? [] : [...dates, ...planned.map(({ date }) => date)];
}

/** Pairs whole days from nothing, and returns the plans whose link changed. The caller holds the athlete's lock. */
export async function relink(
  deps: Platform,
  tx: Tx,
  athleteId: string,
  seeds: string[],
  checked?: Checked,
): Promise<StoredPlan[]> {
  if (seeds.length === 0) return [];
  const { dates, words } = await tiedTo(tx, athleteId, [...new Set(seeds)]);
  const plans = await plansWhere(tx, (eb) => eb("athleteId", "=", athleteId).and("date", "in", dates));
  const activities = await doneOn(tx, athleteId, dates);
  const links = linksOf(plans, activities, words);

  const changed: StoredPlan[] = [];
  const unchecked: StoredPlan[] = [];
  for (const plan of plans) {
    const paired = links.get(plan.id);
    const link = paired ? await withReps(tx, paired, { plan, activities, checked }) : null;
    // A check that asked for more checks could go on for ever, and any other that is due is queued already.
    if (awaitsCheck(link) && (!checked || link?.repsKey !== plan.link?.repsKey)) unchecked.push(plan);
    if (JSON.stringify(link) === JSON.stringify(plan.link)) continue;
    await tx
      .updateTable("plans")
      .set({ link: link && JSON.stringify(link) })
      .where("id", "=", plan.id)
      .execute();
    changed.push({ ...plan, link });
  }
  await queueChecks(deps, tx, unchecked);
  return changed;
}

/** One at most, except that a multisport activity may have one for each sport. */
export async function plansLinkedTo(db: Queries, { id, athleteId, localDate }: ActivityView): Promise<StoredPlan[]> {
  const { dates } = await tiedTo(db, athleteId, [localDate]);
  const plans = await plansWhere(db, (eb) => eb("athleteId", "=", athleteId).and("date", "in", dates));
  return plans.filter(({ link }) => link?.activityId === id);
}

/** A manual link may cross dates, and then neither can be paired without the other. */
export async function tiedTo(
  db: Queries,
  athleteId: string,
  dates: string[],
): Promise<{ dates: string[]; words: ManualLink[] }> {
  const words = db
    .selectFrom("manualLinks")
    .innerJoin("plans", "plans.id", "planId")
    .innerJoin("recordings", "recordings.id", "recordingId")
    .innerJoin("activities", "activities.id", "activityId")
    .select(["manualLinks.id", "planId", "activityId", "linked", "date", "localDate"])
    .where("hidden", "=", 0);
  const rows = await words
    .where("plans.athleteId", "=", athleteId)
    .where("date", "in", dates)
    .union(words.where("activities.athleteId", "=", athleteId).where("localDate", "in", dates))
    .execute();

  const reached = new Set([...dates, ...rows.flatMap(({ date, localDate }) => [date, localDate])]);
  if (reached.size > new Set(dates).size) return tiedTo(db, athleteId, [...reached]);
  rows.sort((a, b) => (a.id < b.id ? -1 : 1));
  return {
    dates,
    words: rows.map(({ id, planId, activityId, linked }) => ({
      planId,
      activityId,
      linked: linked === 1,
      byReference: isByReference(id),
    })),
  };
}
