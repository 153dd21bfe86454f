import { athletesSeenBy, type Viewer } from "../../accounts/access.ts";
import { dateAtOffset } from "../../athletes/local-time.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import type { Tx } from "../../platform/db/database.ts";
import { addDays, daysBetween } from "../../training/dates.ts";
import { applyChangeIn } from "../bulk/apply.ts";
import { assignProgramme } from "./assign.ts";
import { lengthOf } from "./contents.ts";
import { enrolmentsOf } from "./enrolments.ts";

/** Gives a group's new members what is left of each programme that the group has. Its owner can undo that. */
export async function enrolJoiners(
  deps: ConnectionDeps,
  tx: Tx,
  viewer: Viewer,
  { groupId, joiners }: { groupId: string; joiners: string[] },
): Promise<void> {
  const ofGroup = tx.selectFrom("enrolments").where("groupId", "=", groupId);
  const programmes = await tx
    .selectFrom("programmes")
    .select(["id", "coachId", "contents"])
    .where("id", "in", ofGroup.select("programmeId"))
    .where("deletedAt", "is", null)
    .orderBy("id")
    .execute();
  const held = await enrolmentsOf(tx, joiners);
  const today = dateAtOffset(deps.clock.now(), 0);
  for (const { id, coachId, contents } of programmes) {
    const owner: Viewer = coachId ? { ...viewer, kind: "person", id: coachId } : { ...viewer, kind: "key" };
    const length = lengthOf(JSON.parse(contents));
    // A former athlete's enrolment is reached by no edit or withdrawal, so it does not say what the group has.
    const given = await ofGroup
      .select(["startDate", "endDate"])
      .distinct()
      .where("programmeId", "=", id)
      .where("athleteId", "in", athletesSeenBy(tx, owner))
      .orderBy("startDate")
      .execute();
    for (const { startDate, endDate } of given) {
      // Whoever is on it from another day, as in the group that they came from, would have it twice over.
      const onIt = held
        .filter(({ state }) => state.programmeId === id && Math.abs(daysBetween(state.startDate, startDate)) < length)
        .map(({ athleteId }) => athleteId);
      const lacking = joiners.filter((athleteId) => !onIt.includes(athleteId));
      if (lacking.length === 0 || addDays(startDate, length) <= today) continue;
      const input = { groupId, startDate, endDate: endDate ?? undefined, onClash: "add", includePast: false } as const;
      await applyChangeIn(deps, tx, owner, assignProgramme(deps, owner, id, input, lacking));
    }
  }
}
