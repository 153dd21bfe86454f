import { hash, randomBytes } from "node:crypto";
import { z } from "zod";
import { iso } from "../platform/clock.ts";
import type { Queries } from "../platform/db/database.ts";
import { type Page, type PageRequest, pageById } from "../platform/page.ts";
import type { Platform } from "../platform/platform.ts";
import { notFound } from "../platform/refusal.ts";
import { accessChanged, type Viewer } from "./access.ts";

export const ApiKey = z
  .object({
    id: z.string(),
    name: z.string(),
    endsWith: z.string().describe("The key's last four characters."),
    readOnly: z.boolean(),
    createdAt: z.string(),
  })
  .meta({ id: "ApiKey" });
type ApiKey = z.infer<typeof ApiKey>;

/** The key itself is returned this once. It has too much entropy to need a slow hash. */
export async function createKey(
  deps: Platform,
  { name, readOnly }: { name: string; readOnly: boolean },
): Promise<ApiKey & { key: string }> {
  const key = `lw_${randomBytes(32).toString("base64url")}`;
  const row = { id: deps.newId(), name, endsWith: key.slice(-4), createdAt: deps.clock.now() };
  return deps.db.transact(async (tx) => {
    await tx
      .insertInto("apiKeys")
      .values({ ...row, hash: hash("sha256", key), readOnly: readOnly ? 1 : 0 })
      .execute();
    return { ...row, readOnly, createdAt: iso(row.createdAt), key };
  });
}

export async function viewerOfKey(db: Queries, key: string): Promise<Viewer | undefined> {
  const row = await db.selectFrom("apiKeys").selectAll().where("hash", "=", hash("sha256", key)).executeTakeFirst();
  return row && { kind: "key", id: row.id, name: row.name, readOnly: row.readOnly === 1 };
}

export function listKeys(db: Queries, page: PageRequest): Promise<Page<ApiKey>> {
  const query = db.selectFrom("apiKeys").select(["id", "name", "endsWith", "readOnly", "createdAt"]);
  return pageById(query, page, (row) => ({ ...row, readOnly: row.readOnly === 1, createdAt: iso(row.createdAt) }));
}

export function revokeKey(deps: Platform, id: string): Promise<void> {
  return deps.db.transact(async (tx) => {
    await tx
      .deleteFrom("apiKeys")
      .where("id", "=", id)
      .returning("id")
      .executeTakeFirstOrThrow(() => notFound("key"));
    accessChanged(deps, tx);
  });
}
