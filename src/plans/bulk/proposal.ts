import type { Athlete, AthleteIds } from "../../athletes/athletes.ts";
import { dateInZone } from "../../athletes/local-time.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { lockAll } from "../create.ts";
import { type Draft, draftOf } from "../draft.ts";
import type { MarkView } from "../marks/view.ts";
import type { EnrolmentState } from "../programmes/enrolments.ts";
import type { Contents } from "../programmes/view.ts";
import type { StoredPlan } from "../view.ts";
import type { BulkAction, Left } from "./view.ts";

/** Only in the record of what was cleared: the programme that had put it on its date. */
type Placed = { placedBy?: string };

export type PlanState = Omit<Draft, "athleteId"> &
  Pick<StoredPlan, "origin" | "externalId"> &
  Placed & { done: boolean };

export type MarkState = Omit<MarkView, "id" | "athleteId"> & Placed;

interface States {
  plan: PlanState;
  mark: MarkState;
  enrolment: EnrolmentState;
}

/** Null stands for "does not exist". */
export interface EditOf<Kind extends keyof States> {
  kind: Kind;
  id: string;
  athleteId: string;
  was: States[Kind] | null;
  became: States[Kind] | null;
}
export type Edit = EditOf<"plan"> | EditOf<"mark"> | EditOf<"enrolment">;

/** A plan that a change passes by. */
export type Passed = Left & { kind: "left"; athleteId: string };

export type LockedAthlete = Athlete & { today: string };

/** All that a change to many plans would do, worked out with nothing written. */
export interface Proposal {
  athletes: LockedAthlete[];
  steps: (Edit | Passed)[];
  /** Athletes for whom there is nothing to do, since they have the programme from that date. */
  alreadyAssigned?: string[];
  /** The input to blame for a date that is out of range. */
  dateField?: string;
  programmeId?: string;
  /** The `entriesHashOf` a programme that is assigned or withdrawn. */
  programmeEntries?: string;
  programmeEdit?: ProgrammeEdit;
  /** Set if it changes what a group's later members get. */
  writeForGroups?: ((changeId: string) => Promise<unknown>) | undefined;
}

export interface ProgrammeEdit {
  was: Contents;
  became: Contents;
  /** The `keyOfEnrolment` of each that it reached. */
  enrolmentKeys: string[];
}

/** `propose` takes the locks, so what it reads still holds when the same transaction writes. */
export interface Operation {
  action: BulkAction;
  propose(tx: Tx): Promise<Proposal>;
}

export function stepsOf<Kind extends (Edit | Passed)["kind"]>(
  steps: (Edit | Passed)[],
  kind: Kind,
): Extract<Edit | Passed, { kind: Kind }>[] {
  return steps.filter((step): step is Extract<Edit | Passed, { kind: Kind }> => step.kind === kind);
}

/** Refuses an athlete who is not `among`. */
export async function lockNamed(
  { clock }: Platform,
  tx: Tx,
  among: AthleteIds,
  ids: string[],
): Promise<LockedAthlete[]> {
  const athletes = ids.length === 0 ? [] : await lockAll(tx, among, ids);
  return athletes.map((athlete) => ({ ...athlete, today: dateInZone(clock.now(), athlete.timeZone) }));
}

/** Leaves out, without a word, an athlete who is not `among`: a former coach changes and learns nothing. */
export async function lockSeen(
  deps: Platform,
  tx: Tx,
  among: AthleteIds,
  of: { athleteId: string }[],
): Promise<LockedAthlete[]> {
  const ids = [...new Set(of.map(({ athleteId }) => athleteId))];
  const seen = ids.length === 0 ? [] : await among.where("athletes.id", "in", ids).execute();
  return lockNamed(
    deps,
    tx,
    among,
    seen.map(({ id }) => id),
  );
}

export function stateOf(plan: StoredPlan): PlanState {
  const { athleteId: _, ...draft } = draftOf("", plan);
  return { ...draft, origin: plan.origin, externalId: plan.externalId, done: plan.link !== null };
}

/** Null deletes it. */
export function edited(plan: StoredPlan, changes: Partial<PlanState> | null): EditOf<"plan"> {
  const was = stateOf(plan);
  return { kind: "plan", id: plan.id, athleteId: plan.athleteId, was, became: changes && { ...was, ...changes } };
}

export function passed(
  { id, athleteId, date, name }: Pick<StoredPlan, "athleteId" | "date" | "name"> & { id?: string },
  reason: Left["reason"],
): Passed {
  return { kind: "left", planId: id ?? null, athleteId, date, name, reason };
}

/** A change for all reaches a plan that is neither done, nor past, nor adjusted for its athlete. */
export function editedForAll(plan: StoredPlan, today: string, changes: Partial<PlanState> | null): Edit | Passed {
  if (plan.link) return passed(plan, "done");
  if (plan.date < today || (changes?.date ?? today) < today) return passed(plan, "past");
  return plan.origin?.adjusted ? passed(plan, "adjusted") : edited(plan, changes);
}
