import { getPerson } from "../accounts/people.ts";
import { getAthlete } from "../athletes/athletes.ts";
import type { Queries } from "../platform/db/database.ts";

/** The athlete whom `--athlete` names, by id or by the address of their account. Without it, the only one. */
export async function athleteIdOf(db: Queries, given: string | undefined): Promise<string> {
  if (given === undefined) return onlyAthleteId(db);
  if (!given.includes("@")) return (await getAthlete(db, given)).id;
  const { email, athleteId } = await getPerson(db, given.trim().toLowerCase(), "email");
  if (!athleteId) throw new Error(`${email} has no athlete's profile. They can start one under Account.`);
  return athleteId;
}

async function onlyAthleteId(db: Queries): Promise<string> {
  const [first, second] = await db
    .selectFrom("athletes")
    .select("id")
    .where("erasingSince", "is", null)
    .limit(2)
    .execute();
  if (!first) throw new Error("There is no athlete yet. Run `lapwing serve`, and open the link that it prints.");
  if (second) throw new Error("There are several athletes. Name one with --athlete, by email address or id.");
  return first.id;
}
