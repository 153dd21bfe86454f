import { hash, randomBytes } from "node:crypto";
import { z } from "zod";
import { lockAthlete } from "../athletes/athletes.ts";
import { iso, SECOND } from "../platform/clock.ts";
import type { Platform } from "../platform/platform.ts";
import { accessChanged, type Viewer } from "./access.ts";

/** No key begins like this. */
const PREFIX = "lwt_";

export const TokenRequest = z.strictObject({
  readOnly: z.boolean().default(true),
  expiresInS: z.int().min(10).max(86_400).default(3600),
});

export const AthleteToken = z
  .object({
    id: z.string(),
    token: z.string().describe("Shown this once. Send it as `Authorization: Bearer TOKEN`."),
    readOnly: z.boolean(),
    expiresAt: z.iso.datetime(),
  })
  .meta({ id: "AthleteToken" });

/** It goes with the key that made it. Like a key, it has too much entropy to need a slow hash. */
export function createAthleteToken(
  deps: Platform,
  key: Viewer,
  athleteId: string,
  { readOnly, expiresInS }: z.infer<typeof TokenRequest>,
): Promise<z.infer<typeof AthleteToken>> {
  const token = PREFIX + randomBytes(32).toString("base64url");
  const [id, expiresAt] = [deps.newId(), deps.clock.now() + expiresInS * SECOND];
  return deps.db.transact(async (tx) => {
    await lockAthlete(tx, athleteId);
    await tx
      .insertInto("athleteTokens")
      .values({ id, athleteId, keyId: key.id, hash: hash("sha256", token), readOnly: readOnly ? 1 : 0, expiresAt })
      .execute();
    return { id, token, readOnly, expiresAt: iso(expiresAt) };
  });
}

export function isAthleteToken(secret: string): boolean {
  return secret.startsWith(PREFIX);
}

export async function viewerOfToken({ db, clock }: Platform, token: string): Promise<Viewer | undefined> {
  const row = await db
    .selectFrom("athleteTokens")
    .innerJoin("athletes", "athletes.id", "athleteId")
    .select(["athleteId as id", "name", "athleteTokens.id as sessionId", "readOnly", "expiresAt"])
    .where("hash", "=", hash("sha256", token))
    .where("expiresAt", ">", clock.now())
    .where("erasingSince", "is", null)
    .executeTakeFirst();
  return row && { ...row, kind: "token", readOnly: row.readOnly === 1 };
}

/** One of the athlete's or, with no id, all of them. One that has gone already is no fault. */
export function revokeAthleteTokens(deps: Platform, athleteId: string, id?: string): Promise<void> {
  return deps.db.transact(async (tx) => {
    const theirs = tx.deleteFrom("athleteTokens").where("athleteId", "=", athleteId);
    await (id === undefined ? theirs : theirs.where("id", "=", id)).execute();
    accessChanged(deps, tx);
  });
}
