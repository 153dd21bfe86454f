import { UnreadableFile } from "../../formats/errors.ts";
import { readWorkout } from "../../formats/read.ts";
import { HOUR } from "../../platform/clock.ts";
import type { Workout } from "../../vocabulary/workout.ts";
import type { ArchivedFile } from "../archive.ts";

/** The workout that each file stands for. Throws `UnreadableFile`. */
export async function readOriginals(
  files: ArchivedFile[],
  read: (content: Uint8Array) => Promise<Workout> = readWorkout,
): Promise<[Workout, ...Workout[]]> {
  const workouts: Workout[] = [];
  for (const { original, content } of files) {
    const whole = await (original.fromApp ? readFromApp : read)(content);
    const workout = original.workout === undefined ? whole : workoutsIn(whole)[original.workout];
    if (!workout) throw new UnreadableFile("not-a-workout", "The file no longer reads as that many workouts.");
    workouts.push(workout);
  }
  const [first, ...others] = workouts;
  if (!first) throw new Error("There is no file to read.");
  return [first, ...others];
}

/** Loaded on first use, since its schema would slow every thread's start. */
async function readFromApp(content: Uint8Array): Promise<Workout> {
  return (await import("../../formats/app/read.ts")).readAppWorkout(content);
}

/** Some programs export a week or a year as one file. Legs over an hour apart are separate workouts. */
export function workoutsIn(file: Workout): Workout[] {
  const workouts: Workout[] = [];
  let end = Number.NEGATIVE_INFINITY;
  for (const leg of file.legs) {
    if (leg.startTime - end > HOUR) workouts.push({ ...file, legs: [] });
    workouts.at(-1)?.legs.push(leg);
    end = Math.max(end, leg.spans.at(-1)?.[1] ?? leg.startTime);
  }
  return workouts;
}
