import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** What a cloud's disk, or a cheap one, takes to sync. */
const SLOW_SYNC_MS = 2;

/** The syncs of every program that is started with `env`. */
export interface Disk {
  env: Record<string, string>;
  /** What can be added to each sync, in milliseconds: only 0, without Linux and a C compiler. */
  delays: number[];
  /** Takes effect at once, in programs that are running too. */
  delayBy(ms: number): void;
  /** So far, or NaN if they cannot be counted. */
  syncs(): number;
}

/** `folder` must be open to PostgreSQL's user. */
export function diskIn(folder: string): Disk {
  const [library, shared] = [join(folder, "slow-sync.so"), join(folder, "disk")];
  const args = ["-shared", "-fPIC", "-O2", "-o", library, join(import.meta.dirname, "slow-sync.c"), "-ldl"];
  if (process.platform !== "linux" || spawnSync("cc", args, { stdio: "inherit" }).status !== 0) {
    console.log("The rows for a slow disk are left out: they need Linux and a C compiler.");
    return { env: {}, delays: [0], delayBy() {}, syncs: () => Number.NaN };
  }
  writeFileSync(shared, new Uint32Array(2));
  chmodSync(shared, 0o666);
  return {
    env: { LD_PRELOAD: library, BENCH_DISK: shared },
    delays: [0, SLOW_SYNC_MS],
    delayBy: (ms) => writeFileSync(shared, Uint32Array.of(ms * 1000), { flag: "r+" }),
    syncs: () => readFileSync(shared).readUInt32LE(4),
  };
}

/** Names a table's row. */
export function onDisk(name: string, delayMs: number): string {
  return delayMs > 0 ? `${name}, slow disk` : name;
}
