import { createAthlete, type Profile } from "../athletes/athletes.ts";
import type { Platform } from "../platform/platform.ts";
import { changeProfile } from "./identity.ts";

/** Creates the athlete whom an app knows by this `externalId`, or changes the fields that are given. */
export function adoptAthlete(
  deps: Platform,
  profile: Profile & { externalId: string },
): Promise<{ result: "created" | "updated" | "unchanged"; athleteId: string }> {
  return deps.db.transact(async (tx) => {
    const known = await tx
      .selectFrom("athletes")
      .selectAll()
      .where("externalId", "=", profile.externalId)
      .executeTakeFirst();
    if (!known) return { result: "created", athleteId: (await createAthlete(deps, tx, profile)).id };
    const fields = Object.keys(profile) as (keyof Profile)[];
    if (fields.every((field) => profile[field] === known[field])) return { result: "unchanged", athleteId: known.id };
    await changeProfile(deps, tx, known.id, profile);
    return { result: "updated", athleteId: known.id };
  });
}
