import type { AthleteIds } from "../athletes/athletes.ts";
import { dateAtOffset } from "../athletes/local-time.ts";
import type { ConnectionDeps } from "../connections/deps.ts";
import { knownDaysOf } from "../connections/known-days.ts";
import { takeTurn } from "../formats/breathe.ts";
import { chunks } from "../platform/batch.ts";
import { DAY } from "../platform/clock.ts";
import { type Page, type PageRequest, pageByDate } from "../platform/page.ts";
import { notFound } from "../platform/refusal.ts";
import { type Knowledge, unpairedStatus } from "../training/plans.ts";
import { withContact } from "./contact.ts";
import { doneById } from "./done.ts";
import { plansLinkedTo } from "./relink.ts";
import { planOfRow, plansWhere } from "./stored-plans.ts";
import type { PlanView, StoredPlan } from "./view.ts";

/** Finding the known days of so many athletes holds the event loop for about 5 ms. */
const AT_ONCE = 50;

export interface PlanFilter {
  from?: string | undefined;
  to?: string | undefined;
  /** Only those of the day that it is for their athlete. */
  today?: boolean | undefined;
}

export function planView(plan: StoredPlan, knowledge: Knowledge): PlanView {
  return { ...plan, status: plan.link?.status ?? unpairedStatus(plan.date, knowledge) };
}

export async function planViews(
  deps: ConnectionDeps,
  plans: StoredPlan[],
  { today }: PlanFilter = {},
): Promise<PlanView[]> {
  if (plans.length === 0) return [];
  const athleteIds = [...new Set(plans.map(({ athleteId }) => athleteId))];
  return (await viewsFor(deps, athleteIds))(plans, { today });
}

/** Reads beforehand what statuses rest on, so that a transaction can end with its reply. */
export async function viewsFor(
  deps: ConnectionDeps,
  athleteIds: string[],
): Promise<(plans: StoredPlan[], filter?: PlanFilter) => PlanView[]> {
  const contacts = new Map<string, Knowledge>();
  for (const ids of chunks(athleteIds, AT_ONCE)) {
    if (athleteIds.length > AT_ONCE) await takeTurn();
    const athletes = await deps.db.selectFrom("athletes").selectAll().where("id", "in", ids).execute();
    const everyone = athletes.length > 0 ? await withContact(deps.db, await knownDaysOf(deps, athletes)) : [];
    for (const { athlete, contact } of everyone) contacts.set(athlete.id, contact);
  }
  return (plans, { today } = {}) =>
    plans.flatMap((plan) => {
      const contact = contacts.get(plan.athleteId);
      return contact && (!today || plan.date === contact.today) ? planView(plan, contact) : [];
    });
}

export async function getPlan(deps: ConnectionDeps, id: string): Promise<PlanView> {
  const [plan] = await planViews(deps, await plansWhere(deps.db, (eb) => eb("id", "=", id)));
  if (!plan) throw notFound("plan");
  return plan;
}

/** Earliest first. */
export async function listPlans(
  deps: ConnectionDeps,
  among: AthleteIds | [string],
  { from, to, today, ...page }: PlanFilter & PageRequest,
): Promise<Page<PlanView>> {
  let query = deps.db.selectFrom("plans").selectAll().where("athleteId", "in", among);
  if (from) query = query.where("date", ">=", from);
  if (to) query = query.where("date", "<=", to);
  if (today) {
    const around = [-DAY, 0, DAY].map((ms) => dateAtOffset(deps.clock.now() + ms, 0));
    query = query.where("date", "in", around);
  }
  const { items, nextCursor } = await pageByDate(query, "date", page);
  return { items: await planViews(deps, items.map(planOfRow), { today }), nextCursor };
}

export async function plansOfActivity(deps: ConnectionDeps, activityId: string): Promise<PlanView[]> {
  const activity = await doneById(deps.db, activityId);
  if (!activity) throw notFound("activity");
  return planViews(deps, await plansLinkedTo(deps.db, activity));
}
