import { existsSync } from "node:fs";
import { mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { directoryBlobs, syncDirectory } from "../blobs/directory.ts";
import { iso } from "../clock.ts";
import { dataTables, lastSerial } from "../db/catalog.ts";
import { appliedMigrations } from "../db/migrate.ts";
import { rowsOf, withSnapshot } from "../db/snapshot.ts";
import { MARKER_PREFIX } from "../installation.ts";
import type { Platform } from "../platform.ts";
import { writeLines } from "./lines.ts";
import { BLOB_FOLDER, checksumOf, type Manifest, TABLE_FOLDER, tableFile, writeManifest } from "./manifest.ts";

export interface IndexedBlob {
  key: string;
  sha256: string;
}

/** Copies a running installation into a new directory, in a form that either engine can restore. */
export async function backUp(deps: Platform, directory: string, secret?: string): Promise<Manifest> {
  await mkdir(directory, { recursive: true, mode: 0o700 });
  if ((await readdir(directory)).length > 0) throw new Error(`${directory} is not empty. Name a new directory.`);
  await mkdir(join(directory, TABLE_FOLDER), { mode: 0o700 });

  // A blob is written before the row that names it and deleted after, and no snapshot covers the store. So it is
  // gone through on both sides of the database's: first for those about to go, then for those that have just come.
  const before = await copyNewBlobs(deps, directory, "before");
  const database = await copyTables(deps, directory);
  const after = await copyNewBlobs(deps, directory, "after");

  const manifest = { ...database, secret, blobs: [before, after] };
  await syncDirectory(join(directory, TABLE_FOLDER));
  await writeManifest(directory, manifest);
  await syncDirectory(directory);
  return manifest;
}

async function copyTables({ db, clock, cipher }: Platform, directory: string): Promise<Omit<Manifest, "blobs">> {
  return withSnapshot(db, async (snapshot) => {
    const { secretCheck, ...place } = await snapshot.selectFrom("installation").selectAll().executeTakeFirstOrThrow();
    const takenAt = iso(clock.now());
    const tables: Manifest["tables"] = [];
    for (const table of await dataTables(snapshot)) {
      const { name, columns } = table;
      const { count, sha256 } = await writeLines(join(directory, tableFile(name)), rowsOf(snapshot, table));
      tables.push({ name, columns, rows: count, lastSerial: await lastSerial(snapshot, table), sha256 });
    }
    // They differ in the middle of a rotation.
    const secretChecks = [secretCheck, cipher.seal("lapwing")];
    const schema = (await appliedMigrations(snapshot)).at(-1) ?? "";
    // A backup of a held copy is as much a copy as that is.
    const publicUrl = place.restoredFrom ?? place.publicUrl;
    return { takenAt, schema, publicUrl, secretChecks, tables };
  });
}

async function copyNewBlobs({ blobs }: Platform, directory: string, pass: string): Promise<Manifest["blobs"][number]> {
  const folder = join(directory, BLOB_FOLDER);
  const copies = directoryBlobs(folder);
  async function copy(key: string): Promise<IndexedBlob[]> {
    if (key.startsWith(MARKER_PREFIX) || existsSync(join(folder, key))) return [];
    const content = await blobs.stream(key);
    if (content === null) return [];
    await copies.put(key, content);
    return [{ key, sha256: await checksumOf(join(folder, key)) }];
  }
  const index = `blobs-${pass}.jsonl.gz`;
  const copied = Readable.from(blobs.list("")).map(copy, { concurrency: 16 });
  return { index, ...(await writeLines(join(directory, index), copied)) };
}
