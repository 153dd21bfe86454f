import { existsSync } from "node:fs";
import type { DigestedWorkout } from "../../calendar/recording.ts";
import { UnreadableFile } from "../../formats/errors.ts";
import { factsOf } from "../../providers/list.ts";
import type { ArchivedFile } from "./archive.ts";
import { digestFiles } from "./digest-files.ts";

/** Only the built package has this file. The Lambda bundle does not, and its workers answer no webhooks. */
const THREAD = new URL("./digest-files.js", import.meta.url);

let digester: Promise<typeof digestFiles> | undefined;

async function startDigester(): Promise<typeof digestFiles> {
  return existsSync(THREAD) ? (await import("./digest-threads.ts")).onThreads(THREAD) : digestFiles;
}

/** Decodes one workout's originals and digests their samples, where that holds up no webhook. Throws `UnreadableFile`. */
export async function digest(source: string, files: ArchivedFile[]): Promise<DigestedWorkout> {
  digester ??= startDigester();
  const digestion = await (await digester)({ files, ownFormatOf: factsOf(source)?.decode ? source : null });
  if ("workout" in digestion) return digestion.workout;
  throw new UnreadableFile(digestion.reason, digestion.message);
}
