import { z } from "zod";
import { createAthlete, lineOfText, type Profile } from "../athletes/athletes.ts";
import { reviewRecovery } from "../events/outbox.ts";
import { iso } from "../platform/clock.ts";
import { isUniqueViolation, type Queries, type Tx } from "../platform/db/database.ts";
import { type Page, type PageRequest, pageById } from "../platform/page.ts";
import type { Platform } from "../platform/platform.ts";
import { notFound } from "../platform/refusal.ts";
import { noteNewName } from "./authorship.ts";
import { changeProfile } from "./identity.ts";
import { refreshCircle } from "./refresh.ts";
import { accountRefusal } from "./refusals.ts";

/** Phones add a capital and a space to what is typed. */
export const Email = z.string().trim().toLowerCase().max(254).check(z.email());

export const Preferences = z.object({
  name: lineOfText(200),
  language: z.enum(["en", "es"]).nullable().describe("Null follows the browser."),
  units: z.enum(["metric", "imperial"]).nullable(),
});

export const Person = z
  .object({
    id: z.string(),
    email: z.string(),
    ...Preferences.shape,
    roles: z.array(z.enum(["admin", "coach", "athlete"])),
    athleteId: z.string().nullable().describe("The person's own profile."),
    createdAt: z.string(),
  })
  .meta({ id: "Person" });
export type Person = z.infer<typeof Person>;

/** The roles that are given. A person is an athlete by having a profile. */
export type StaffRole = "admin" | "coach";

/** A profile of one's own, which takes the account's name. */
export type OwnProfile = Omit<Profile, "name">;

export interface NewPerson {
  name: string;
  email: string;
  roles?: StaffRole[];
  /** Makes them an athlete: with a new profile, or with the id of an unclaimed one. */
  athlete?: OwnProfile | string | undefined;
}

/** The person has no password until `storePassword` gives them one. */
export async function createPerson(
  deps: Platform,
  tx: Tx,
  { name, email, roles = [], athlete }: NewPerson,
): Promise<Person> {
  const [id, now] = [deps.newId(), iso(deps.clock.now())];
  await tx
    .insertInto("people")
    .values({ id, name, email: Email.parse(email), ...flagsOf(roles), createdAt: now, updatedAt: now })
    .execute()
    .catch(explainTakenEmail);
  if (athlete) await giveProfile(deps, tx, { id }, athlete);
  return getPerson(tx, id);
}

export function flagsOf(roles: StaffRole[]): Record<StaffRole, 0 | 1> {
  return { admin: roles.includes("admin") ? 1 : 0, coach: roles.includes("coach") ? 1 : 0 };
}

export function rolesOf(flags: Record<StaffRole, 0 | 1>): StaffRole[] {
  return (["admin", "coach"] as const).filter((role) => flags[role]);
}

/** The profile takes the person's name and, if they have chosen one, their language. Returns its id. */
export async function giveProfile(
  deps: Platform,
  tx: Tx,
  { id: personId }: { id: string },
  athlete: OwnProfile | string,
): Promise<string> {
  const { name, language, athleteId: held } = await getPerson(tx, personId);
  if (held) throw accountRefusal("alreadyAthlete");
  const athleteId = typeof athlete === "string" ? athlete : (await createAthlete(deps, tx, { ...athlete, name })).id;
  await tx
    .insertInto("profileOwners")
    .values({ athleteId, personId })
    .execute()
    .catch((error: unknown) => {
      if (!isUniqueViolation(error)) throw error;
      throw accountRefusal(typeof athlete === "string" ? "alreadyClaimed" : "alreadyAthlete");
    });
  // An app no longer speaks for them.
  if (typeof athlete === "string") reviewRecovery(tx, athleteId);
  await changeProfile(deps, tx, athleteId, { name, language: language ?? undefined });
  await tx
    .updateTable("pushSubscriptions")
    .set({ athleteId, personId: null })
    .where("personId", "=", personId)
    .execute();
  return athleteId;
}

export async function updatePerson(
  deps: Platform,
  id: string,
  changes: Partial<z.infer<typeof Preferences> & { email: string }>,
): Promise<Person> {
  return deps.db.transact(async (tx) => {
    const { name, language } = changes;
    const own = await tx
      .selectFrom("profileOwners")
      .innerJoin("athletes", "id", "athleteId")
      .select("id")
      .where((eb) => eb("personId", "=", id).and("erasingSince", "is", null))
      .executeTakeFirst();
    if (own && (name || language)) await changeProfile(deps, tx, own.id, { name, language: language ?? undefined });
    if (name) await noteNewName(tx, id, name);
    await tx
      .updateTable("people")
      .set({ ...changes, updatedAt: iso(deps.clock.now()) })
      .where("id", "=", id)
      .execute()
      .catch(explainTakenEmail);
    if (changes.email) {
      // A reset link may be lying in the mailbox that they are leaving, and the new address may be mistyped.
      await tx.deleteFrom("links").where("personId", "=", id).execute();
      await tx.deleteFrom("mailAddresses").where("personId", "=", id).execute();
    }
    await refreshCircle(deps, tx, id);
    return getPerson(tx, id);
  });
}

function explainTakenEmail(error: unknown): never {
  throw isUniqueViolation(error) ? accountRefusal("emailTaken") : error;
}

function people(db: Queries) {
  return db
    .selectFrom("people")
    .leftJoin("profileOwners", "personId", "id")
    .select(["id", "name", "email", "language", "units", "admin", "coach", "athleteId", "createdAt"]);
}

function personOf({ admin, coach, ...row }: Omit<Person, "roles"> & Record<StaffRole, 0 | 1>): Person {
  return { ...row, roles: [...rolesOf({ admin, coach }), ...(row.athleteId ? (["athlete"] as const) : [])] };
}

export async function getPerson(db: Queries, value: string, by: "id" | "email" = "id"): Promise<Person> {
  return personOf(
    await people(db)
      .where(by, "=", value)
      .executeTakeFirstOrThrow(() => notFound("person")),
  );
}

export function listPeople(db: Queries, page: PageRequest): Promise<Page<Person>> {
  return pageById(people(db), page, personOf);
}
