import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { type Api, wireFormOf } from "../observer.ts";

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
  const child = spawn(process.execPath, [command, "serve", "--role", role], {
    env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  started.push(child);
  for await (const text of child.stdout.setEncoding("utf8").iterator({ destroyOnReturn: false })) {
    const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(text) ?? [];
    if (url) return { child, url };
  }
  throw new Error(`lapwing serve --role ${role} ended before it listened. Run it by hand to see why.`);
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
