import { lockAthlete } from "../athletes/athletes.ts";
import { announce } from "../events/outbox.ts";
import { chunks } from "../platform/batch.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import type { DateRange } from "../training/dates.ts";
import { draftOf } from "./draft.ts";
import { figuringFor } from "./figuring.ts";
import { relink } from "./relink.ts";
import { planEvent, planOfRow, plansWhere } from "./stored-plans.ts";

/** Works out again what the steps of an athlete's plans come to, and announces those that it changes. */
export async function refigurePlans(
  deps: Platform,
  { athleteId, from, to }: { athleteId: string } & DateRange<string | null>,
): Promise<void> {
  const plans = await deps.db
    .selectFrom("plans")
    .select("id")
    .where("athleteId", "=", athleteId)
    .where("date", ">=", from ?? "0000")
    .where("date", "<=", to ?? "9999-12-31")
    .where("steps", "is not", null)
    .orderBy("date", "desc")
    .execute();
  for (const ids of chunks(plans.map(({ id }) => id))) {
    await deps.db.transact(async (tx) => {
      await lockAthlete(tx, athleteId);
      const changed = await refigure(tx, ids);
      const relinked = await relink(
        deps,
        tx,
        athleteId,
        changed.map(({ date }) => date),
      );
      const refigured =
        changed.length === 0
          ? []
          : await plansWhere(tx, (eb) =>
              eb(
                "id",
                "in",
                changed.map(({ id }) => id),
              ),
            );
      const all = new Map([...relinked, ...refigured].map((plan) => [plan.id, plan]));
      announce(
        deps,
        tx,
        [...all.values()].map((plan) => planEvent("plan.updated", plan, "recompute")),
      );
    });
  }
}

/** Returns those that changed. The caller holds the athlete's lock, and announces them. */
export async function refigure(tx: Tx, ids: string[]): Promise<{ id: string; date: string }[]> {
  const rows = await tx.selectFrom("plans").selectAll().where("id", "in", ids).execute();
  const plans = rows.map((row) => ({ row, draft: draftOf(row.athleteId, planOfRow(row)) }));
  const columnsOf = await figuringFor(
    tx,
    plans.map(({ draft }) => draft),
  );
  const changed = [];
  for (const { row, draft } of plans) {
    const { durationS, distanceM, load, figuring } = columnsOf(draft);
    if (figuring === row.figuring && durationS === row.durationS && distanceM === row.distanceM && load === row.load)
      continue;
    await tx.updateTable("plans").set({ durationS, distanceM, load, figuring }).where("id", "=", row.id).execute();
    changed.push(row);
  }
  return changed;
}
