import { startCoaching } from "../accounts/coaching.ts";
import { createPerson, type Person } from "../accounts/people.ts";
import { signInAs } from "../accounts/sessions.ts";
import type { App } from "../app/app.ts";
import { getAthlete } from "../athletes/athletes.ts";
import { type Api, apiAt } from "./api.ts";

/** A made-up person, and the API as they see it once signed in. */
export type TestPerson = Person & Api & { cookie: string };

interface Options {
  name?: string;
  /** Takes this unclaimed profile rather than a new one. */
  athleteId?: string;
  /** A coach whom the athlete shares with. */
  coach?: { id: string };
}

/** What a browser would send back after these `Set-Cookie` headers. */
export function cookieFrom(setCookies: string[]): string {
  return setCookies.map((cookie) => cookie.split(";")[0]).join("; ");
}

export async function signedIn(
  { deps, url }: Pick<App, "deps"> & { url: string },
  roles: Person["roles"],
  { name, athleteId, coach }: Options = {},
): Promise<TestPerson> {
  const person = await deps.db.transact(async (tx) => {
    const created = await createPerson(deps, tx, {
      name: name ?? (athleteId ? (await getAthlete(tx, athleteId)).name : `Made-up ${roles.join(" and ")}`),
      email: `${deps.newId()}@example.com`,
      roles: roles.filter((role) => role !== "athlete"),
      athlete: roles.includes("athlete") ? (athleteId ?? { timeZone: "UTC" }) : undefined,
    });
    if (coach && created.athleteId) {
      await startCoaching(deps, tx, { athleteId: created.athleteId, coachId: coach.id, consented: true });
    }
    return created;
  });
  const cookie = cookieFrom((await signInAs(deps, person.id)).cookies);
  return { ...person, ...apiAt(url, { cookie }), cookie };
}
