import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { peakResidentBytes } from "./memory.ts";

interface Usage {
  cpuMs: number;
  peakResidentMb: number;
}

export interface Program {
  url: string;
  /** Of the process so far, on all its threads. */
  usage(): Promise<Usage>;
  stop(): Promise<void>;
}

const REPORT_USAGE = `process.on("message", () => process.send(process.resourceUsage())).channel?.unref()`;

/** Starts a Node program that prints its address once it listens. */
export async function startProgram(args: string[], env: Record<string, string>): Promise<Program> {
  // For profiling: BENCH_NODE_OPTIONS=--cpu-prof
  const flags = process.env.BENCH_NODE_OPTIONS?.split(" ") ?? [];
  const child = spawn(process.execPath, ["--import", `data:text/javascript,${REPORT_USAGE}`, ...flags, ...args], {
    env: { PATH: process.env.PATH, LAPWING_ENV_FILE: "none", ...env },
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  });
  const ended = once(child, "close");
  process.once("exit", () => child.kill("SIGKILL")).setMaxListeners(0);

  for await (const line of child.stdout ? createInterface(child.stdout) : []) {
    const url = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0];
    if (!url) continue;
    return {
      url,
      async usage() {
        child.send("usage");
        const [used] = (await once(child, "message")) as [NodeJS.ResourceUsage];
        const cpuMs = (used.userCPUTime + used.systemCPUTime) / 1000;
        return { cpuMs, peakResidentMb: peakResidentBytes(child.pid, used) / 1e6 };
      },
      async stop() {
        child.stdout?.resume();
        child.kill("SIGTERM");
        await ended;
      },
    };
  }
  throw new Error(`${args.join(" ")} ended before it listened.`);
}
