import { isDeepStrictEqual } from "node:util";
import { byAthlete } from "../../athletes/by-athlete.ts";
import type { Queries } from "../../platform/db/database.ts";
import { idOf } from "../../platform/ids.ts";
import type { Platform } from "../../platform/platform.ts";
import { markStatesById } from "../bulk/marks.ts";
import { type Edit, editedForAll, type LockedAthlete, type MarkState, type Passed, passed } from "../bulk/proposal.ts";
import { plansWhere } from "../stored-plans.ts";
import type { StoredPlan } from "../view.ts";
import { dateOfDay, type Enrolment } from "./enrolments.ts";
import type { Contents, MarkEntry, PlanEntry } from "./view.ts";

interface Difference<Entry> {
  id: string;
  was: Entry | undefined;
  became: Entry | undefined;
}

/**
 * What a change of a programme does to the calendars of those enrolled in it. To assign it is to change it from
 * nothing, and to withdraw it is to change it to nothing. Days before an athlete's `today` are left alone.
 */
export async function followProgramme(
  deps: Platform,
  db: Queries,
  athletes: LockedAthlete[],
  enrolments: Enrolment[],
  { was, became }: { was: Contents; became: Contents },
): Promise<(Edit | Passed)[]> {
  const todays = new Map(athletes.map(({ id, today }) => [id, today]));
  const reached = enrolments.filter(({ athleteId }) => todays.has(athleteId));
  if (reached.length === 0) return [];
  const planChanges = differences(was.plans, became.plans);
  const markChanges = differences(was.marks, became.marks);
  const assignmentIds = [...new Set(reached.map(({ state }) => state.assignmentId))];
  const plansOf = byAthlete(
    await plansWhere(db, (eb) => eb("assignmentId", "in", assignmentIds).and("athleteId", "in", [...todays.keys()])),
  );
  const marks = await markStatesById(
    db,
    reached.flatMap((enrolment) => markChanges.map((entry) => markIdOf(enrolment, entry))),
  );

  return reached.flatMap((enrolment) => {
    const today = todays.get(enrolment.athleteId) ?? "";
    const plans = plansOf(enrolment.athleteId).filter(
      ({ origin }) => origin?.assignmentId === enrolment.state.assignmentId,
    );
    return [
      ...planChanges.flatMap((change) =>
        followPlan(
          deps,
          enrolment,
          today,
          change,
          plans.filter(({ origin }) => origin?.entryId === change.id),
        ),
      ),
      ...markChanges.flatMap((change) => followMark(enrolment, today, change, marks.get(markIdOf(enrolment, change)))),
    ];
  });
}

function differences<Entry extends { id: string }>(before: Entry[], after: Entry[]): Difference<Entry>[] {
  const [was, became] = [before, after].map((entries) => new Map(entries.map((entry) => [entry.id, entry])));
  return [...new Set([...after, ...before].map(({ id }) => id))]
    .map((id) => ({ id, was: was?.get(id), became: became?.get(id) }))
    .filter((entry) => !isDeepStrictEqual(entry.was, entry.became));
}

/** A plan that its athlete no longer has was deleted on purpose, and stays so. One that they moved keeps its date. */
function followPlan(
  { newId }: Platform,
  { athleteId, state }: Enrolment,
  today: string,
  { was, became }: Difference<PlanEntry>,
  plans: StoredPlan[],
): (Edit | Passed)[] {
  if (!became) return plans.map((plan) => editedForAll(plan, today, null));
  const { id: entryId, day, ...asked } = became;
  const date = dateOfDay(state, day);
  if (was) {
    const usual = dateOfDay(state, was.day);
    return plans.map((plan) => editedForAll(plan, today, { ...asked, date: plan.date === usual ? date : plan.date }));
  }
  if (plans.length > 0) return [];
  if (date < today) return [passed({ athleteId, date, name: asked.name }, "past")];
  const origin = { assignmentId: state.assignmentId, programmeId: state.programmeId, entryId, adjusted: false };
  return [
    {
      kind: "plan",
      id: newId(),
      athleteId,
      was: null,
      became: { ...asked, date, origin, externalId: null, done: false },
    },
  ];
}

function followMark(
  enrolment: Enrolment,
  today: string,
  change: Difference<MarkEntry>,
  now: MarkState | undefined,
): Edit[] {
  const [was = null, became = null] = [change.was, change.became].map((entry): MarkState | undefined => {
    const date = entry && dateOfDay(enrolment.state, entry.day);
    return entry && date ? { kind: entry.kind, startDate: date, endDate: date, text: entry.text } : undefined;
  });
  const isUntouched = isDeepStrictEqual(now ?? null, was);
  if (!isUntouched || [was, became].some((mark) => mark && mark.startDate < today)) return [];
  return [{ kind: "mark", id: markIdOf(enrolment, change), athleteId: enrolment.athleteId, was, became }];
}

/** A day mark does not name its origin. Its id follows from it instead. */
function markIdOf(enrolment: Enrolment, entry: { id: string }): string {
  return idOf(enrolment.id, entry.id);
}

export async function markIdsOf(db: Queries, enrolments: Enrolment[]): Promise<Set<string>> {
  const ids = new Set<string>();
  for (const enrolment of enrolments) {
    const programme = db.selectFrom("programmes").select("contents").where("id", "=", enrolment.state.programmeId);
    const { marks = [] }: Partial<Contents> = JSON.parse((await programme.executeTakeFirst())?.contents ?? "{}");
    for (const entry of marks) ids.add(markIdOf(enrolment, entry));
  }
  return ids;
}
