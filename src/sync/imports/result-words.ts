import { type ImportedFile, type ImportView, Result } from "./imports.ts";

const WORDS: Record<Result, string> = {
  queued: "queued",
  imported: "imported",
  joined: "joined to an activity",
  updated: "updated",
  duplicate: "already imported",
  deleted: "left deleted",
  skipped: "skipped",
  failed: "failed",
};

export function resultLine({ path, result, cause }: ImportedFile): string {
  return `${path}: ${WORDS[result]}.${cause ? ` ${cause}` : ""}`;
}

/** Such as "2 imported, 1 failed". Empty if there are no files. */
export function tally({ counts }: ImportView): string {
  return Result.options
    .flatMap((result) => (counts[result] > 0 ? `${counts[result]} ${WORDS[result]}` : []))
    .join(", ");
}

export function foundNoWorkout({ files, counts }: ImportView): boolean {
  return files === counts.skipped;
}
