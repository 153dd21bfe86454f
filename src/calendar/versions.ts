import type { Parts } from "./recording.ts";

// Raise one of these in the release that changes what it names. Stored workouts then follow in the background.

/** What is read from a file: its totals, its digest and all else in a `DigestedWorkout`. */
export const READING_VERSION = 3;
/** What is worked out from that with no file: matching, loads, links to plans, and every field of an activity. */
const SCORING_VERSION = 3;

/** Both versions only rise, so a recording is up to date exactly if the sum that is stored with it is this. */
export const CURRENT_VERSION = READING_VERSION + SCORING_VERSION;

/** A file that names no version was read by the first. */
export function readingVersionOf({ file }: Parts): number {
  return file?.workout ? (file.readBy ?? 1) : READING_VERSION;
}

/** For a recording whose activity is being worked out now. */
export function versionOf(parts: Parts): number {
  return readingVersionOf(parts) + SCORING_VERSION;
}
