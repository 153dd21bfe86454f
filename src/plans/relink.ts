import type { Queries, Tx } from "../platform/db/database.ts";
import { isIn, prepared } from "../platform/db/prepared.ts";
import type { ManualLink } from "../training/plans.ts";
import type { ActivityView } from "../vocabulary/activity.ts";
import { doneOn } from "./done.ts";
import { linksOf } from "./pairing.ts";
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
export async function relink(tx: Tx, athleteId: string, seeds: string[]): Promise<StoredPlan[]> {
  if (seeds.length === 0) return [];
  const { dates, words } = await tiedTo(tx, athleteId, [...new Set(seeds)]);
  const plans = await plansWhere(tx, (eb) => eb("athleteId", "=", athleteId).and("date", "in", dates));
  const links = linksOf(plans, await doneOn(tx, athleteId, dates), words);

  const changed: StoredPlan[] = [];
  for (const plan of plans) {
    const link = links.get(plan.id) ?? null;
    if (JSON.stringify(link) === JSON.stringify(plan.link)) continue;
    await tx
      .updateTable("plans")
      .set({ link: link && JSON.stringify(link) })
      .where("id", "=", plan.id)
      .execute();
    changed.push({ ...plan, link });
  }
  return changed;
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
  return { dates, words: rows.map(({ planId, activityId, linked }) => ({ planId, activityId, linked: linked === 1 })) };
}
