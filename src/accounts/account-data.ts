import type { Queries } from "../platform/db/database.ts";
import { ownerOfProfile } from "./access.ts";
import { type Sharing, sharingOf } from "./coaching.ts";
import { getPerson, type Person } from "./people.ts";

export interface AccountData {
  account: Person | null;
  coaches: Sharing["coaches"];
  groups: string[];
}

/** What an export says of the athlete's account. It holds no password hash and no token. */
export async function accountDataOf(db: Queries, athleteId: string): Promise<AccountData> {
  const personId = await ownerOfProfile(db, athleteId);
  const groups = await db
    .selectFrom("groupMembers")
    .innerJoin("athleteGroups", "id", "groupId")
    .select("name")
    .where("athleteId", "=", athleteId)
    .orderBy("id")
    .execute();
  return {
    account: personId ? await getPerson(db, personId) : null,
    coaches: (await sharingOf(db, athleteId)).coaches,
    groups: groups.map(({ name }) => name),
  };
}
