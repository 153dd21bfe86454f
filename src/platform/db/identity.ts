import { statSync } from "node:fs";
import { sql } from "kysely";
import { idOf } from "../ids.ts";
import { rawRows } from "./catalog.ts";
import type { Queries } from "./database.ts";

/** A file keeps its number when it is renamed or mounted elsewhere, and a copy gets its own. */
export async function sqliteId(path: string): Promise<string> {
  return String(statSync(path, { bigint: true }).ino);
}

/** A dump that is loaded has a new oid, and a server's snapshot a new host. The user and the options may change. */
export async function postgresId(db: Queries, url: string): Promise<string> {
  const [own] = await rawRows(db, sql`select oid::text from pg_database where datname = current_database()`);
  return idOf({ own, place: url.replace(/\?.*/, "").replace(/.*@/, "") });
}
