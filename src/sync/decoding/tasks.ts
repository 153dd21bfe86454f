import { isMainThread } from "node:worker_threads";
import { type DigestedWorkout, digestWorkouts, legsInOrder } from "../../calendar/recording.ts";
import { release } from "../../formats/byte-streams.ts";
import { UnreadableFile } from "../../formats/errors.ts";
import type { Converted, RawWorkout } from "../../formats/exports/convert.ts";
import { limitCount } from "../../formats/limits.ts";
import { readWorkout } from "../../formats/read.ts";
import type { RecordedLeg, Workout } from "../../vocabulary/workout.ts";
import type { ArchivedFile } from "../archive.ts";
import { readOriginals, workoutsIn } from "./read-originals.ts";

// The module that the decoder's threads run. Each function that it exports is a task.

export interface Files {
  files: ArchivedFile[];
  /** Names the source, if that has a format of its own. Only then does a thread load the providers. */
  ownFormatOf: string | null;
}

/** An error's class does not survive the way from a thread, so an unreadable file is told of as a value. */
export type Reading<Value> = { value: Value } | Pick<UnreadableFile, "reason" | "message">;

/** Each workout in a file costs a reading of the whole file. */
const MOST_WORKOUTS = 100;

/** On a thread, the files are its own to free. */
async function told<Value>(files: Uint8Array[], work: () => Promise<Value>): Promise<Reading<Value>> {
  try {
    return { value: await work() };
  } catch (error) {
    if (error instanceof UnreadableFile) return { reason: error.reason, message: error.message };
    throw error;
  } finally {
    if (!isMainThread) for (const file of files) release(file);
  }
}

async function read<Value>(
  { files, ownFormatOf: source }: Files,
  use: (workouts: [Workout, ...Workout[]]) => Value,
): Promise<Reading<Value>> {
  const facts = source === null ? undefined : (await import("../../providers/list.ts")).factsOf(source);
  return told(
    files.map(({ content }) => content),
    async () => use(await readOriginals(files, facts?.decode)),
  );
}

/** What is stored of a workout: all but its samples. */
export function digest(files: Files): Promise<Reading<DigestedWorkout>> {
  return read(files, digestWorkouts);
}

/** One after the other, so that the thread still holds the samples of only one. */
export async function digestAll(inputs: Files[]): Promise<Reading<DigestedWorkout>[]> {
  const readings: Reading<DigestedWorkout>[] = [];
  for (const input of inputs) readings.push(await digest(input));
  return readings;
}

export function legs(files: Files): Promise<Reading<RecordedLeg[]>> {
  return read(files, legsInOrder);
}

/** For a file that a person hands over, which may hold several workouts. */
export function digestEach(bytes: Uint8Array): Promise<Reading<DigestedWorkout[]>> {
  return told([bytes], async () => {
    const workouts = workoutsIn(await readWorkout(bytes));
    limitCount(workouts.length, MOST_WORKOUTS, "workouts. Export them as a file each");
    return workouts.map((workout) => digestWorkouts([workout]));
  });
}

export async function convert(raw: RawWorkout): Promise<Reading<Converted>> {
  const { convertWorkout, filesOf } = await import("../../formats/exports/convert.ts");
  return told(filesOf(raw), () => convertWorkout(raw));
}
