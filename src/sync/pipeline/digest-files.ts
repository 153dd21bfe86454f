import { type DigestedWorkout, digestWorkouts } from "../../calendar/recording.ts";
import { UnreadableFile } from "../../formats/errors.ts";
import type { ArchivedFile } from "./archive.ts";
import { readOriginals } from "./read-originals.ts";

/** An error's class does not survive the way from a thread, so an unreadable file is told of as a value. */
type Digestion = { workout: DigestedWorkout } | Pick<UnreadableFile, "reason" | "message">;

/** `ownFormatOf` names the source, if that has a format of its own. Only then does a thread load the providers. */
export async function digestFiles(task: { files: ArchivedFile[]; ownFormatOf: string | null }): Promise<Digestion> {
  const { files, ownFormatOf: source } = task;
  const facts = source === null ? undefined : (await import("../../providers/list.ts")).factsOf(source);
  try {
    return { workout: digestWorkouts(await readOriginals(files, facts?.decode)) };
  } catch (error) {
    if (error instanceof UnreadableFile) return { reason: error.reason, message: error.message };
    throw error;
  }
}
