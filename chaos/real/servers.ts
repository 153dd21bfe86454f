import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { freePort } from "../../src/platform/free-port.ts";
import { type Api, wireFormOf } from "../observer.ts";

const LONGEST_START_MS = 120_000;

export interface Server {
  child: ChildProcess;
  url: string;
}

export async function serve(
  command: string,
  env: NodeJS.ProcessEnv,
  role: string,
  started: ChildProcess[],
): Promise<Server> {
  const port = await freePort();
  const child = spawn(process.execPath, [command, "serve", "--role", role], {
    env: { ...env, LAPWING_PORT: String(port) },
    stdio: "ignore",
  });
  started.push(child);
  const url = `http://127.0.0.1:${port}`;
  for (const deadline = Date.now() + LONGEST_START_MS; child.exitCode === null && Date.now() < deadline; ) {
    if ((await fetch(`${url}/healthz`).catch(() => null))?.ok) return { child, url };
    await sleep(100);
  }
  throw new Error(`lapwing serve --role ${role} did not come up. Run it by hand to see why.`);
}

export async function kill(child: ChildProcess): Promise<void> {
  if (child.kill("SIGKILL")) await once(child, "exit");
}

/** It may be stopped anywhere, even inside a transaction. */
export async function stall(child: ChildProcess, ms: number): Promise<void> {
  child.kill("SIGSTOP");
  await sleep(ms);
  child.kill("SIGCONT");
}

/** The write-ahead log is emptied first, so that the process writes for a while before its writes begin to fail. */
export function limitFileSize({ pid }: ChildProcess, dataDir: string, bytes: number): void {
  const db = new Sqlite(join(dataDir, "lapwing.db"));
  db.pragma("wal_checkpoint(truncate)");
  db.close();
  execFileSync("prlimit", ["--pid", String(pid), `--fsize=${bytes}`]);
}

export function apiAt(server: () => Server, key: string): Api {
  return async (method, path, body, idempotencyKey) => {
    const reply = await fetch(server().url + path, { method, ...wireFormOf(key, body, idempotencyKey) });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${method} ${path}: ${reply.status} ${text}`);
    return text && JSON.parse(text);
  };
}
