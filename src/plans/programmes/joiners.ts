import { athletesSeenBy, type Viewer } from "../../accounts/access.ts";
import { dateAtOffset } from "../../athletes/local-time.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import type { Tx } from "../../platform/db/database.ts";
import { addDays, daysBetween } from "../../training/dates.ts";
import { applyChangeIn } from "../bulk/apply.ts";
import type { Operation } from "../bulk/proposal.ts";
import { MOST_A_DAY } from "../create.ts";
import { MOST_MARKS_A_DAY } from "../marks/marks.ts";
import { assignProgramme } from "./assign.ts";
import { lengthOf } from "./contents.ts";
import { enrolmentsOf, fittedTo } from "./enrolments.ts";
import { standingAssignments } from "./group-assignments.ts";

/** Gives a group's new members what is left of each programme that the group has. Its owner can undo that. */
export async function enrolJoiners(
  deps: ConnectionDeps,
  tx: Tx,
  viewer: Viewer,
  { groupId, joiners }: { groupId: string; joiners: string[] },
): Promise<void> {
  const assignments = await standingAssignments(tx)
    .innerJoin("programmes", "programmes.id", "programmeId")
    .select(["coachId", "contents"])
    .where("groupId", "=", groupId)
    .where("deletedAt", "is", null)
    .orderBy("programmeId")
    .orderBy("startDate")
    .execute();
  const held = await enrolmentsOf(tx, joiners);
  const today = dateAtOffset(deps.clock.now(), 0);
  for (const given of assignments) {
    const { programmeId, assignmentId, endDate, coachId } = given;
    const owner: Viewer = coachId ? { ...viewer, kind: "person", id: coachId } : { ...viewer, kind: "key" };
    const length = lengthOf(JSON.parse(given.contents));
    // A former athlete's enrolment is reached by no edit, so it does not say when the others start.
    const peer = await tx
      .selectFrom("enrolments")
      .select("startDate")
      .where((eb) => eb.and({ programmeId, assignmentId }))
      .where("athleteId", "in", athletesSeenBy(tx, owner))
      .orderBy("startDate")
      .executeTakeFirst();
    if (!peer && endDate && endDate < today) continue;
    const { startDate } = peer ?? fittedTo(length, given, today);
    // Whoever is on it from another day, as in the group that they came from, would have it twice over.
    const onIt = held
      .filter(
        ({ state }) => state.programmeId === programmeId && Math.abs(daysBetween(state.startDate, startDate)) < length,
      )
      .map(({ athleteId }) => athleteId);
    const athleteIds = joiners.filter((athleteId) => !onIt.includes(athleteId));
    if (athleteIds.length === 0 || addDays(startDate, length) <= today) continue;
    const input = { athleteIds, startDate, endDate: endDate ?? undefined, onClash: "add", includePast: false } as const;
    const assigning = assignProgramme(deps, owner, programmeId, input, assignmentId);
    await applyChangeIn(deps, tx, owner, passingFullDays(assigning, athleteIds, startDate));
  }
}

/** One athlete's full day is no reason to refuse the edit of a group, so what does not fit there is left out. */
function passingFullDays({ action, propose }: Operation, athleteIds: string[], from: string): Operation {
  return {
    action,
    async propose(tx) {
      const proposal = await propose(tx);
      const counts = new Map<string, number>();
      function fits(kind: "plan" | "mark", athleteId: string, date: string): boolean {
        const count = (counts.get(kind + athleteId + date) ?? 0) + 1;
        counts.set(kind + athleteId + date, count);
        return count <= (kind === "plan" ? MOST_A_DAY : MOST_MARKS_A_DAY);
      }
      for (const [kind, table, column] of [
        ["plan", "plans", "date"],
        ["mark", "marks", "startDate"],
      ] as const) {
        const theirs = tx.selectFrom(table).where("athleteId", "in", athleteIds).where(column, ">=", from);
        for (const row of await theirs.select(["athleteId", `${column} as day`]).execute())
          fits(kind, row.athleteId, row.day);
      }
      const steps = proposal.steps.filter((step) => {
        if (step.kind === "plan" && step.became) return fits("plan", step.athleteId, step.became.date);
        return step.kind !== "mark" || !step.became || fits("mark", step.athleteId, step.became.startDate);
      });
      return { ...proposal, steps };
    },
  };
}
