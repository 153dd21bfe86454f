import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { V8_FLAGS } from "./v8-flags.ts";

const BIN = join(import.meta.dirname, "../../dist/cli/main.js");

export interface Command {
  child: ChildProcess;
  /** Resolves with the first match in standard output, or rejects if the process ends without one. */
  prints(pattern: RegExp): Promise<RegExpExecArray>;
  ended: Promise<{ code: number | null; stdout: string; stderr: string }>;
}

/** The built `lapwing` command in a process of its own, which is killed when the test ends. */
export function lapwing(args: string[], env: Record<string, string | undefined>, cwd?: string): Command {
  // The clone's own .env may lead to someone's real installation.
  const base = { PATH: process.env.PATH, LAPWING_ENV_FILE: "none" };
  const child = spawn(process.execPath, [...V8_FLAGS, BIN, ...args], { cwd, env: { ...base, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => {
      output[name] += text;
    });
  }
  const ended = once(child, "close").then(() => ({ code: child.exitCode, ...output }));
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await ended;
  });

  async function prints(pattern: RegExp): Promise<RegExpExecArray> {
    for (let over = false; ; ) {
      const match = pattern.exec(output.stdout);
      if (match) return match;
      if (over) throw new Error(`lapwing ${args.join(" ")} ended before printing ${pattern}:\n${output.stderr}`);
      over = await Promise.race([once(child.stdout, "data").then(() => false), ended.then(() => true)]);
    }
  }
  return { child, prints, ended };
}

/** `lapwing serve` on a free port, once it listens. */
export async function serveProcess(
  env: Record<string, string | undefined>,
  args: string[] = [],
): Promise<Command & { url: string }> {
  const command = lapwing(["serve", ...args], { LAPWING_PORT: "0", ...env });
  const [url] = await command.prints(/http:\/\/127\.0\.0\.1:\d+/);
  return { ...command, url };
}
