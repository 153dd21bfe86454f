import type { FilePart } from "../../calendar/recording.ts";
import { UnreadableFile } from "../../formats/errors.ts";
import { failed, rejected } from "../../jobs/outcome.ts";
import { DAY, iso } from "../../platform/clock.ts";
import { digest } from "./digest.ts";
import type { Obtained } from "./obtain.ts";

/** More than any time zone explains. */
const FURTHEST_AHEAD_MS = 2 * DAY;

/** Bad bytes may be a stub or a download cut short, so they are judged only when no retry could get better ones. */
export async function decodeFiles(
  { files, summary, final }: Extract<Obtained, { found: "file" }>,
  { source, lastAttempt, now }: { source: string; lastAttempt: boolean; now: number },
): Promise<FilePart> {
  const workout = await digest(source, files).catch((error: unknown) => {
    if (!(error instanceof UnreadableFile)) throw error;
    const cause = `The file was archived but cannot be decoded. ${error.message}`;
    const hopeless = final || error.reason === "too-large";
    throw hopeless ? rejected(cause) : failed(cause);
  });
  if (workout.damaged && !final && !lastAttempt) {
    throw failed(`The download is damaged. ${workout.warnings.join(" ")}`);
  }
  const wrongClock = clockFault(workout, now);
  if (wrongClock) throw rejected(wrongClock);
  return { originals: files.map((file) => file.original), workout, summary, missing: null };
}

/** Why a workout's start cannot be believed, if it cannot. */
export function clockFault({ legs }: { legs: { startTime: number }[] }, now: number): string | null {
  const start = legs[0]?.startTime ?? now;
  if (start <= now + FURTHEST_AHEAD_MS) return null;
  return `The file says that it starts at ${iso(start)}. The device's clock is wrong.`;
}
