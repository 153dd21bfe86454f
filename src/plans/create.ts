import { type Athlete, type AthleteIds, lockAthlete } from "../athletes/athletes.ts";
import { checkDate } from "../athletes/local-time.ts";
import { athleteRefusal } from "../athletes/refusals.ts";
import type { ConnectionDeps } from "../connections/deps.ts";
import { announce } from "../events/outbox.ts";
import { chunks } from "../platform/batch.ts";
import type { Queries, Tx } from "../platform/db/database.ts";
import { idOf } from "../platform/ids.ts";
import type { Page } from "../platform/page.ts";
import type { Platform } from "../platform/platform.ts";
import { notFound } from "../platform/refusal.ts";
import { addDays, daysBetween } from "../training/dates.ts";
import { type Draft, draftOf, newDraft } from "./draft.ts";
import { checkExternalIdFree } from "./external-id.ts";
import { figuringFor } from "./figuring.ts";
import { viewsFor } from "./list.ts";
import { planRefusal } from "./refusals.ts";
import { relink } from "./relink.ts";
import { originColumns, planEvent, planOfRow, plansBetween } from "./stored-plans.ts";
import type { OwnPlanInput, PlanOrigin, PlanView, StoredPlan } from "./view.ts";

/** Either way from today. Further off is a slip in the year, and the plan would never be seen. */
const MOST_DAYS_AWAY = 550;
export const MOST_A_DAY = 12;
/** Two a day for 500 athletes. More would hold their locks long enough to delay their workouts. */
const MOST_COPIED = 7000;

type NewPlan = Draft & Partial<Pick<StoredPlan, "id" | "origin">> & Pick<OwnPlanInput, "externalId">;
type Copy = NewPlan & { copyKey: string };

export async function createPlan(deps: ConnectionDeps, athleteId: string, input: OwnPlanInput): Promise<PlanView> {
  const draft = newDraft(athleteId, input);
  const views = await viewsFor(deps, [athleteId]);
  return deps.db.transact(async (tx) => {
    checkPlanDate(deps, [await lockAthlete(tx, athleteId)], "date", input.date);
    const [plan] = views(await addPlans(deps, tx, [{ ...draft, externalId: input.externalId }]));
    if (!plan) throw notFound("athlete");
    return plan;
  });
}

/** Gives each athlete a plan of their own, or none of them. */
export async function assignPlan(
  deps: ConnectionDeps,
  among: AthleteIds,
  { athleteIds, ...input }: OwnPlanInput & { athleteIds: string[] },
): Promise<Page<PlanView>> {
  const draft = newDraft("", input);
  const views = await viewsFor(deps, athleteIds);
  return deps.db.transact(async (tx) => {
    const athletes = await lockAll(tx, among, athleteIds);
    checkPlanDate(deps, athletes, "date", input.date);
    const origin = athletes.length > 1 ? sharedAs(deps.newId()) : null;
    const drafts = athletes.map(({ id }) => ({ ...draftOf(id, draft), externalId: input.externalId, origin }));
    return { items: views(await addPlans(deps, tx, drafts)), nextCursor: null };
  });
}

function sharedAs(assignmentId: string, adjusted = false): PlanOrigin {
  return { assignmentId, programmeId: null, entryId: null, adjusted };
}

/** Copies of one workout are one workout too, but not the same as the one that they were made from. */
function originOfCopy(
  { id, origin }: StoredPlan,
  days: number,
  { athleteIds, fromAthleteId }: WeekCopy,
): PlanOrigin | null {
  if (athleteIds.length < 2) return null;
  if (fromAthleteId) return sharedAs(idOf(id, days));
  return origin && sharedAs(idOf(origin.assignmentId, origin.entryId, days), origin.adjusted);
}

export interface WeekCopy {
  athleteIds: string[];
  /** The first of the seven days to copy, and the date it becomes. */
  from: string;
  to: string;
  /** Whose week everyone gets. By default each gets their own. */
  fromAthleteId?: string | undefined;
}

