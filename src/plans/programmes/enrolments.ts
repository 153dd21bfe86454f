import type { Queries, Tx } from "../../platform/db/database.ts";
import type { Tables } from "../../platform/db/schema/tables.ts";
import { addDays } from "../../training/dates.ts";

export type EnrolmentState = Omit<Tables["enrolments"], "id" | "athleteId" | "shifts"> & {
  shifts: { from: string; to: string; days: number }[];
};

export interface Enrolment {
  id: string;
  athleteId: string;
  state: EnrolmentState;
}

function enrolmentOfRow({ id, athleteId, shifts, ...state }: Tables["enrolments"]): Enrolment {
  return { id, athleteId, state: { ...state, shifts: JSON.parse(shifts) } };
}

/** Earliest first. */
export async function enrolmentsIn(db: Queries, programmeId: string): Promise<Enrolment[]> {
  const rows = db.selectFrom("enrolments").selectAll().where("programmeId", "=", programmeId);
  return (await rows.orderBy("startDate").orderBy("athleteId").execute()).map(enrolmentOfRow);
}

export async function enrolmentsOf(db: Queries, athleteIds: string[]): Promise<Enrolment[]> {
  if (athleteIds.length === 0) return [];
  return (await db.selectFrom("enrolments").selectAll().where("athleteId", "in", athleteIds).execute()).map(
    enrolmentOfRow,
  );
}

/** Null ends it. */
export async function writeEnrolment(
  tx: Tx,
  id: string,
  athleteId: string,
  state: EnrolmentState | null,
): Promise<void> {
  await tx.deleteFrom("enrolments").where("id", "=", id).execute();
  if (!state) return;
  await tx
    .insertInto("enrolments")
    .values({ id, athleteId, ...state, shifts: JSON.stringify(state.shifts) })
    // After a merge of profiles, the athlete may be in the assignment under another id.
    .onConflict((row) => row.doNothing())
    .execute();
}

/** Where a day of the programme falls for this athlete. */
export function dateOfDay({ startDate, shifts }: EnrolmentState, day: number): string {
  return shifts.reduce(
    (date, { from, to, days }) => (date >= from && date <= to ? addDays(date, days) : date),
    addDays(startDate, day - 1),
  );
}
