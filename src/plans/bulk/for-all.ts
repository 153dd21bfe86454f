import { athletesSeenBy, type Viewer } from "../../accounts/access.ts";
import type { Platform } from "../../platform/platform.ts";
import { notFound } from "../../platform/refusal.ts";
import { changedDraft } from "../draft.ts";
import { plansWhere } from "../stored-plans.ts";
import type { PlanInput, StoredPlan } from "../view.ts";
import { editedForAll, lockSeen, type Operation, type PlanState } from "./proposal.ts";

/** Changes a workout for everyone who was given it with this plan, or with null withdraws it. */
export function forAll(deps: Platform, viewer: Viewer, planId: string, changes: Partial<PlanInput> | null): Operation {
  return {
    action: changes ? "changeForAll" : "withdrawForAll",
    async propose(tx) {
      const among = athletesSeenBy(tx, viewer);
      const [named] = await plansWhere(tx, (eb) => eb("id", "=", planId).and("athleteId", "in", among));
      if (!named) throw notFound("plan");
      const { origin } = named;
      const read = (): Promise<StoredPlan[]> =>
        plansWhere(tx, (eb) =>
          origin
            ? eb("assignmentId", "=", origin.assignmentId).and("entryId", origin.entryId ? "=" : "is", origin.entryId)
            : eb("id", "=", planId),
        );
      const athletes = await lockSeen(deps, tx, among, await read());
      const todays = new Map(athletes.map(({ id, today }) => [id, today]));

      function changesTo(plan: StoredPlan, given: Partial<PlanInput>): Partial<PlanState> {
        // Someone who moved theirs to another day had a reason.
        const date = plan.date === named?.date ? (given.date ?? plan.date) : plan.date;
        // The changes were made to the plan that is named, and an adjusted one may not take them.
        const { athleteId: _, ...draft } = changedDraft(plan, { ...(!plan.origin?.adjusted && given), date });
        return draft;
      }
      const steps = (await read()).flatMap((plan) => {
        const today = todays.get(plan.athleteId);
        return today ? editedForAll(plan, today, changes && changesTo(plan, changes)) : [];
      });
      return { athletes, steps };
    },
  };
}
