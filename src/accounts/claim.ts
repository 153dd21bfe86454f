import { lockAthlete } from "../athletes/athletes.ts";
import { enqueue } from "../jobs/enqueue.ts";
import { jobKind } from "../jobs/job.ts";
import { HOUR } from "../platform/clock.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import { dropStandIns, endCoaching, sharingOf, startCoaching } from "./coaching.ts";
import { changeProfile } from "./identity.ts";
import { giveProfile, type OwnProfile, type Person } from "./people.ts";
import { accountRefusal } from "./refusals.ts";

/** `from` was made for a person who already had `into`, which is the one that stays. */
export interface Merge {
  from: string;
  into: string;
}

export const MERGE_PROFILES = jobKind<Merge>("merge-profiles", { deadlineMs: HOUR });

export interface ClaimTerms {
  /** Whether the profile's coaches stay. */
  consent: boolean;
  /** A merge cannot be undone, so a person who has a profile must ask for it. */
  merge?: boolean | undefined;
  /** Takes the place of what the coach guessed. */
  profile?: Partial<OwnProfile> | undefined;
}

/** An athlete who does not consent still gets the profile, and its coaches lose sight of it. */
export async function claimProfile(
  deps: Platform,
  tx: Tx,
  person: Person,
  athleteId: string,
  { consent, merge, profile = {} }: ClaimTerms,
): Promise<void> {
  await lockAthlete(tx, athleteId);
  await dropStandIns(tx, { athleteId });
  const coachIds = (await sharingOf(tx, athleteId)).coaches.map(({ id }) => id);
  const staying = coachIds.filter((id) => consent && id !== person.id);
  const own = person.athleteId ?? (await giveProfile(deps, tx, person, athleteId));
  for (const coachId of staying) await startCoaching(deps, tx, { athleteId: own, coachId, consented: true });

  if (own === athleteId) await changeProfile(deps, tx, own, profile);
  else if (merge) await beginMerge(deps, tx, { from: athleteId, into: own });
  else throw accountRefusal("alreadyAthlete");

  await deliverComments(tx, athleteId, person.id);
  const leaving = coachIds.filter((id) => own !== athleteId || !staying.includes(id));
  for (const coachId of leaving) await endCoaching(deps, tx, { athleteId, coachId });
}

/** What was written before the athlete had an inbox. */
async function deliverComments(tx: Tx, athleteId: string, personId: string): Promise<void> {
  const comments = tx
    .selectFrom("comments")
    .select((eb) => [eb.val(personId).as("personId"), "id"])
    .where((eb) => eb("athleteId", "=", athleteId).and("personId", "!=", personId));
  await tx
    .insertInto("inboxEntries")
    .columns(["personId", "commentId"])
    .expression(comments)
    .onConflict((row) => row.doNothing())
    .execute();
}

async function beginMerge(deps: Platform, tx: Tx, merge: Merge): Promise<void> {
  await checkMergeable(tx, merge);
  await carryGroups(tx, merge);
  // It names no athlete, since it waits for both to have no job running.
  await enqueue(deps, tx, [MERGE_PROFILES.job(merge, { athleteId: null, lane: "live", group: `merge/${merge.into}` })]);
}

/** Refuses two profiles that each hold something of which one profile can hold only one. It locks both. */
export async function checkMergeable(tx: Tx, { from, into }: Merge): Promise<void> {
  const both = [await lockAthlete(tx, from), await lockAthlete(tx, into)];
  if (both.every(({ externalId }) => externalId !== null)) throw accountRefusal("twoAppUsers");
  const held = await tx.selectFrom("connections").select("provider").where("athleteId", "in", [from, into]).execute();
  if (new Set(held.map(({ provider }) => provider)).size < held.length) throw accountRefusal("twoProviderAccounts");
}

/** A coach's group can hold only an athlete whom that coach sees. */
async function carryGroups(tx: Tx, { from, into }: Merge): Promise<void> {
  const coaches = tx.selectFrom("coaching").select("coachId").where("athleteId", "=", into);
  const groups = await tx
    .selectFrom("groupMembers")
    .innerJoin("athleteGroups", "id", "groupId")
    .select("groupId")
    .where("athleteId", "=", from)
    .where((eb) => eb("coachId", "is", null).or("coachId", "in", coaches))
    .execute();
  if (groups.length === 0) return;
  await tx
    .insertInto("groupMembers")
    .values(groups.map(({ groupId }) => ({ groupId, athleteId: into })))
    .onConflict((row) => row.doNothing())
    .execute();
}
