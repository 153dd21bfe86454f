import { UnreadableFile } from "../formats/errors.ts";
import { convertWorkout } from "../formats/exports/convert.ts";
import {
  type ExportFile,
  type ExportItem,
  faultOf,
  labelOf,
  listedIn,
  readExports,
} from "../formats/exports/read-exports.ts";
import type { Listed } from "../formats/exports/reader.ts";
import type { Ranges } from "../formats/ranges.ts";
import { readWorkout } from "../formats/read.ts";
import type { Workout } from "../vocabulary/workout.ts";

export interface Content {
  path: string;
  workout?: Workout;
  /** What an export says of it. */
  listed?: Listed | undefined;
  error?: UnreadableFile;
}

/** What a file holds, through any packing, as an import would find it. */
export async function* contentsOf(file: Ranges & { name: string }): AsyncGenerator<Content> {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const told = new Set<string>();
  for await (const { item } of readExports([file], { timeZone })) {
    if (item.kind === "private" || item.kind === "nights") continue;
    if (item.kind === "summary" && told.has(item.listed.id)) continue;
    const content = await contentOf(item).catch((error: unknown): Content | undefined => {
      if (!(error instanceof UnreadableFile) || item.kind === "summary") throw error;
      return "listing" in item && error.reason === "not-a-workout" ? undefined : { path: item.path, error };
    });
    if (content?.listed) told.add(content.listed.id);
    if (content) yield content;
  }
}

async function contentOf(item: Exclude<ExportItem, { kind: "private" | "nights" }>): Promise<Content> {
  switch (item.kind) {
    case "refused":
      return item;
    case "skipped":
      throw new UnreadableFile("not-a-workout", "It is not FIT, TCX or GPX.");
    case "summary":
      return summaryAlone(item.listed);
    case "file":
      return withFile(item);
    case "samples": {
      const { tcx, ...converted } = await convertWorkout(item.raw);
      const listed = { ...converted.listed, path: item.path };
      return tcx ? { path: labelOf(listed), workout: await readWorkout(tcx), listed } : summaryAlone(listed);
    }
  }
}

async function withFile(file: ExportFile): Promise<Content> {
  const workout = await readWorkout(file.bytes);
  return { path: file.path, workout, listed: listedIn(file, [workout.legs[0]?.startTime ?? 0])[0] };
}

function summaryAlone(listed: Listed): Content {
  const path = labelOf(listed);
  const fault = faultOf(listed);
  return fault ? { path, error: new UnreadableFile("corrupt", fault) } : { path, listed };
}
