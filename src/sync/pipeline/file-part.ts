import type { FilePart } from "../../calendar/recording.ts";
import { READING_VERSION } from "../../calendar/versions.ts";
import { UnreadableFile } from "../../formats/errors.ts";
import { failed, rejected } from "../../jobs/outcome.ts";
import { DAY, iso } from "../../platform/clock.ts";
import type { Platform } from "../../platform/platform.ts";
import { decodeArchived } from "../decoding/decode.ts";
import { digestDownloads } from "../decoding/downloads.ts";
import type { SyncJob } from "../notice-job.ts";
import type { Obtained } from "./obtain.ts";

/** More than any time zone explains. */
const FURTHEST_AHEAD_MS = 2 * DAY;

/** Bad bytes may be a stub or a download cut short, so they are judged only when no retry could get better ones. */
export async function filePartOf(
  deps: Platform,
  { payload: { source, notice }, lastAttempt, signal }: SyncJob,
  { originals, files, summary, final }: Extract<Obtained, { found: "file" }>,
): Promise<FilePart> {
  const decoding = files
    ? digestDownloads(deps, { source, files, signal })
    : decodeArchived(deps, "digest", { source, originals, signal });
  const workout = await decoding.catch((error: unknown) => {
    if (!(error instanceof UnreadableFile)) throw error;
    const cause = `The file was archived but cannot be decoded. ${error.message}`;
    const hopeless = final || error.reason === "too-large";
    throw hopeless ? rejected("undecodable", cause) : failed("undecodable", cause);
  });
  if (!workout) throw rejected("originalMissing", "The file is no longer in the archive.");
  if (workout.damaged && !final && !lastAttempt && notice.looksLeft === undefined) {
    throw failed("damagedDownload", `The download is damaged. ${workout.warnings.join(" ")}`);
  }
  const wrongClock = clockFault(workout, deps.clock.now());
  // The clock that is wrong may be ours.
  if (wrongClock) throw failed("wrongClock", wrongClock);
  return { originals, workout, readBy: READING_VERSION, summary, missing: null };
}

/** Why a workout's start cannot be believed, if it cannot. */
export function clockFault({ legs }: { legs: { startTime: number }[] }, now: number): string | null {
  const start = legs[0]?.startTime ?? now;
  if (start <= now + FURTHEST_AHEAD_MS) return null;
  return `The file says that it starts at ${iso(start)}. The clock of the device, or of this server, is wrong.`;
}
