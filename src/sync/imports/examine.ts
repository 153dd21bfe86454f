import { type Original, recordingIdOf } from "../../calendar/recording.ts";
import { UnreadableFile, type UnreadableReason } from "../../formats/errors.ts";
import { limitCount } from "../../formats/limits.ts";
import { readWorkout } from "../../formats/read.ts";
import type { Unpacked } from "../../formats/unpack.ts";
import type { Platform } from "../../platform/platform.ts";
import { type ArchivedFile, archive, sha256Of } from "../archive.ts";
import { workoutsIn } from "../decoding/read-originals.ts";
import { clockFault } from "../pipeline/file-part.ts";
import { type ImportedFile, UPLOAD } from "./imports.ts";
import { type Standing, standingsOf } from "./standing.ts";

export type Finding = Pick<ImportedFile, "path" | "result" | "reason" | "cause"> & {
  recordingId: string | null;
  /** Set for a workout that is new, and now archived. */
  original?: Original;
};

const REASONS = {
  "not-a-workout": "notAWorkout",
  "unknown-format": "unknownFormat",
  corrupt: "corrupt",
  "too-large": "tooLarge",
} as const satisfies Record<UnreadableReason, ImportedFile["reason"]>;

/** Each workout in a file costs a reading of the whole file. */
const MOST_WORKOUTS = 100;

/** macOS writes a `._` twin beside each file on a watch's disk. */
const NAMED_AS_WORKOUT = /(^|[/\\])(?!\._)[^/\\]*\.(fit|tcx|gpx)(\.gz)?$/i;

/**
 * Decides what a file is, and archives it only if it is a new workout. An export holds thousands of FIT files of
 * sleep and steps, which must be neither kept nor queued, and only reading them tells them from workouts.
 */
export async function examine(deps: Platform, athleteId: string, entry: Unpacked): Promise<Finding[]> {
  const { path } = entry;
  if (entry.kind === "refused") return [refusal(path, entry.error)];
  if (entry.kind === "skipped") return [unrecognised(path)];

  const recordingId = recordingIdOf(athleteId, UPLOAD, await sha256Of(entry.bytes));
  const [known] = await standingsOf(deps.db, [recordingId]);
  if (known) return [repeat({ path, recordingId }, known)];
  try {
    return await archiveWorkouts(deps, athleteId, entry);
  } catch (error) {
    if (error instanceof UnreadableFile) return [refusal(path, error)];
    throw error;
  }
}

async function archiveWorkouts(
  deps: Platform,
  athleteId: string,
  { path, bytes }: { path: string; bytes: Uint8Array },
): Promise<Finding[]> {
  const workouts = workoutsIn(await readWorkout(bytes));
  limitCount(workouts.length, MOST_WORKOUTS, "workouts. Export them as a file each");
  const findings: Finding[] = [];
  let file: ArchivedFile | undefined;
  for (const [index, workout] of workouts.entries()) {
    const label = workouts.length > 1 ? `${path} (${index + 1} of ${workouts.length})` : path;
    const wrongClock = clockFault(workout, deps.clock.now());
    if (wrongClock) {
      findings.push(failure(label, "wrongClock", wrongClock));
      continue;
    }
    file ??= await archive(deps, { athleteId, source: UPLOAD }, bytes);
    const original = workouts.length > 1 ? { ...file.original, workout: index } : file.original;
    const recordingId = recordingIdOf(athleteId, UPLOAD, itemIdOf(original));
    const cause = workout.damaged ? workout.warnings.join(" ") : null;
    findings.push({ path: label, result: "queued", reason: cause ? "damaged" : null, cause, recordingId, original });
  }
  return findings;
}

/** A file is known by its bytes with all packing removed. */
export function itemIdOf({ sha256, workout }: Original): string {
  return workout === undefined ? sha256 : `${sha256}-${workout}`;
}

export function repeat({ path, recordingId }: Pick<Finding, "path" | "recordingId">, known?: Standing): Finding {
  return { path, result: known?.hidden ? "deleted" : "duplicate", reason: null, cause: null, recordingId };
}

function unrecognised(path: string): Finding {
  return NAMED_AS_WORKOUT.test(path)
    ? failure(path, "unknownFormat", "The file is named as a workout, but it is not FIT, nor TCX or GPX in UTF-8.")
    : { path, result: "skipped", reason: "unknownFormat", cause: "It is not FIT, TCX or GPX.", recordingId: null };
}

export function failure(path: string, reason: ImportedFile["reason"], cause: string): Finding {
  return { path, result: "failed", reason, cause, recordingId: null };
}

function refusal(path: string, { reason, message }: UnreadableFile): Finding {
  return { ...failure(path, REASONS[reason], message), result: reason === "not-a-workout" ? "skipped" : "failed" };
}
