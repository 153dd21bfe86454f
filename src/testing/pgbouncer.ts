import { spawn } from "node:child_process";
import { chmodSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { inject, onTestFinished } from "vitest";
import { freePort } from "../platform/free-port.ts";
import { describeNeeding, findOnPath } from "./needs.ts";
import { scratchDirectory } from "./storage.ts";

/** Debian puts it where only root's `PATH` looks. */
const PROGRAM = findOnPath("pgbouncer") ?? "/usr/sbin/pgbouncer";

export function describeWithPgBouncer(name: string, suite: () => void): void {
  describeNeeding("PostgreSQL and PgBouncer", inject("postgresUrl") !== null && existsSync(PROGRAM), name, suite);
}

/** The same database through a pooler in transaction mode, which takes its few sessions in turn. */
export async function pooledUrl(direct: string): Promise<string> {
  const url = new URL(direct);
  const port = await freePort("127.0.0.1");
  const password = url.password && `password=${decodeURIComponent(url.password)}`;
  const directory = scratchDirectory();
  const settings = join(directory, "pgbouncer.ini");
  writeFileSync(
    settings,
    `[databases]
* = host=${url.hostname} port=${url.port || 5432} user=${url.username} ${password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
`,
  );
  chmodSync(directory, 0o755);
  // It does not run as root.
  const user = process.getuid?.() === 0 ? ["--user", "nobody"] : [];
  const pooler = spawn(PROGRAM, [...user, settings], { stdio: ["ignore", "ignore", "pipe"] });
  onTestFinished(() => void pooler.kill("SIGKILL"));
  await new Promise<void>((resolve, reject) => {
    const said: string[] = [];
    createInterface(pooler.stderr)
      .on("line", (line) => (line.includes("process up") ? resolve() : said.push(line)))
      .on("close", () => reject(new Error(said.join("\n"))));
  });
  url.host = `127.0.0.1:${port}`;
  return url.href;
}
