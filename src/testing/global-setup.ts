import { randomUUID } from "node:crypto";
import { chmod, mkdtemp, rm, statfs } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pino from "pino";
import type { TestProject } from "vitest/node";
import { MINUTE } from "../platform/clock.ts";
import { migrate } from "../platform/db/migrate.ts";
import { openPostgres } from "../platform/db/postgres.ts";
import { openSqlite } from "../platform/db/sqlite.ts";
import { administer, startCluster } from "./postgres-cluster.ts";

declare module "vitest" {
  interface ProvidedContext {
    postgresUrl: string | null;
    postgresTemplate: string;
    sqliteTemplate: string;
  }
}

type Teardown = () => Promise<void>;

const MEMORY = "/dev/shm";
/** A container is given 64 MB there unless it asks for more. */
const ROOM_NEEDED_BYTES = 3e9;

/** Makes the run's temporary directory, and migrates an empty database of each engine for tests to copy. */
export default async function setup(project: TestProject): Promise<Teardown> {
  const directory = await mkdtemp(join(await scratchRoot(), "lapwing-"));
  // Under root, PostgreSQL runs as another user.
  await chmod(directory, 0o711);
  process.env.TMPDIR = directory;
  const [stopPostgres] = await Promise.all([setUpPostgres(project), setUpSqlite(project)]);
  return () => stopPostgres().finally(() => rm(directory, { recursive: true, force: true, maxRetries: 3 }));
}

/** Every commit is synced, which on a disk is much of a test's time. What a killed process wrote stays either way. */
async function scratchRoot(): Promise<string> {
  const memory = process.env.TMPDIR ? null : await statfs(MEMORY).catch(() => null);
  return memory && memory.bavail * memory.bsize > ROOM_NEEDED_BYTES ? MEMORY : tmpdir();
}

async function setUpSqlite(project: TestProject): Promise<void> {
  const template = join(tmpdir(), "template.db");
  project.provide("sqliteTemplate", template);
  const db = await openSqlite(template);
  await migrate(db).finally(() => db.destroy());
}

/** One server for the whole run. Set TEST_POSTGRES_URL to use one that is already running. */
async function setUpPostgres(project: TestProject): Promise<Teardown> {
  const cluster = process.env.TEST_POSTGRES_URL ? null : await startCluster({ durable: false });
  const server = process.env.TEST_POSTGRES_URL ?? cluster?.url ?? null;
  const template = `template_${randomUUID().replaceAll("-", "")}`;
  project.provide("postgresUrl", server);
  project.provide("postgresTemplate", template);
  if (server) await makeTemplate(server, template);
  return async () => {
    if (cluster) await cluster.stop();
    else if (server) await administer(server, `drop database ${template} with (force)`);
  };
}

async function makeTemplate(server: string, name: string): Promise<void> {
  await administer(server, `create database ${name}`);
  const db = openPostgres({ url: new URL(name, server).href, connections: 2, timeoutMs: MINUTE }, pino());
  await migrate(db).finally(() => db.destroy());
}
