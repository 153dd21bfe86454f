import type { Workout } from "../vocabulary/workout.ts";
import { startBreathing } from "./breathe.ts";
import { UnreadableFile } from "./errors.ts";
import { readFit } from "./fit/read-fit.ts";
import { settleWorkout } from "./legs/settle.ts";
import { LIMITS, limitBytes } from "./limits.ts";
import { sniff } from "./sniff.ts";
import { unpackBytes } from "./unpack.ts";
import { readGpx } from "./xml/read-gpx.ts";
import { readTcx } from "./xml/read-tcx.ts";

const READERS = { fit: readFit, tcx: readTcx, gpx: readGpx };

/**
 * Reads FIT, TCX or GPX, bare or inside gzip or a zip that holds one workout. Whatever the bytes, it gives a
 * workout or throws `UnreadableFile`. On a large file it lets the event loop run every few milliseconds.
 */
export async function readWorkout(bytes: Uint8Array): Promise<Workout> {
  limitBytes(bytes.length, LIMITS.fileBytes, "The file");
  const kind = sniff(bytes);
  if (kind === null) {
    const cause = bytes.length === 0 ? "is empty" : "is not FIT, TCX or GPX, nor a zip or gzip of one";
    throw new UnreadableFile("unknown-format", `The file ${cause}.`);
  }
  if (kind === "gzip" || kind === "zip") return readPacked(bytes);
  const breathe = startBreathing();
  return settleWorkout(await READERS[kind](bytes, breathe), breathe);
}

async function readPacked(bytes: Uint8Array): Promise<Workout> {
  let workout: Workout | undefined;
  let refusal: UnreadableFile | undefined;
  for await (const entry of unpackBytes(bytes)) {
    if (entry.kind === "skipped") continue;
    const result = entry.kind === "refused" ? entry.error : await readWorkout(entry.bytes).catch(refusalOnly);
    if (result instanceof UnreadableFile) {
      // A broken workout is more worth reporting than the settings file beside it.
      if (!refusal || refusal.reason === "not-a-workout") refusal = result;
    } else if (workout) {
      throw new UnreadableFile("unknown-format", "The zip holds several workouts. Import it as an archive instead.");
    } else {
      workout = result;
    }
  }
  if (!workout) throw refusal ?? new UnreadableFile("not-a-workout", "The archive holds no FIT, TCX or GPX file.");
  if (refusal && refusal.reason !== "not-a-workout")
    workout.warnings.push(`Another file in the zip was not read: ${refusal.message}`);
  return workout;
}

function refusalOnly(error: unknown): UnreadableFile {
  if (error instanceof UnreadableFile) return error;
  throw error;
}
