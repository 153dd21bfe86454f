import { isDeepStrictEqual } from "node:util";
import { athletesSeenBy, type Viewer } from "../../accounts/access.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import type { Tx } from "../../platform/db/database.ts";
import { notFound } from "../../platform/refusal.ts";
import { enrolmentsIn, enrolmentsOf, keyOfEnrolment } from "../programmes/enrolments.ts";
import { followProgramme } from "../programmes/follow.ts";
import { undoForGroups } from "../programmes/group-assignments.ts";
import { placeOf } from "../programmes/layout.ts";
import { entriesHashOf, lockProgramme } from "../programmes/programmes.ts";
import { planRefusal } from "../refusals.ts";
import { plansById, plansWhere } from "../stored-plans.ts";
import { summaryOf, writeProposal } from "./apply.ts";
import { broughtUpToDate } from "./cleared.ts";
import { authorOf } from "./history.ts";
import { markStatesById } from "./marks.ts";
import {
  type Edit,
  type EditOf,
  type LockedAthlete,
  lockSeen,
  type Passed,
  type PlanState,
  type ProgrammeEdit,
  passed,
  stateOf,
  stepsOf,
} from "./proposal.ts";
import { shiftedBack } from "./undo-shift.ts";
import type { BulkChange } from "./view.ts";

/** Puts back whatever is still as the change left it, and says what it left alone. A second time it does nothing. */
export function undoChange(deps: ConnectionDeps, viewer: Viewer, id: string): Promise<BulkChange> {
  return deps.db.transact(async (tx) => {
    const change = await tx
      .selectFrom("bulkChanges")
      .selectAll()
      .where((eb) => eb.and({ id, author: authorOf(viewer) }))
      .forNoKeyUpdate()
      .executeTakeFirstOrThrow(() => notFound("change"));
    if (change.undoneAt !== null) return summaryOf(null, { athletes: [], steps: [] });

    const edit: ProgrammeEdit | undefined = JSON.parse(change.programmeEdit ?? "null");
    const programmeId = change.programmeId ?? "";
    const now = programmeId ? await lockProgramme(tx, viewer, programmeId) : undefined;
    if (edit && !isDeepStrictEqual(now, edit.became)) throw planRefusal("undoLaterFirst");
    // The record knows nothing of later entries: it would leave them behind, or bring back a calendar without them.
    if (now && change.programmeEntries && change.programmeEntries !== entriesHashOf(now)) {
      throw planRefusal("undoLaterFirst");
    }

    const rows = await tx.selectFrom("bulkEdits").selectAll().where("changeId", "=", id).execute();
    const enrolled = edit ? await enrolmentsIn(tx, programmeId) : [];
    const athletes = await lockSeen(deps, tx, athletesSeenBy(tx, viewer), [...rows, ...enrolled]);
    const seen = new Set(athletes.map((athlete) => athlete.id));
    const recorded = rows
      .filter(({ athleteId }) => seen.has(athleteId))
      .map(
        ({ changeId: _, was, became, ...row }): Edit => ({
          ...row,
          was: JSON.parse(was ?? "null"),
          became: JSON.parse(became ?? "null"),
        }),
      );

    const back = edit && { ...edit, was: edit.became, became: edit.was };
    const steps = back
      ? await editedBack(deps, tx, { athletes, programmeId, back }, recorded)
      : await takenBack(tx, change, athletes, recorded);
    const proposal = { athletes, steps, programmeId, programmeEdit: back };
    await writeProposal(deps, tx, proposal, { returning: true });
    await undoForGroups(tx, id);
    await tx.updateTable("bulkChanges").set({ undoneAt: deps.clock.now() }).where("id", "=", id).execute();
    return summaryOf(null, proposal);
  });
}

