import { isDeepStrictEqual } from "node:util";
import type { Viewer } from "../../accounts/access.ts";
import { byAthlete } from "../../athletes/by-athlete.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { chunks } from "../../platform/batch.ts";
import type { Tx } from "../../platform/db/database.ts";
import { checkPlanDate } from "../create.ts";
import { writeEnrolment } from "../programmes/enrolments.ts";
import { planRefusal } from "../refusals.ts";
import { plansById } from "../stored-plans.ts";
import { authorOf } from "./history.ts";
import { writeMarks } from "./marks.ts";
import { type Edit, type Operation, type Proposal, stateOf, stepsOf } from "./proposal.ts";
import type { BulkChange } from "./view.ts";
import { writePlans } from "./write-plans.ts";

/** A daily workout for 16 weeks, for about 90 athletes. More would hold their locks long enough to delay their workouts. */
export const MOST_CHANGED = 10_000;

export function applyChange(deps: ConnectionDeps, viewer: Viewer, operation: Operation): Promise<BulkChange> {
  return deps.db.transact((tx) => applyChangeIn(deps, tx, viewer, operation));
}

/** Every change to many plans is made here: all of it or none, and with a record from which to undo it. */
export async function applyChangeIn(
  deps: ConnectionDeps,
  tx: Tx,
  viewer: Viewer,
  operation: Operation,
): Promise<BulkChange> {
  const proposal = await checkedProposal(deps, tx, operation);
  const edits = editsIn(proposal);
  const { programmeId = null, programmeEntries = null, programmeEdit, writeForGroups } = proposal;
  if (edits.length === 0 && !programmeEdit && !writeForGroups) return summaryOf(null, proposal);
  await writeProposal(deps, tx, proposal, { returning: false });

  const id = deps.newId();
  await tx
    .insertInto("bulkChanges")
    .values({
      id,
      author: authorOf(viewer),
      action: operation.action,
      programmeId,
      programmeEntries,
      programmeEdit: programmeEdit ? JSON.stringify(programmeEdit) : null,
      createdAt: deps.clock.now(),
    })
    .execute();
  await recordEdits(tx, id, edits);
  await writeForGroups?.(id);
  return summaryOf(id, proposal);
}

/** Without the edits that would change nothing. It refuses what is too large, or too far off. */
export async function checkedProposal(deps: ConnectionDeps, tx: Tx, operation: Operation): Promise<Proposal> {
  const proposal = await operation.propose(tx);
  const steps = proposal.steps.filter((step) => step.kind === "left" || !isDeepStrictEqual(step.was, step.became));
  const plans = stepsOf(steps, "plan");
  if (plans.length > MOST_CHANGED) throw planRefusal("tooManyChanged", { most: MOST_CHANGED });
  const dates = plans.flatMap(({ was, became }) => (became && became.date !== was?.date ? became.date : [])).sort();
  for (const date of [dates[0], dates.at(-1)]) {
    if (date) checkPlanDate(deps, proposal.athletes, proposal.dateField ?? "date", date);
  }
  return { ...proposal, steps };
}

export async function writeProposal(
  deps: ConnectionDeps,
  tx: Tx,
  proposal: Proposal,
  { returning }: { returning: boolean },
): Promise<void> {
  const { steps, programmeId = "", programmeEdit } = proposal;
  if (programmeEdit) {
    const contents = JSON.stringify(programmeEdit.became);
    await tx.updateTable("programmes").set({ contents }).where("id", "=", programmeId).execute();
  }
  for (const { id, athleteId, became } of stepsOf(steps, "enrolment")) await writeEnrolment(tx, id, athleteId, became);
  await writePlans(deps, tx, stepsOf(steps, "plan"), returning);
  await writeMarks(deps, tx, proposal);
}

function editsIn({ steps }: Proposal): Edit[] {
  return steps.filter((step) => step.kind !== "left");
}

/** A plan is recorded as it was stored, which may have given it a text or paired it. */
async function recordEdits(tx: Tx, changeId: string, edits: Edit[]): Promise<void> {
  const stored = await plansById(
    tx,
    stepsOf(edits, "plan").map(({ id }) => id),
  );
  const rows = edits.map(({ was, became, ...edit }) => {
    const plan = stored.get(edit.id);
    return {
      changeId,
      ...edit,
      was: was && JSON.stringify(was),
      became: became && JSON.stringify(plan ? stateOf(plan) : became),
    };
  });
  for (const chunk of chunks(rows)) await tx.insertInto("bulkEdits").values(chunk).execute();
}

export function summaryOf(id: string | null, { athletes, steps, alreadyAssigned = [] }: Proposal): BulkChange {
  const countsOf = (some: Proposal["steps"]): Pick<BulkChange, "created" | "updated" | "deleted"> => {
    const plans = stepsOf(some, "plan");
    const created = plans.filter(({ was }) => !was).length;
    const deleted = plans.filter(({ became }) => !became).length;
    return { created, updated: plans.length - created - deleted, deleted };
  };
  const stepsFor = byAthlete(steps);
  return {
    id,
    ...countsOf(steps),
    athletes: athletes.map(({ id: athleteId }) => {
      const own = stepsFor(athleteId);
      return {
        athleteId,
        ...countsOf(own),
        marks: stepsOf(own, "mark").length,
        alreadyAssigned: alreadyAssigned.includes(athleteId),
        left: stepsOf(own, "left").map(({ planId, date, name, reason }) => ({ planId, date, name, reason })),
        forecast: null,
      };
    }),
  };
}
