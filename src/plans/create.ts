import { type Athlete, type AthleteIds, lockAthlete } from "../athletes/athletes.ts";
import { checkDate } from "../athletes/local-time.ts";
import { athleteRefusal } from "../athletes/refusals.ts";
import type { ConnectionDeps } from "../connections/deps.ts";
import { announce } from "../events/outbox.ts";
import { chunks } from "../platform/batch.ts";
import type { Queries, Tx } from "../platform/db/database.ts";
import { addDays, dayNumber } from "../training/dates.ts";
import { getPlan, planViews } from "./list.ts";
import { planRefusal } from "./refusals.ts";
import { relink } from "./relink.ts";
import { planEvent, plansBetween } from "./stored-plans.ts";
import type { PlanInput, PlanView, StoredPlan } from "./view.ts";

const MOST_DAYS_AHEAD = 550;
const MOST_A_DAY = 12;
/** Two a day for 500 athletes. More would hold their locks long enough to delay their workouts. */
const MOST_COPIED = 7000;

type Draft = Omit<StoredPlan, "id" | "link">;

export async function createPlan(deps: ConnectionDeps, athleteId: string, input: PlanInput): Promise<PlanView> {
  const [plan] = await deps.db.transact(async (tx) => {
    checkPlanDate(deps, [await lockAthlete(tx, athleteId)], "date", input.date);
    return addPlans(deps, tx, [draftOf(athleteId, input)]);
  });
  return getPlan(deps, plan?.id ?? "");
}

/** Gives each athlete a plan of their own, or none of them. */
export async function assignPlan(
  deps: ConnectionDeps,
  among: AthleteIds,
  { athleteIds, ...input }: PlanInput & { athleteIds: string[] },
): Promise<PlanView[]> {
  const plans = await deps.db.transact(async (tx) => {
    const athletes = await lockAll(tx, among, athleteIds);
    checkPlanDate(deps, athletes, "date", input.date);
    return addPlans(
      deps,
      tx,
      athletes.map(({ id }) => draftOf(id, input)),
    );
  });
  return planViews(deps, plans);
}

export interface WeekCopy {
  athleteIds: string[];
  /** The first of the seven days to copy, and the date it becomes. */
  from: string;
  to: string;
  /** Whose week everyone gets. By default each gets their own. */
  fromAthleteId?: string | undefined;
}

/** A plan that is already there is not added again, so copying twice is harmless. */
export async function copyWeek(deps: ConnectionDeps, among: AthleteIds, copy: WeekCopy): Promise<PlanView[]> {
  const { athleteIds, from, to, fromAthleteId } = copy;
  if (fromAthleteId !== undefined && !(await among.where("athletes.id", "=", fromAthleteId).executeTakeFirst())) {
    throw athleteRefusal("noSuchAthlete", { field: "fromAthleteId" });
  }
  const plans = await deps.db.transact(async (tx) => {
    const athletes = await lockAll(tx, among, athleteIds);
    checkPlanDate(deps, athletes, "to", addDays(to, 6));
    const week = await plansBetween(tx, fromAthleteId ? [fromAthleteId] : athleteIds, from, addDays(from, 6));
    const drafts = week.flatMap((plan) => {
      const date = addDays(plan.date, dayNumber(to) - dayNumber(from));
      return (fromAthleteId ? athletes.map(({ id }) => id) : [plan.athleteId]).map((id) =>
        draftOf(id, { ...plan, date }),
      );
    });
    if (drafts.length > MOST_COPIED) {
      throw planRefusal("tooManyCopied", { most: MOST_COPIED });
    }

    const there = await plansBetween(tx, athleteIds, to, addDays(to, 6));
    const known = new Set(there.map((plan) => JSON.stringify(draftOf(plan.athleteId, plan))));
    return addPlans(
      deps,
      tx,
      drafts.filter((draft) => !known.has(JSON.stringify(draft))),
    );
  });
  return planViews(deps, plans);
}

export function draftOf(athleteId: string, input: Omit<PlanInput, "sport"> & Pick<Draft, "sport">): Draft {
  const { date, sport, name = null, notes = null, durationS = null, distanceM = null, load = null } = input;
  return { athleteId, date, sport, name, notes, durationS, distanceM, load };
}

export function checkPlanDate({ clock }: ConnectionDeps, athletes: Athlete[], field: string, date: string): void {
  for (const timeZone of new Set(athletes.map((athlete) => athlete.timeZone))) {
    checkDate(field, date, { now: clock.now(), timeZone, mostDaysAhead: MOST_DAYS_AHEAD });
  }
}

/** Called once the plans are written. */
export async function checkRoom(db: Queries, athleteIds: string[], dates: string[]): Promise<void> {
  const full = await db
    .selectFrom("plans")
    .select("date")
    .where("athleteId", "in", athleteIds)
    .where("date", "in", dates)
    .groupBy(["athleteId", "date"])
    .having((eb) => eb(eb.fn.countAll(), ">", MOST_A_DAY))
    .executeTakeFirst();
  if (full) throw planRefusal("dayFull", { most: MOST_A_DAY, date: full.date });
}

/** In the order of their ids, so that two coaches cannot each wait for the other. */
async function lockAll(tx: Tx, among: AthleteIds, ids: string[]): Promise<Athlete[]> {
  const athletes = await tx
    .selectFrom("athletes")
    .selectAll()
    .where("id", "in", ids)
    .where("id", "in", among)
    .where("erasingSince", "is", null)
    .orderBy("id")
    .forNoKeyUpdate()
    .execute();
  const found = new Set(athletes.map(({ id }) => id));
  const missing = ids.findIndex((id) => !found.has(id));
  if (missing >= 0) throw athleteRefusal("noSuchAthlete", { field: `athleteIds.${missing}` });
  return athletes;
}

async function addPlans(deps: ConnectionDeps, tx: Tx, drafts: Draft[]): Promise<StoredPlan[]> {
  if (drafts.length === 0) return [];
  const rows = drafts.map((draft) => ({ id: deps.newId(), ...draft, link: null }));
  const athleteIds = [...new Set(drafts.map(({ athleteId }) => athleteId))];
  const dates = [...new Set(drafts.map(({ date }) => date))];
  for (const chunk of chunks(rows)) await tx.insertInto("plans").values(chunk).execute();
  await checkRoom(tx, athleteIds, dates);

  // Most plans are for days to come, which have nothing to pair them with.
  const trained = await tx
    .selectFrom("activities")
    .select("athleteId")
    .distinct()
    .where("athleteId", "in", athleteIds)
    .where("hidden", "=", 0)
    .where("localDate", "in", dates)
    .execute();
  const created = new Map<string, StoredPlan>(rows.map((plan) => [plan.id, plan]));
  const displaced: StoredPlan[] = [];
  for (const { athleteId } of trained) {
    for (const plan of await relink(tx, athleteId, dates)) {
      if (created.has(plan.id)) created.set(plan.id, plan);
      else displaced.push(plan);
    }
  }
  announce(deps, tx, [
    ...[...created.values()].map((plan) => planEvent("plan.created", plan, "edit")),
    ...displaced.map((plan) => planEvent("plan.updated", plan, "edit")),
  ]);
  return [...created.values()];
}