/** A plan that is already there is not added again, even if it was changed or moved, so copying twice is harmless. */
export async function copyWeek(deps: ConnectionDeps, among: AthleteIds, copy: WeekCopy): Promise<Page<PlanView>> {
  const { athleteIds, from, to, fromAthleteId } = copy;
  if (fromAthleteId !== undefined && !(await among.where("athletes.id", "=", fromAthleteId).executeTakeFirst())) {
    throw athleteRefusal("noSuchAthlete", { field: "fromAthleteId" });
  }
  const views = await viewsFor(deps, athleteIds);
  return deps.db.transact(async (tx) => {
    const athletes = await lockAll(tx, among, athleteIds);
    for (const date of [to, addDays(to, 6)]) checkPlanDate(deps, athletes, "to", date);
    const days = daysBetween(from, to);
    const week = await plansBetween(tx, fromAthleteId ? [fromAthleteId] : athleteIds, from, addDays(from, 6));
    const copies = week.flatMap((plan) =>
      (fromAthleteId ? athletes.map(({ id }) => id) : [plan.athleteId]).map((id) => ({
        ...draftOf(id, { ...plan, date: addDays(plan.date, days) }),
        copyKey: idOf(id, plan.id, days),
        origin: originOfCopy(plan, days, copy),
      })),
    );
    if (copies.length > MOST_COPIED) throw planRefusal("tooManyCopied", { most: MOST_COPIED });
    const there = await plansBetween(tx, athleteIds, to, addDays(to, 6));
    return { items: views(await addPlans(deps, tx, await notYetThere(tx, copies, there))), nextCursor: null };
  });
}

/** Each plan that is `there` stands for one copy at most, so two equal sessions on a day are both copied. */
async function notYetThere(tx: Tx, copies: Copy[], there: StoredPlan[]): Promise<Copy[]> {
  const athleteIds = [...new Set(copies.map(({ athleteId }) => athleteId))];
  const made = new Map<string | null, string>();
  for (const keys of chunks(copies.map(({ copyKey }) => copyKey))) {
    const earlier = tx.selectFrom("plans").select(["copyKey", "id"]).where("athleteId", "in", athleteIds);
    for (const { copyKey, id } of await earlier.where("copyKey", "in", keys).execute()) made.set(copyKey, id);
  }
  const contentsOf = (plan: Draft): string => JSON.stringify(draftOf(plan.athleteId, plan));
  const spokenFor = new Set(made.values());
  const spare = new Map<string, number>();
  for (const plan of there.filter(({ id }) => !spokenFor.has(id)).map(contentsOf)) {
    spare.set(plan, (spare.get(plan) ?? 0) + 1);
  }
  return copies.filter((copy) => {
    if (made.has(copy.copyKey)) return false;
    const equals = spare.get(contentsOf(copy)) ?? 0;
    spare.set(contentsOf(copy), equals - 1);
    return equals <= 0;
  });
}

export function checkPlanDate({ clock }: Platform, athletes: Athlete[], field: string, date: string): void {
  for (const timeZone of new Set(athletes.map((athlete) => athlete.timeZone))) {
    checkDate(field, date, { now: clock.now(), timeZone, mostDaysAhead: MOST_DAYS_AWAY, mostDaysBack: MOST_DAYS_AWAY });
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
export async function lockAll(tx: Tx, among: AthleteIds, ids: string[]): Promise<Athlete[]> {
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

/** The caller holds the athletes' locks. */
export async function addPlans(deps: ConnectionDeps, tx: Tx, drafts: (NewPlan | Copy)[]): Promise<StoredPlan[]> {
  if (drafts.length === 0) return [];
  for (const { athleteId, externalId } of drafts) await checkExternalIdFree(tx, athleteId, externalId);
  const columnsOf = await figuringFor(tx, drafts);
  const rows = drafts.map(({ id = deps.newId(), origin, ...draft }) => ({
    id,
    copyKey: null,
    ...columnsOf(draft),
    ...originColumns(origin),
    externalId: draft.externalId ?? null,
    sending: null,
    link: null,
  }));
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
  const created = new Map<string, StoredPlan>(rows.map((plan) => [plan.id, planOfRow(plan)]));
  const displaced: StoredPlan[] = [];
  for (const { athleteId } of trained) {
    for (const plan of await relink(deps, tx, athleteId, dates)) {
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
