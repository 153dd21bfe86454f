import { readFileSync } from "node:fs";
import { DAY } from "../../src/platform/clock.ts";
import { generateFit, generateRichFit } from "../../src/simulator/fit/generate.ts";

/** Set BENCH_FILE to measure with a FIT file of your own. Nobody can record it twice, so it takes more athletes. */
export const OWN_FILE = process.env.BENCH_FILE ? readFileSync(process.env.BENCH_FILE) : undefined;

export type FileKind = "rich" | "lean";

/** As long as the real run that rich files are compared with. A longer one would spread a workout's fixed cost. */
const RICH_S = 52 * 60;

export function richRun(start: number, seed: number): Uint8Array {
  return generateRichFit({ start, seed, durationS: RICH_S });
}

const made = new Map<string, Uint8Array>();

/** Lean files are an hour long, and rides with power and runs in turn. */
export function fileFor(kind: FileKind, index: number): Uint8Array {
  // Two days apart and long past, so that no two of one athlete's overlap.
  const start = Date.parse("2026-01-01T08:00:00Z") - index * 2 * DAY;
  const make = (): Uint8Array =>
    kind === "rich" ? richRun(start, index) : generateFit({ sport: index % 2 ? "run" : "ride", start, seed: index });
  const file = OWN_FILE ?? made.get(kind + index) ?? make();
  made.set(kind + index, file);
  return file;
}
