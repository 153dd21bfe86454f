import { createReadStream, existsSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { sql } from "kysely";
import { athletePrefix } from "../blobs/blobs.ts";
import { cipherFor, opens, resealer } from "../cipher.ts";
import { dataTables, rawRows, setLastSerial, type Table } from "../db/catalog.ts";
import type { Queries } from "../db/database.ts";
import { schemaVersion } from "../db/migrate.ts";
import { MARKER_PREFIX } from "../installation.ts";
import type { Platform } from "../platform.ts";
import type { IndexedBlob } from "./back-up.ts";
import { readLines } from "./lines.ts";
import { BLOB_FOLDER, type Manifest, readManifest, tableFile, verifyFile } from "./manifest.ts";

const ROWS_AT_ONCE = 200;

type RestoreDeps = Platform & { settings: { secret: string; previousSecret?: string | undefined } };

/** Checks every file against its checksum. It needs no installation and no secret. */
export async function verifyBackup(directory: string): Promise<Manifest> {
  const manifest = await readManifest(directory);
  for (const { name, sha256 } of manifest.tables) await verifyFile(directory, tableFile(name), sha256);
  for (const { index, sha256 } of manifest.blobs) await verifyFile(directory, index, sha256);
  await eachBlob(directory, manifest, ({ key, sha256 }) => verifyFile(directory, join(BLOB_FOLDER, key), sha256));
  return manifest;
}

/**
 * Fills an empty installation, which keeps its own secret: sealed values are resealed on the way in. The rows come
 * last and in one transaction, so a restore that was cut short can be run again.
 */
export async function restore(deps: RestoreDeps, directory: string): Promise<Manifest> {
  const { db, blobs, settings } = deps;
  const manifest = await verifyBackup(directory);
  const tables = await dataTables(db);
  if (manifest.schema !== schemaVersion(db.engine) || shapeOf(manifest.tables) !== shapeOf(tables)) {
    throw new Error("Another version of Lapwing made this backup. Restore it with that version, then upgrade.");
  }
  const cipher = cipherFor(settings.secret, settings.previousSecret, manifest.secret);
  if (!manifest.secretChecks.every((check) => opens(cipher, check))) {
    throw new Error(
      "The tokens in this backup are sealed with another secret. Set it as LAPWING_PREVIOUS_SECRET for this command. " +
        'If none was ever set, it is in the file "secret" in the old data directory. Nothing was restored.',
    );
  }

  await refuseRows(db, tables);
  for await (const key of blobs.list("")) {
    const leftByAnEarlierTry = existsSync(join(directory, BLOB_FOLDER, key));
    if (!key.startsWith(MARKER_PREFIX) && !leftByAnEarlierTry) throw notEmpty(`the file ${key}`);
  }
  await eachBlob(directory, manifest, ({ key }) => blobs.put(key, createReadStream(join(directory, BLOB_FOLDER, key))));

  const { reseal } = resealer(cipher);
  // SQLite stores a NUL in text, and PostgreSQL does not.
  const storable = db.engine === "postgres" ? (text: string) => reseal(text).replaceAll("\0", "\uFFFD") : reseal;
  await db.transact(async (tx) => {
    await refuseRows(tx, tables);
    for (const table of tables) {
      const saved = manifest.tables.find(({ name }) => name === table.name);
      if (table.seeded) await rawRows(tx, sql`delete from ${sql.id(table.name)}`);
      await loadRows(tx, directory, { ...table, columns: saved?.columns ?? [] }, storable);
      await setLastSerial(tx, table, saved?.lastSerial ?? 0);
    }
  });
  await dropOwnerless(deps, directory, manifest);
  return manifest;
}

function shapeOf(tables: Pick<Table, "name" | "columns">[]): string {
  return JSON.stringify(tables.map(({ name, columns }) => `${name} ${columns.toSorted()}`).sort());
}

async function* blobsIn(directory: string, manifest: Manifest): AsyncGenerator<IndexedBlob> {
  for (const { index } of manifest.blobs) yield* readLines<IndexedBlob>(join(directory, index));
}

function eachBlob(directory: string, manifest: Manifest, visit: (blob: IndexedBlob) => Promise<void>): Promise<void> {
  return Readable.from(blobsIn(directory, manifest)).forEach(visit, { concurrency: 16 });
}

async function refuseRows(db: Queries, tables: Table[]): Promise<void> {
  for (const { name } of tables.filter((table) => !table.seeded)) {
    if ((await rawRows(db, sql`select 1 from ${sql.id(name)} limit 1`)).length > 0) throw notEmpty(`rows in "${name}"`);
  }
}

function notEmpty(what: string): Error {
  return new Error(
    `This installation is not empty: it has ${what}. Restore into a new database and file store, before the first ` +
      "`lapwing serve`. Nothing was restored.",
  );
}

async function loadRows(
  tx: Queries,
  directory: string,
  table: Table,
  storable: (text: string) => string,
): Promise<void> {
  const into = sql`${sql.id(table.name)} (${sql.join(table.columns.map((column) => sql.id(column)))})`;
  const rows: unknown[][] = [];
  async function insert(): Promise<void> {
    const values = rows.splice(0).map((row) => sql`(${sql.join(row)})`);
    if (values.length > 0) await rawRows(tx, sql`insert into ${into} values ${sql.join(values)}`);
  }
  for await (const row of readLines<unknown[]>(join(directory, tableFile(table.name)))) {
    if (rows.push(row.map((value) => (typeof value === "string" ? storable(value) : value))) === ROWS_AT_ONCE)
      await insert();
  }
  await insert();
}

/** An athlete who was erased while the backup ran has files in it but no rows, so nothing else would remove them. */
async function dropOwnerless({ db, blobs }: Platform, directory: string, manifest: Manifest): Promise<void> {
  let checked = "";
  for await (const { key } of blobsIn(directory, manifest)) {
    const id = key.split("/")[1] ?? "";
    if (id === checked || !key.startsWith(athletePrefix(id))) continue;
    checked = id;
    const owner = await db.selectFrom("athletes").select("id").where("id", "=", id).executeTakeFirst();
    if (!owner) await blobs.deleteAll(athletePrefix(id));
  }
}
