import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import type { Decoder, Measurement } from "./decode-child.ts";
import { anatomyOf, benchFiles, recordingOf, runsToCompare } from "./decode-files.ts";
import { printTable, type Row } from "./rig/report.ts";

const MB = 1e6;

type Measure = (decoder: Decoder, files: Uint8Array[]) => Measurement;

/** Each measurement runs in a process of its own, so that one decoder's heap cannot count against the other. */
export async function benchDecode(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "lapwing-bench-"));
  try {
    const measure = await prepare(folder);
    const { source, files } = await benchFiles();
    const bytes = files.reduce((sum, file) => sum + file.length, 0);
    console.log(`${files.length} ${source} FIT files, ${(bytes / MB).toFixed(1)} MB, CRC on`);
    compare(bytes, measure("lapwing", files), measure("fit-file-parser", files));

    compareWithRealWatch(measure);

    const largest = Math.max(...files.map((file) => file.length));
    const growth = [1, 2, 4].map((times) => {
      const file = recordingOf(times * largest);
      return { times, megabytes: file.length / MB, ...measure("lapwing", [file]) };
    });
    console.log("Generated recordings, at multiples of the largest file's size");
    printTable(
      Object.fromEntries(
        growth.map(({ times, megabytes, cpuMs, peakBytes, idleBytes }) => [
          `${times}x`,
          {
            MB: megabytes,
            "CPU ms": cpuMs,
            "ms per MB": cpuMs / megabytes,
            "peak MB above idle": (peakBytes - idleBytes) / MB,
          },
        ]),
      ),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Bundles the child, since a TypeScript loader in it would add its own time and memory to both sides. */
async function prepare(folder: string): Promise<Measure> {
  const child = join(folder, "child.mjs");
  await build({
    entryPoints: [join(import.meta.dirname, "decode-child.ts")],
    outfile: child,
    bundle: true,
    platform: "node",
    format: "esm",
    banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
  });
  return (decoder, files) => {
    const paths = files.map((file, index) => {
      const path = join(folder, `${index}.fit`);
      writeFileSync(path, file);
      return path;
    });
    return JSON.parse(execFileSync(process.execPath, [child, decoder, ...paths], { encoding: "utf8" }));
  };
}

function compare(bytes: number, ours: Measurement, theirs: Measurement): void {
  const row = (of: (measurement: Measurement) => number): Row => ({
    Lapwing: of(ours),
    "fit-file-parser": of(theirs),
    Ratio: of(ours) / of(theirs),
  });
  printTable({
    "MB per CPU second": row(({ cpuMs }) => bytes / MB / (cpuMs / 1000)),
    "the same, first pass": row(({ coldCpuMs }) => bytes / MB / (coldCpuMs / 1000)),
    "peak MB above idle": row(({ peakBytes, idleBytes }) => (peakBytes - idleBytes) / MB),
    "peak MB, whole process": row(({ peakBytes }) => peakBytes / MB),
  });
}

function compareWithRealWatch(measure: Measure): void {
  const rows: Record<string, Row> = {};
  for (const [name, file] of Object.entries(runsToCompare())) {
    const [ours, theirs] = [measure("lapwing", [file]).cpuMs, measure("fit-file-parser", [file]).cpuMs];
    rows[name] = { ...anatomyOf(file), "Lapwing, ms": ours, "fit-file-parser, ms": theirs, Ratio: theirs / ours };
  }
  printTable(rows);
}
