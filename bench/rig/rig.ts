import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import pg from "pg";
import { type Simulator, startSimulator } from "../../src/simulator/simulator.ts";
import { type Cluster, startCluster } from "../../src/testing/postgres-cluster.ts";
import { type Disk, diskIn } from "./disk.ts";
import { type Program, startProgram } from "./program.ts";

const ROOT = join(import.meta.dirname, "../..");
/** Set BENCH_LAPWING to the `dist/cli/main.js` of another build, to measure that one. */
const LAPWING = process.env.BENCH_LAPWING ?? join(ROOT, "dist/cli/main.js");

export const ENGINES = ["SQLite", "PostgreSQL"] as const;

/** In the order of their turns. The baseline does not follow PostgreSQL, whose server tidies up after a burst. */
export const CONTENDERS = ["Baseline", "PostgreSQL", "SQLite"] as const;
export type Contender = (typeof CONTENDERS)[number];

/** An empty installation, which may be started any number of times. */
export interface Installation {
  contender: Contender;
  env: Record<string, string>;
  disk: Disk;
  authorization: string;
  start(...args: string[]): Promise<Program>;
  /** While it is stopped. */
  databaseBytes(): Promise<number>;
}

/** All that the benchmarks share: a PostgreSQL server with its durable defaults, a provider, and a disk. */
export interface Rig {
  sim: Simulator;
  disk: Disk;
  install(contender: Contender): Promise<Installation>;
  startRival(name: string, env?: Record<string, string>): Promise<Program>;
}

export async function withRig(measure: (rig: Rig) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "lapwing-bench-"));
  chmodSync(folder, 0o711);
  const disk = diskIn(folder);
  const cluster = await startCluster({ durable: true, env: disk.env });
  const sim = await startSimulator({ rateLimits: false });
  async function tidyUp(): Promise<void> {
    await cluster?.stop();
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
  // PostgreSQL is no child of this process, and would outlive it.
  const interrupted = (): void => void tidyUp().finally(() => process.exit(1));
  process.once("SIGINT", interrupted).once("SIGTERM", interrupted);
  try {
    if (!cluster) throw new Error("This benchmark needs PostgreSQL's server programs, found by pg_config.");
    await measure(rigOf(cluster, folder, sim, disk));
  } finally {
    process.off("SIGINT", interrupted).off("SIGTERM", interrupted);
    await sim.close();
    await tidyUp();
  }
}

function rigOf(cluster: Cluster, folder: string, sim: Simulator, disk: Disk): Rig {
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
    disk,
    async install(contender) {
      const name = `installation_${++installed}`;
      const env: Record<string, string> = {
        ...sim.settings(["polar"]),
        ...disk.env,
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
      const common = { contender, env, disk, databaseBytes };
      if (contender === "Baseline") return { ...common, authorization: "", start: () => startRival("baseline", env) };

      const key = execFileSync(process.execPath, [LAPWING, "keys", "create", "--name", "bench"], {
        env: { LAPWING_ENV_FILE: "none", ...env },
        encoding: "utf8",
        stdio: "pipe",
      });
      return {
        ...common,
        authorization: `Bearer ${key.trim()}`,
        start: (...args) => startProgram([LAPWING, "serve", ...args], env),
      };
    },
  };
}
