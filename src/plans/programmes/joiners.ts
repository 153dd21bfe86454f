import type { Viewer } from "../../accounts/access.ts";
import { dateAtOffset } from "../../athletes/local-time.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import type { Tx } from "../../platform/db/database.ts";
import { addDays } from "../../training/dates.ts";
import { applyChangeIn } from "../bulk/apply.ts";
import { assignProgramme } from "./assign.ts";
import { lengthOf } from "./contents.ts";

/** Gives a group's new members what is left of each programme that the group has. Its owner can undo that. */
export async function enrolJoiners(
  deps: ConnectionDeps,
  tx: Tx,
  viewer: Viewer,
  { groupId, joiners }: { groupId: string; joiners: string[] },
): Promise<void> {
  const given = await tx
    .selectFrom("enrolments")
    .innerJoin("programmes", "programmes.id", "programmeId")
    .select(["programmeId", "startDate", "endDate", "coachId", "contents"])
    .distinct()
    .where("groupId", "=", groupId)
    .where("deletedAt", "is", null)
    .orderBy("programmeId")
    .execute();
  const today = dateAtOffset(deps.clock.now(), 0);
  for (const { programmeId, startDate, endDate, coachId, contents } of given) {
    if (addDays(startDate, lengthOf(JSON.parse(contents))) <= today) continue;
    const owner: Viewer = coachId ? { ...viewer, kind: "person", id: coachId } : { ...viewer, kind: "key" };
    const input = { groupId, startDate, endDate: endDate ?? undefined, onClash: "add", includePast: false } as const;
    await applyChangeIn(deps, tx, owner, assignProgramme(deps, owner, programmeId, input, joiners));
  }
}