/** An edit of a programme is not taken back for someone from whom the programme has been withdrawn since. */
async function editedBack(
  deps: ConnectionDeps,
  tx: Tx,
  { athletes, programmeId, back }: { athletes: LockedAthlete[]; programmeId: string; back: ProgrammeEdit },
  recorded: Edit[],
): Promise<(Edit | Passed)[]> {
  const enrolments = await enrolmentsIn(tx, programmeId);
  // The record does not hold for whoever was given it or shifted since. They follow the way back as any other edit.
  const unrecorded = new Set(
    enrolments.filter((one) => !back.enrolmentKeys.includes(keyOfEnrolment(one))).map(({ athleteId }) => athleteId),
  );
  const asRecorded = new Set(enrolments.map(({ athleteId }) => athleteId).filter((id) => !unrecorded.has(id)));
  const followers = enrolments.filter(({ athleteId }) => unrecorded.has(athleteId));
  return [
    ...(await reversed(
      tx,
      recorded.filter(({ athleteId }) => asRecorded.has(athleteId)),
    )),
    ...(await followProgramme(deps, tx, athletes, followers, back)),
  ];
}

async function takenBack(
  tx: Tx,
  change: { id: string; action: string; createdAt: number },
  [athlete]: LockedAthlete[],
  recorded: Edit[],
): Promise<(Edit | Passed)[]> {
  if (!athlete) return [];
  // A block is one athlete's.
  if (change.action === "shift") return shiftedBack(tx, { ...change, athleteId: athlete.id }, recorded);
  return reversed(tx, change.action === "clear" ? await broughtUpToDate(tx, athlete, recorded) : recorded);
}

/** Where a deleted plan of a programme may not return to, since assigning again has made another. */
async function placesTaken(tx: Tx, edits: EditOf<"plan">[]): Promise<Set<string>> {
  const deleted = edits.flatMap(({ was, became }) => (!became && was?.origin?.entryId ? was.origin.assignmentId : []));
  if (deleted.length === 0) return new Set();
  const athleteIds = [...new Set(edits.map(({ athleteId }) => athleteId))];
  const plans = await plansWhere(tx, (eb) =>
    eb("assignmentId", "in", [...new Set(deleted)]).and("athleteId", "in", athleteIds),
  );
  return new Set(plans.map((plan) => placeOf(plan.athleteId, plan)));
}

async function reversed(tx: Tx, edits: Edit[]): Promise<(Edit | Passed)[]> {
  const idsOf = (kind: Edit["kind"]): string[] => stepsOf(edits, kind).map(({ id }) => id);
  const plans = await plansById(tx, idsOf("plan"));
  const marks = await markStatesById(tx, idsOf("mark"));
  const enrolments = await enrolmentsOf(tx, [...new Set(edits.map(({ athleteId }) => athleteId))]);
  const taken = await placesTaken(tx, stepsOf(edits, "plan"));

  return edits.flatMap((edit): Edit | Passed | [] => {
    if (edit.kind === "mark") return reversedIfUntouched(edit, marks.get(edit.id) ?? null);
    if (edit.kind === "enrolment")
      return reversedIfUntouched(edit, enrolments.find(({ id }) => id === edit.id)?.state ?? null);
    const plan = plans.get(edit.id);
    const now = plan ? stateOf(plan) : null;
    if (isSamePlan(now, edit.was)) return [];
    if (plan?.link && !edit.became?.done) return passed(plan, "done");
    if (!plan && edit.was && taken.has(placeOf(edit.athleteId, edit.was))) {
      return passed({ ...edit.was, athleteId: edit.athleteId }, "changedSince");
    }
    if (isSamePlan(now, edit.became)) return { ...edit, was: now, became: edit.was };
    // A change that moved nothing is undone wherever the plan has been moved to.
    if (
      now &&
      edit.was &&
      edit.was.date === edit.became?.date &&
      isSamePlan({ ...now, date: edit.was.date }, edit.became)
    ) {
      return { ...edit, was: now, became: { ...edit.was, date: now.date } };
    }
    const last = plan ?? edit.became;
    return last ? passed({ ...last, athleteId: edit.athleteId }, "changedSince") : [];
  });
}

function reversedIfUntouched<One extends EditOf<"mark"> | EditOf<"enrolment">>(edit: One, now: One["was"]): One | [] {
  return isDeepStrictEqual(now, edit.became) ? { ...edit, was: edit.became, became: edit.was } : [];
}

function isSamePlan(one: PlanState | null, other: PlanState | null): boolean {
  return isDeepStrictEqual(one && { ...one, done: false }, other && { ...other, done: false });
}
