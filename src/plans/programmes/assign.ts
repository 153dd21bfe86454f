import { z } from "zod";
import { athletesSeenBy, type Viewer } from "../../accounts/access.ts";
import { getGroup } from "../../accounts/groups.ts";
import { lineOfText } from "../../athletes/athletes.ts";
import { LocalDate } from "../../athletes/local-time.ts";
import type { Queries } from "../../platform/db/database.ts";
import { idOf } from "../../platform/ids.ts";
import type { Platform } from "../../platform/platform.ts";
import { asIssue } from "../../platform/refusal.ts";
import { addDays } from "../../training/dates.ts";
import { MOST_CHANGED } from "../bulk/apply.ts";
import { avoidingClashes, withoutRepeatedMarks } from "../bulk/clashes.ts";
import { type Edit, lockNamed, lockSeen, type Operation } from "../bulk/proposal.ts";
import { checkPlanDate } from "../create.ts";
import { planRefusal } from "../refusals.ts";
import { EMPTY, lengthOf } from "./contents.ts";
import { dateOfDay, type Enrolment, enrolmentsIn } from "./enrolments.ts";
import { followProgramme } from "./follow.ts";
import { givingToGroup, withdrawingFromGroups } from "./group-assignments.ts";
import { entriesHashOf, getProgramme, lockProgramme } from "./programmes.ts";
import type { Assignment } from "./view.ts";

const MOST_ATHLETES = 500;

export const AssignmentInput = z
  .strictObject({
    athleteIds: z.array(lineOfText(100)).max(MOST_ATHLETES).optional(),
    groupId: lineOfText(100)
      .optional()
      .describe("Its members, besides any `athleteIds`. Whoever joins it later gets the programme too."),
    startDate: LocalDate.optional().describe("The date of day 1."),
    endDate: LocalDate.optional().describe("The date of its last day, such as that of a race."),
    onClash: z
      .enum(["add", "replace", "skip"])
      .default("add")
      .describe(
        "On a day that has a plan: add to it, replace it unless it was done, or skip the day. `skip` also skips rest days, days away and races.",
      ),
    includePast: z.boolean().default(false).describe("Plan the days that have passed too."),
  })
  .refine(({ startDate, endDate }) => !startDate !== !endDate, asIssue(planRefusal("startOrEnd")));

export function assignProgramme(
  deps: Platform,
  viewer: Viewer,
  programmeId: string,
  input: z.infer<typeof AssignmentInput>,
  /** An assignment that exists, even if nobody is in it. */
  joining?: string,
): Operation {
  const { athleteIds = [], groupId, endDate = null, onClash, includePast } = input;
  const dateField = endDate ? "endDate" : "startDate";
  return {
    action: "assign",
    async propose(tx) {
      const became = await lockProgramme(tx, viewer, programmeId);
      const members = groupId ? (await getGroup(tx, viewer, groupId)).athleteIds : [];
      const ids = [...new Set([...athleteIds, ...members])];
      if (ids.length === 0) throw planRefusal("nobodyToAssign");
      if (
        ids.length > MOST_ATHLETES ||
        ids.length * Math.max(became.plans.length, became.marks.length) > MOST_CHANGED
      ) {
        throw planRefusal("tooManyChanged", { most: MOST_CHANGED });
      }
      const athletes = await lockNamed(deps, tx, athletesSeenBy(tx, viewer), ids);
      const startDate = input.startDate ?? addDays(endDate ?? "", 1 - lengthOf(became));
      checkPlanDate(deps, athletes, dateField, endDate ?? startDate);

      const earlier = await enrolmentsIn(tx, programmeId);
      const assignmentId = joining ?? assignmentFrom(startDate, programmeId, earlier);
      // By its end too, since a programme that has grown by some days would now start on another date.
      const same = earlier.filter(
        ({ state }) =>
          state.assignmentId === assignmentId ||
          state.startDate === startDate ||
          (endDate && state.endDate === endDate),
      );
      const alreadyAssigned = same.map(({ athleteId }) => athleteId);
      const state = { programmeId, assignmentId, startDate, endDate, shifts: [] };
      const enrolments = athletes
        .filter(({ id }) => !alreadyAssigned.includes(id))
        .map(({ id }) => ({ id: idOf(assignmentId, id), athleteId: id, state }));

      const doers = includePast ? athletes.map((athlete) => ({ ...athlete, today: startDate })) : athletes;
      const all = await followProgramme(deps, tx, doers, enrolments, { was: EMPTY, became });
      const followed = await withoutRepeatedMarks(tx, all);
      const steps = [
        ...enrolments.map(
          ({ id, athleteId }): Edit => ({ kind: "enrolment", id, athleteId, was: null, became: state }),
        ),
        ...(onClash === "add" ? followed : await avoidingClashes(tx, followed, onClash)),
      ];
      const theirs = enrolments[0] ?? same.find(({ athleteId }) => ids.includes(athleteId));
      const given = { programmeId, assignmentId: theirs?.state.assignmentId ?? assignmentId, startDate, endDate };
      const writeForGroups = groupId ? await givingToGroup(tx, { ...given, groupId }) : undefined;
      const programmeEntries = entriesHashOf(became);
      return { athletes, steps, alreadyAssigned, programmeId, programmeEntries, dateField, writeForGroups };
    },
  };
}

