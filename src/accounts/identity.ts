import { type Athlete, changeAthlete, type Profile } from "../athletes/athletes.ts";
import { iso } from "../platform/clock.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import { ownerOfProfile } from "./access.ts";
import { noteNewName } from "./authorship.ts";
import { refreshCircle, refreshTeam } from "./refresh.ts";

/**
 * The one way that a profile changes. A person has one name and one language, whether they are read from the account
 * or from the profile, so a claimed profile's account changes with it.
 */
export async function changeProfile(
  deps: Platform,
  tx: Tx,
  athleteId: string,
  changes: Partial<Profile>,
): Promise<Athlete> {
  const athlete = await changeAthlete(deps, tx, athleteId, changes);
  const personId = await ownerOfProfile(tx, athleteId);
  if (personId) {
    await noteNewName(tx, personId, athlete.name);
    await tx
      .updateTable("people")
      .set({ name: athlete.name, language: changes.language, updatedAt: iso(deps.clock.now()) })
      .where("id", "=", personId)
      .execute();
    await refreshCircle(deps, tx, personId);
  }
  await refreshTeam(deps, tx, athleteId);
  return athlete;
}
