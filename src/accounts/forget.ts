import type { Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import { ownerOfProfile } from "./access.ts";
import { deleteWordsOf } from "./authorship.ts";
import { refreshTeam } from "./refresh.ts";

/** Call it before the athlete's row goes. The account goes too, unless its owner is also a coach or an admin. */
export async function forgetAthlete(deps: Platform, tx: Tx, athleteId: string): Promise<void> {
  const personId = await ownerOfProfile(tx, athleteId);
  await refreshTeam(deps, tx, athleteId);
  for (const table of ["coaching", "groupMembers", "links", "profileOwners"] as const) {
    await tx.deleteFrom(table).where("athleteId", "=", athleteId).execute();
  }
  const person = await tx
    .selectFrom("people")
    .select("id")
    .where((eb) => eb.and({ id: personId ?? "", admin: 0, coach: 0 }))
    .forUpdate()
    .executeTakeFirst();
  if (person) {
    await deleteWordsOf(deps, tx, person.id, athleteId);
    await tx.deleteFrom("people").where("id", "=", person.id).execute();
  }
  deps.upgradeCopy.remove();
}
