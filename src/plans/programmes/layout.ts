import type { Queries } from "../../platform/db/database.ts";
import { idOf } from "../../platform/ids.ts";
import type { MarkState, PlanState } from "../bulk/proposal.ts";
import { dateOfDay, type Enrolment, type EnrolmentState } from "./enrolments.ts";
import type { Contents, MarkEntry, PlanEntry } from "./view.ts";

/** What their programmes ask of some athletes, and on which dates. */
export interface Layout {
  /** Those that are not deleted. */
  programmeIds: Set<string>;
  /** By `placeOf`. */
  plans: Map<string, Omit<PlanEntry, "id" | "day"> & { date: string }>;
  /** By id. */
  marks: Map<string, { programmeId: string; state: MarkState }>;
}

/** `programmeIds` are any to look for besides those of the enrolments. */
export async function layoutOf(db: Queries, enrolments: Enrolment[], programmeIds: string[] = []): Promise<Layout> {
  const layout: Layout = { programmeIds: new Set(), plans: new Map(), marks: new Map() };
  const ids = [...new Set([...programmeIds, ...enrolments.map(({ state }) => state.programmeId)])];
  if (ids.length === 0) return layout;
  const programmes = db.selectFrom("programmes").selectAll().where("id", "in", ids).where("deletedAt", "is", null);
  for (const { id: programmeId, contents } of await programmes.execute()) {
    const { plans, marks }: Contents = JSON.parse(contents);
    layout.programmeIds.add(programmeId);
    for (const enrolment of enrolments.filter(({ state }) => state.programmeId === programmeId)) {
      const { athleteId, state } = enrolment;
      for (const { id: entryId, day, ...asked } of plans) {
        const origin = { assignmentId: state.assignmentId, programmeId, entryId, adjusted: false };
        layout.plans.set(placeOf(athleteId, { origin }), { ...asked, date: dateOfDay(state, day) });
      }
      for (const entry of marks) {
        layout.marks.set(markIdOf(enrolment, entry), { programmeId, state: markOfEntry(state, entry) });
      }
    }
  }
  return layout;
}

/** Names an entry of a programme on one athlete's calendar. */
export function placeOf(athleteId: string, { origin }: Pick<PlanState, "origin">): string {
  return [athleteId, origin?.assignmentId, origin?.entryId].join(" ");
}

/** A day mark does not name its origin. Its id follows from it instead. */
export function markIdOf(enrolment: Enrolment, entry: { id: string }): string {
  return idOf(enrolment.id, entry.id);
}

export function markOfEntry(state: EnrolmentState, { kind, day, text }: MarkEntry): MarkState {
  const date = dateOfDay(state, day);
  return { kind, startDate: date, endDate: date, text };
}
