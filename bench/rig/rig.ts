import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import pg from "pg";
import { generateFit } from "../../src/simulator/fit/generate.ts";
import { type Simulator, startSimulator } from "../../src/simulator/simulator.ts";
import { type Cluster, startCluster } from "../../src/testing/postgres-cluster.ts";
import { type Program, startProgram } from "./program.ts";

const ROOT = join(import.meta.dirname, "../..");
const LAPWING = join(ROOT, "dist/cli/main.js");

/** Set BENCH_FILE to measure with a FIT file of your own. Nobody can record it twice, so it takes more athletes. */
export const OWN_FILE = process.env.BENCH_FILE ? readFileSync(process.env.BENCH_FILE) : undefined;

/** In the order of their turns. The baseline does not follow PostgreSQL, whose server tidies up after a burst. */
export const CONTENDERS = ["baseline", "PostgreSQL", "SQLite"] as const;
export type Contender = (typeof CONTENDERS)[number];

/** An empty installation, which may be started any number of times. */
export interface Installation {
  contender: Contender;
  authorization: string;
  start(...args: string[]): Promise<Program>;
  /** While it is stopped. */
  databaseBytes(): Promise<number>;
}

/** All that the benchmarks share: a PostgreSQL server with its durable defaults, a provider, and files. */
export interface Rig {
  sim: Simulator;
  /** One-hour recordings at 1 Hz, rides with power and runs in turn. */
  fileFor(index: number): Uint8Array;
  install(contender: Contender): Promise<Installation>;
  startRival(name: string, env?: Record<string, string>): Promise<Program>;
}

export async function withRig(measure: (rig: Rig) => Promise<void>): Promise<void> {
  const cluster = await startCluster({ durable: true });
  if (!cluster) throw new Error("This benchmark needs PostgreSQL's server programs, found by pg_config.");
  const folder = mkdtempSync(join(tmpdir(), "lapwing-bench-"));
  const sim = await startSimulator({ rateLimits: false });
  try {
    await measure(rigOf(cluster, folder, sim));
  } finally {
    await sim.close();
    await cluster.stop();
    rmSync(folder, { recursive: true });
  }
}

function rigOf(cluster: Cluster, folder: string, sim: Simulator): Rig {
  const files = new Map<number, Uint8Array>();
  let installed = 0;

  async function ask(statement: string): Promise<Record<string, string>[]> {
    const admin = new pg.Client(cluster.url);
    await admin.connect();
    return (await admin.query(statement).finally(() => admin.end())).rows;
  }

  /** Built first, as Lapwing is, so that neither runs under a TypeScript loader. */
  async function startRival(name: string, env: Record<string, string> = {}): Promise<Program> {
    const outfile = join(ROOT, "dist/bench", `${name}.js`);
    const entryPoints = [join(ROOT, "bench/rivals", `${name}.ts`)];
    await build({ entryPoints, outfile, bundle: true, packages: "external", platform: "node", format: "esm" });
    return startProgram([outfile], env);
  }

  return {
    sim,
    startRival,
    fileFor(index) {
      // Two days apart and long past, so that no two of one athlete's overlap.
      const start = Date.parse("2026-01-01T08:00:00Z") - index * 2 * 86_400_000;
      const file =
        OWN_FILE ?? files.get(index) ?? generateFit({ sport: index % 2 ? "run" : "ride", start, seed: index });
      files.set(index, file);
      return file;
    },
    async install(contender) {
      const name = `installation_${++installed}`;
      const env: Record<string, string> = {
        ...sim.settings(["polar"]),
        LAPWING_PORT: "0",
        LAPWING_LOG_LEVEL: "warn",
        LAPWING_DATA_DIR: join(folder, name),
      };
      if (contender !== "SQLite") {
        await ask(`create database ${name}`);
        env.LAPWING_DATABASE_URL = new URL(name, cluster.url).href;
      }
      const databaseBytes = async (): Promise<number> =>
        contender === "SQLite"
          ? statSync(join(folder, name, "lapwing.db")).size
          : Number((await ask(`select pg_database_size('${name}') as bytes`))[0]?.bytes);
      if (contender === "baseline")
        return { contender, authorization: "", databaseBytes, start: () => startRival("baseline", env) };

      const key = execFileSync(process.execPath, [LAPWING, "keys", "create", "--name", "bench"], {
        env,
        encoding: "utf8",
        stdio: "pipe",
      });
      return {
        contender,
        authorization: `Bearer ${key.trim()}`,
        databaseBytes,
        start: (...args) => startProgram([LAPWING, "serve", ...args], env),
      };
    },
  };
}
