import type { Queries } from "../platform/db/database.ts";
import { planRefusal } from "./refusals.ts";

/** The oldest, since a merge of profiles may bring two with one id together. */
export async function planKnownAs(db: Queries, athleteId: string, externalId: string): Promise<string | undefined> {
  const named = db
    .selectFrom("plans")
    .select("id")
    .where((eb) => eb.and({ athleteId, externalId }));
  return (await named.orderBy("id").executeTakeFirst())?.id;
}

/** The caller holds the athlete's lock. */
export async function checkExternalIdFree(db: Queries, athleteId: string, externalId?: string | null): Promise<void> {
  if (externalId && (await planKnownAs(db, athleteId, externalId))) throw planRefusal("planIdTaken");
}