/** Its id follows from its first day, unless an assignment that has since slid to another day has that one. */
function assignmentFrom(startDate: string, programmeId: string, earlier: Enrolment[]): string {
  const same = earlier.find(({ state }) => state.startDate === startDate);
  if (same) return same.state.assignmentId;
  const taken = new Set(earlier.map(({ state }) => state.assignmentId));
  let id = idOf(programmeId, startDate);
  while (taken.has(id)) id = idOf(id);
  return id;
}

/** From everyone in the assignment, or from one athlete. */
export function withdrawProgramme(
  deps: Platform,
  viewer: Viewer,
  {
    programmeId,
    assignmentId,
    athleteId,
  }: { programmeId: string; assignmentId: string; athleteId?: string | undefined },
): Operation {
  return {
    action: "withdraw",
    async propose(tx) {
      const was = await lockProgramme(tx, viewer, programmeId);
      const read = async (): Promise<Enrolment[]> =>
        (await enrolmentsIn(tx, programmeId)).filter(
          (one) => one.state.assignmentId === assignmentId && one.athleteId === (athleteId ?? one.athleteId),
        );
      const athletes = await lockSeen(deps, tx, athletesSeenBy(tx, viewer), await read());
      const enrolments = (await read()).filter((one) => athletes.some(({ id }) => id === one.athleteId));
      const steps = [
        ...enrolments.map(({ state, ...one }): Edit => ({ kind: "enrolment", ...one, was: state, became: null })),
        ...(await followProgramme(deps, tx, athletes, enrolments, { was, became: EMPTY })),
      ];
      const writeForGroups = athleteId ? undefined : await withdrawingFromGroups(tx, programmeId, assignmentId);
      return { athletes, steps, programmeId, programmeEntries: entriesHashOf(was), writeForGroups };
    },
  };
}

/** Earliest first, and with only those athletes whom the viewer sees. */
export async function listAssignments(db: Queries, viewer: Viewer, programmeId: string): Promise<Assignment[]> {
  const { days } = await getProgramme(db, viewer, programmeId);
  const seen = new Set((await athletesSeenBy(db, viewer).execute()).map(({ id }) => id));
  const assignments = new Map<string, Assignment>();
  for (const { athleteId, state } of (await enrolmentsIn(db, programmeId)).filter((one) => seen.has(one.athleteId))) {
    const { assignmentId: id, startDate } = state;
    const assignment = assignments.get(id) ?? {
      id,
      startDate,
      endDate: addDays(startDate, days - 1),
      targetDate: null,
      athletes: [],
    };
    assignment.targetDate ??= state.endDate;
    assignment.athletes.push({ athleteId, startDate: dateOfDay(state, 1), endDate: dateOfDay(state, days) });
    assignments.set(id, assignment);
  }
  return [...assignments.values()];
}
