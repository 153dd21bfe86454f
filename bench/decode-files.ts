import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import FitParser from "fit-file-parser";
import { type Definition, definitionEnd, readDefinition } from "../src/formats/fit/definition.ts";
import { readWorkout } from "../src/formats/read.ts";
import { generateFit } from "../src/simulator/fit/generate.ts";
import { fileFor } from "./rig/files.ts";
import type { Row } from "./rig/report.ts";

const CORPUS = resolve(import.meta.dirname, "../../shared/activities");
const START = "2026-05-01T06:00:00Z";

export interface FileSet {
  source: string;
  files: Uint8Array[];
}

/** Only files that both decoders read: a refusal would be a fast result for no work. */
export async function benchFiles(): Promise<FileSet> {
  if (!existsSync(CORPUS)) {
    const sports = ["run", "ride", "swim", "triathlon"] as const;
    const files = sports.flatMap((sport) =>
      [1, 2, 8].map((hours) => generateFit({ sport, start: START, durationS: hours * 3600 })),
    );
    return { source: "generated", files };
  }
  const rows: { file: string }[] = JSON.parse(readFileSync(join(CORPUS, "expected.json"), "utf8"));
  const files: Uint8Array[] = [];
  for (const { file } of rows.filter((row) => row.file.endsWith(".fit"))) {
    const bytes = readFileSync(join(CORPUS, file));
    const results = await Promise.allSettled([
      readWorkout(bytes),
      new FitParser({ force: false }).parseFilesAsync(bytes),
    ]);
    if (results.every((result) => result.status === "fulfilled")) files.push(bytes);
  }
  return { source: "real", files };
}

/** A generated recording of about `bytes`, in legs of ten hours at most. */
export function recordingOf(bytes: number): Uint8Array {
  const hours = bytes / generateFit({ sport: "ride", start: START, durationS: 3600 }).length;
  const count = Math.ceil(hours / 10);
  const legs = Array.from({ length: count }, () => ({ sport: "ride" as const, durationS: (hours * 3600) / count }));
  return generateFit({ start: START, legs });
}

/** The generated runs, and recent watches' own if the corpus is there. */
export function runsToCompare(): Record<string, Uint8Array> {
  const real = existsSync(CORPUS) && {
    "Forerunner 955 with Stryd": readFileSync(join(CORPUS, "garmin-fr955-run-stryd.fit")),
    "Forerunner 965": readFileSync(join(CORPUS, "garmin-fr965-run-power.fit")),
  };
  return { "Generated, lean": fileFor("lean", 1), "Generated, rich": fileFor("rich", 1), ...real };
}

/** Of a sound file without compressed timestamps. */
export function anatomyOf(file: Uint8Array): Row {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const end = view.getUint8(0) + view.getUint32(4, true);
  const definitions: Definition[] = [];
  let [messages, fields] = [0, 0];
  for (let at = view.getUint8(0); at < end; ) {
    const header = view.getUint8(at);
    const known = header & 0x40 ? undefined : definitions[header & 0x0f];
    const next = known ? at + 1 + known.size : (definitionEnd(view, at, end) ?? end);
    if (known) [messages, fields] = [messages + 1, fields + known.fields.length + known.developerFields.length];
    else definitions[header & 0x0f] = readDefinition(view, at, next);
    at = next;
  }
  return { kB: file.length / 1000, "Gzipped, kB": gzipSync(file).length / 1000, Messages: messages, Fields: fields };
}
