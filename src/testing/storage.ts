import { randomUUID } from "node:crypto";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, inject, onTestFinished } from "vitest";
import { embeddedPaths } from "../platform/data-directory.ts";
import type { Engine } from "../platform/db/database.ts";
import { describeNeeding } from "./needs.ts";
import { administer } from "./postgres-cluster.ts";

export function describeWithPostgres(name: string, suite: () => void): void {
  describeNeeding("PostgreSQL's server programs (found by pg_config)", inject("postgresUrl") !== null, name, suite);
}

export function describeOnEngines(name: string, suite: (engine: Engine) => void): void {
  describe(`${name} on SQLite`, () => suite("sqlite"));
  describeWithPostgres(`${name} on PostgreSQL`, () => suite("postgres"));
}

/** Removed when the test ends. */
export function scratchDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), "lapwing-test-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

export type StorageSettings = { LAPWING_DATA_DIR: string; LAPWING_SECRET?: string; LAPWING_DATABASE_URL?: string };

/** The settings of an empty installation, which is removed when the test ends. */
export async function scratchStorage(engine: Engine, template = "template1"): Promise<StorageSettings> {
  const LAPWING_DATA_DIR = scratchDirectory();
  if (engine === "sqlite") return { LAPWING_DATA_DIR };

  const server = inject("postgresUrl") ?? "";
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await administer(server, `create database ${name} template ${template}`);
  onTestFinished(() => administer(server, `drop database ${name} with (force)`));
  return { LAPWING_DATA_DIR, LAPWING_SECRET: randomUUID(), LAPWING_DATABASE_URL: new URL(name, server).href };
}

/** Its tables are already there, since copying them is quicker than making them. */
export async function migratedStorage(engine: Engine): Promise<StorageSettings> {
  const storage = await scratchStorage(engine, inject("postgresTemplate"));
  if (engine === "sqlite") copyFileSync(inject("sqliteTemplate"), embeddedPaths(storage.LAPWING_DATA_DIR).database);
  return storage;
}
