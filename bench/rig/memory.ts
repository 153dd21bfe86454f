import { readFileSync } from "node:fs";

/**
 * The most that a process has had resident. On Linux, `maxRSS` begins at the size of the process that started it, so
 * it would often tell of the benchmark itself.
 */
export function peakResidentBytes(pid: number | undefined, { maxRSS }: NodeJS.ResourceUsage): number {
  if (process.platform !== "linux") return maxRSS * 1024;
  return Number(/^VmHWM:\s*(\d+) kB/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) * 1024;
}
