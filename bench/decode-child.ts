import { readFileSync } from "node:fs";
import FitParser from "fit-file-parser";
import { readWorkout } from "../src/formats/read.ts";
import { peakResidentBytes } from "./rig/memory.ts";

export type Decoder = "lapwing" | "fit-file-parser";

export interface Measurement {
  /** Of the median pass over all files, on every thread, so that collecting garbage counts. */
  cpuMs: number;
  /** Of the first pass, before the compiler has warmed up. */
  coldCpuMs: number;
  /** Peak resident memory of the process during its first pass. */
  peakBytes: number;
  /** Resident memory before it, with both decoders and the files loaded. */
  idleBytes: number;
}

const DECODERS: Record<Decoder, (file: Buffer<ArrayBuffer>) => Promise<unknown>> = {
  lapwing: readWorkout,
  // Without `force`, it checks the CRC.
  "fit-file-parser": (file) => new FitParser({ force: false }).parseFilesAsync(file),
};

const LEAST_PASSES = 5;
const LEAST_CPU_MS = 4000;

async function measure(decoder: Decoder, paths: string[]): Promise<Measurement> {
  const files = paths.map((path) => readFileSync(path));
  const pass = async (): Promise<number> => {
    const before = process.cpuUsage();
    for (const file of files) await DECODERS[decoder](file);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  };

  const idleBytes = process.memoryUsage.rss();
  const coldCpuMs = await pass();
  const peakBytes = peakResidentBytes(process.pid, process.resourceUsage());
  const passes: number[] = [];
  while (passes.length < LEAST_PASSES || passes.reduce((a, b) => a + b) < LEAST_CPU_MS) passes.push(await pass());
  return { cpuMs: passes.sort((a, b) => a - b)[passes.length >> 1] ?? 0, coldCpuMs, peakBytes, idleBytes };
}

const [decoder, ...paths] = process.argv.slice(2);
console.log(JSON.stringify(await measure(decoder as Decoder, paths)));
