import { type DigestedWorkout, digestWorkouts, legsInOrder } from "../../calendar/recording.ts";
import { UnreadableFile } from "../../formats/errors.ts";
import type { RecordedLeg, Workout } from "../../vocabulary/workout.ts";
import type { ArchivedFile } from "../archive.ts";
import { readOriginals } from "./read-originals.ts";

// The module that the decoder's threads run. Each function that it exports is a task.

export interface Files {
  files: ArchivedFile[];
  /** Names the source, if that has a format of its own. Only then does a thread load the providers. */
  ownFormatOf: string | null;
}

/** An error's class does not survive the way from a thread, so an unreadable file is told of as a value. */
export type Reading<Value> = { value: Value } | Pick<UnreadableFile, "reason" | "message">;

async function read<Value>(
  { files, ownFormatOf: source }: Files,
  use: (workouts: [Workout, ...Workout[]]) => Value,
): Promise<Reading<Value>> {
  const facts = source === null ? undefined : (await import("../../providers/list.ts")).factsOf(source);
  try {
    return { value: use(await readOriginals(files, facts?.decode)) };
  } catch (error) {
    if (error instanceof UnreadableFile) return { reason: error.reason, message: error.message };
    throw error;
  }
}

/** What is stored of a workout: all but its samples. */
export function digest(files: Files): Promise<Reading<DigestedWorkout>> {
  return read(files, digestWorkouts);
}

export function legs(files: Files): Promise<Reading<RecordedLeg[]>> {
  return read(files, legsInOrder);
}
