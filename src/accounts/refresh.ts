import { sql } from "kysely";
import type { Queries, Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import { accessChanged, sightlines } from "./access.ts";

// Events are about an athlete and go to all who see them. Some changes are for certain people alone: whom they see,
// their roles, what they have read. Each person has a count of those, and an open stream says when it has risen.

/** Has these people's open pages read everything again. */
export async function refreshPages(deps: Platform, tx: Tx, personIds: string[]): Promise<void> {
  if (personIds.length === 0) return;
  await tx
    .insertInto("refreshes")
    .values([...new Set(personIds)].sort().map((personId) => ({ personId, count: 1 })))
    .onConflict((row) => row.column("personId").doUpdateSet({ count: sql`refreshes.count + 1` }))
    .execute();
  accessChanged(deps, tx);
}

/** Those who see the athlete at this moment. So call it after access begins, and before it ends. */
export async function refreshTeam(deps: Platform, tx: Tx, athleteId: string): Promise<void> {
  await refreshPages(deps, tx, await teamOf(tx, athleteId));
}

/** The ids of the athlete's own account, if there is one, and of their coaches. */
export async function teamOf(db: Queries, athleteId: string): Promise<string[]> {
  const team = db.selectFrom(sightlines(db)).select("personId").distinct().where("athleteId", "=", athleteId);
  return (await team.execute()).map(({ personId }) => personId);
}

/** The person, and everyone who is shown their name as a coach's. */
export async function refreshCircle(deps: Platform, tx: Tx, personId: string): Promise<void> {
  const coached = tx.selectFrom("coaching").select("athleteId").where("coachId", "=", personId);
  const others = await tx.selectFrom(sightlines(tx)).select("personId").where("athleteId", "in", coached).execute();
  await refreshPages(deps, tx, [personId, ...others.map((other) => other.personId)]);
}
