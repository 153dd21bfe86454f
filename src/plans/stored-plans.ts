import type { Expression, ExpressionBuilder, Selectable, SelectQueryBuilder, SqlBool } from "kysely";
import type { NewEvent } from "../events/outbox.ts";
import { chunks } from "../platform/batch.ts";
import type { Queries } from "../platform/db/database.ts";
import { isIn, prepared } from "../platform/db/prepared.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import type { Cause } from "../vocabulary/notice.ts";
import type { Sport } from "../vocabulary/sport.ts";
import type { PlanOrigin, StoredPlan } from "./view.ts";

type Which = (eb: ExpressionBuilder<Tables, "plans">) => Expression<SqlBool>;

export function planOfRow(row: Selectable<Tables["plans"]>): StoredPlan {
  const { assignmentId, programmeId, entryId, adjusted } = row;
  const { estimated = [], missing = [] } = JSON.parse(row.figuring ?? "{}");
  // Named one by one, since taking the rest of a row this wide costs more than reading it.
  return {
    id: row.id,
    athleteId: row.athleteId,
    externalId: row.externalId,
    date: row.date,
    // Only a checked sport is written.
    sport: row.sport as Sport,
    name: row.name,
    notes: row.notes,
    durationS: row.durationS,
    distanceM: row.distanceM,
    load: row.load,
    workout: row.workout,
    steps: JSON.parse(row.steps ?? "null"),
    estimated,
    missing,
    sending: JSON.parse(row.sending ?? "[]"),
    origin: assignmentId ? { assignmentId, programmeId, entryId, adjusted: adjusted === 1 } : null,
    link: JSON.parse(row.link ?? "null"),
  };
}

export function originColumns(origin?: PlanOrigin | null): Pick<Tables["plans"], keyof PlanOrigin> {
  const { assignmentId = null, programmeId = null, entryId = null, adjusted } = origin ?? {};
  return { assignmentId, programmeId, entryId, adjusted: adjusted ? 1 : 0 };
}

/** By date, then by age. */
export async function plansWhere(db: Queries, which: Which): Promise<StoredPlan[]> {
  return (await db.selectFrom("plans").selectAll().where(which).orderBy("date").orderBy("id").execute()).map(planOfRow);
}

export async function plansById(db: Queries, ids: string[]): Promise<Map<string, StoredPlan>> {
  const plans = new Map<string, StoredPlan>();
  for (const some of chunks(ids))
    for (const plan of await plansWhere(db, (eb) => eb("id", "in", some))) plans.set(plan.id, plan);
  return plans;
}

export function plansBetween(db: Queries, athleteIds: string[], from: string, to: string): Promise<StoredPlan[]> {
  return plansWhere(db, (eb) => eb("athleteId", "in", athleteIds).and("date", ">=", from).and("date", "<=", to));
}

type Between = { ids: string[]; from: string; to: string };

function between(db: Queries, { ids, from, to }: Between): SelectQueryBuilder<Tables, "plans", object> {
  return db
    .selectFrom("plans")
    .where(isIn(db, "athleteId", ids))
    .where("date", ">=", from)
    .where("date", "<=", to)
    .orderBy("athleteId")
    .orderBy("date")
    .orderBy("id");
}

const readOpen = prepared((db, range: Between) => between(db, range).selectAll().where("link", "is", null));

/** Those that no activity is linked to, each athlete's by date and then by age. */
export async function openPlansBetween(db: Queries, range: Between): Promise<StoredPlan[]> {
  return (await readOpen(db, range)).map(planOfRow);
}

/** What each asks for in all, in the same order. It leaves out the steps, which are most of a plan. */
export const planAmountsBetween = prepared((db, range: Between) =>
  between(db, range)
    .select(["athleteId", "date", "sport", "durationS", "distanceM", "load"])
    .select((eb) => eb("link", "is not", null).as("isDone"))
    .$narrowType<{ sport: Sport }>(),
);

export async function athleteOfPlan(db: Queries, id: string): Promise<string | undefined> {
  return (await db.selectFrom("plans").select("athleteId").where("id", "=", id).executeTakeFirst())?.athleteId;
}

export function planEvent(
  type: `plan.${"created" | "updated"}`,
  plan: StoredPlan,
  origin: Cause | "sending",
): NewEvent {
  return { type, athleteId: plan.athleteId, data: { origin, planId: plan.id, plan } };
}
