import { type DigestedWorkout, type FilePart, type Original, recordingIdOf } from "../../calendar/recording.ts";
import { READING_VERSION } from "../../calendar/versions.ts";
import { release } from "../../formats/byte-streams.ts";
import { UnreadableFile, type UnreadableReason } from "../../formats/errors.ts";
import { bareName } from "../../formats/exports/indexes.ts";
import { isNamedAsWorkout } from "../../formats/exports/newest-first.ts";
import { type ExportFile, type ExportItem, faultOf, labelOf, listedIn } from "../../formats/exports/read-exports.ts";
import type { Listed } from "../../formats/exports/reader.ts";
import { DAY } from "../../platform/clock.ts";
import type { Platform } from "../../platform/platform.ts";
import { type ArchivedFile, archive, sha256Of } from "../archive.ts";
import { convertFound, digestFound } from "../decoding/decode.ts";
import { clockFault } from "../pipeline/file-part.ts";
import { type ImportedFile, UPLOAD } from "./imports.ts";
import { importNights } from "./nights.ts";
import { type NamedOriginal, partsOf, storedUploads } from "./stored-uploads.ts";

/** One workout of an import. Whether it is new is settled when it is saved. */
export interface FoundWorkout {
  path: string;
  itemId: string;
  /** Set for a file that was not known, and is now archived. */
  file?: FilePart;
  /** What its export says of it. */
  listed?: Listed | undefined;
}

/** What holds no workout, or could not be read. */
interface PassedOver extends Pick<ImportedFile, "path" | "reason" | "cause">, Pick<FoundWorkout, "listed"> {
  result: "skipped" | "failed";
}

export type Examined = FoundWorkout | PassedOver;

/** Up to this far ahead, the clock that is wrong may be ours. The workout is queued, and retried until it is believed. */
const DOUBT_MS = 31 * DAY;

const STRAVA_FILE = /^\d+\.(fit|tcx|gpx)$/i;

interface Examiner {
  athleteId: string;
  signal: AbortSignal;
}

const REASONS = {
  "not-a-workout": "notAWorkout",
  "unknown-format": "unknownFormat",
  "unknown-export": "unknownExport",
  corrupt: "corrupt",
  "too-large": "tooLarge",
  password: "password",
  unreadable: "unreadable",
} as const satisfies Record<UnreadableReason, ImportedFile["reason"]>;

/**
 * Decides what an item is, and archives it only if it is a new workout. An export holds thousands of FIT files of
 * sleep and steps, which must be neither kept nor queued, and only reading them tells them from workouts.
 */
export async function examine(deps: Platform, by: Examiner, item: ExportItem): Promise<Examined[]> {
  if (item.kind === "private") return [];
  if (item.kind === "nights") return importNights(deps, by, item).then(() => []);
  if (item.kind === "summary") return [examineSummary(deps, item.listed)];
  const { path } = item;
  if (item.kind === "refused") return [refusal(path, item.error)];
  if (item.kind === "skipped") return [unrecognised(path)];
  try {
    if (item.kind === "file") return await examineFile(deps, by, item).finally(() => release(item.bytes));
    const { tcx, ...converted } = await convertFound(deps, item.raw, by.signal);
    const listed = { ...converted.listed, path };
    const file = tcx && { path: labelOf(listed), bytes: tcx, listing: { named: listed } };
    const found = file ? await examineFile(deps, by, { kind: "file", ...file }) : [];
    return found.length > 0 ? found : [examineSummary(deps, listed)];
  } catch (error) {
    if (error instanceof UnreadableFile) return [refusal(path, error)];
    throw error;
  }
}

function examineSummary({ clock }: Platform, listed: Listed): Examined {
  const path = labelOf(listed);
  const fault = faultOf(listed) ?? clockFault({ legs: [listed.summary] }, clock.now() + DOUBT_MS);
  return fault ? { ...failure(path, "wrongClock", fault), listed } : { path, itemId: listed.id, listed };
}

async function examineFile(deps: Platform, { athleteId, signal }: Examiner, item: ExportFile): Promise<Examined[]> {
  const { path, bytes } = item;
  const sha256 = await sha256Of(bytes);
  const [known] = await storedUploads(deps.db, [recordingIdOf(athleteId, UPLOAD, sha256)]);
  const stored = partsOf(known).file?.workout;
  if (stored) return [{ path, itemId: sha256, listed: describe(item, [stored])[0] }];

  const workouts = await digestFound(deps, bytes, signal).catch((error: unknown) => {
    const isPrivate = item.listing && error instanceof UnreadableFile && error.reason === "not-a-workout";
    if (isPrivate) return [];
    throw error;
  });
  const described = describe(item, workouts);
  const named = STRAVA_FILE.test(bareName(path)) && { stravaName: bareName(path) };
  const examined: Examined[] = [];
  let archived: ArchivedFile | undefined;
  for (const [index, workout] of workouts.entries()) {
    const label = workouts.length > 1 ? `${path} (${index + 1} of ${workouts.length})` : path;
    const wrongClock = clockFault(workout, deps.clock.now() + DOUBT_MS);
    if (wrongClock) {
      examined.push(failure(label, "wrongClock", wrongClock));
      continue;
    }
    archived ??= await archive(deps, { athleteId, source: UPLOAD, sha256 }, bytes);
    const original: NamedOriginal = { ...archived.original, ...named, ...(workouts.length > 1 && { workout: index }) };
    const file = { originals: [original], workout, readBy: READING_VERSION, summary: null, missing: null };
    examined.push({ path: label, itemId: itemIdOf(original), file, listed: described[index] });
  }
  return examined;
}

function describe(item: ExportFile, workouts: DigestedWorkout[]): (Listed | undefined)[] {
  const starts = workouts.map(({ legs }) => legs[0]?.startTime ?? 0);
  return listedIn(item, starts).map((listed, index) => listed && fittedTo(workouts[index], listed));
}

/** A file's own start and distance stand, so that they agree with its samples. */
export function fittedTo(workout: DigestedWorkout | null | undefined, listed: Listed): Listed {
  const { startTime = listed.summary.startTime, distanceM } = workout?.legs[0] ?? {};
  return {
    ...listed,
    summary: { ...listed.summary, startTime, distanceM: distanceM ? null : listed.summary.distanceM },
  };
}

/** A file is known by its bytes with all packing removed. */
function itemIdOf({ sha256, workout }: Original): string {
  return workout === undefined ? sha256 : `${sha256}-${workout}`;
}

function unrecognised(path: string): PassedOver {
  return isNamedAsWorkout(path)
    ? failure(path, "unknownFormat", "The file is named as a workout, but it is not FIT, TCX or GPX.")
    : { path, result: "skipped", reason: "unknownFormat", cause: "It is not FIT, TCX or GPX." };
}

function failure(path: string, reason: ImportedFile["reason"], cause: string): PassedOver {
  return { path, result: "failed", reason, cause };
}

function refusal(path: string, { reason, message }: UnreadableFile): PassedOver {
  return { ...failure(path, REASONS[reason], message), result: reason === "not-a-workout" ? "skipped" : "failed" };
}
