import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { chmod, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { freePort } from "../platform/free-port.ts";

const exec = promisify(execFile);

export interface Cluster {
  /** Of the `postgres` database, as its superuser. */
  url: string;
  /** As after a crash: no checkpoint, and every connection cut. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

interface Options {
  durable: boolean;
  /** Added to the environment of the server's processes. */
  env?: Record<string, string>;
}

/** A PostgreSQL server of our own on loopback, or null if none is installed. */
export async function startCluster({ durable, env }: Options): Promise<Cluster | null> {
  const bin = (await exec("pg_config", ["--bindir"]).catch(() => null))?.stdout.trim();
  if (!bin || !existsSync(join(bin, "initdb"))) return null;

  const home = await mkdtemp(join(tmpdir(), "lapwing-postgres-"));
  const data = join(home, "data");
  // PostgreSQL refuses to run as root.
  const asOwner = process.getuid?.() === 0 ? ["runuser", "-u", "postgres", "--"] : [];
  if (asOwner.length > 0) await exec("chown", ["postgres", home]);
  await chmod(home, 0o700);
  async function run(program: string, ...args: string[]): Promise<void> {
    const [file = "", ...rest] = [...asOwner, join(bin ?? "", program), "-D", data, ...args];
    await exec(file, rest, { cwd: home, env: { ...process.env, ...env } });
  }

  const port = await freePort();
  const options = `-p ${port} -h 127.0.0.1 -k ${home} -c max_connections=300 -c fsync=${durable ? "on" : "off"}`;
  const control = (...args: string[]): Promise<void> =>
    run("pg_ctl", "-w", "-l", join(home, "log"), "-o", options, ...args);
  await run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync");
  await control("start");
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    restart: () => control("-m", "immediate", "restart"),
    async stop() {
      await control("-m", "immediate", "stop");
      await rm(home, { recursive: true, force: true });
    },
  };
}

export async function administer(server: string, statement: string): Promise<void> {
  const client = new pg.Client(server);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}
