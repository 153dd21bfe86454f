import type { Athlete } from "../athletes/athletes.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import type { ActivityView } from "../vocabulary/activity.ts";
import type { Cause } from "../vocabulary/notice.ts";
import { legsOf, type Parts, type Recording, recordingIdOf } from "./recording.ts";
import { holderOf, regroup } from "./regroup.ts";
import { recordingsWhere } from "./stored-recordings.ts";

export interface Item {
  source: string;
  itemId: string;
  cause: Cause;
}

/** Adds a part to what a source holds for a workout, and returns the activity. The caller holds the athlete's lock. */
export async function recordParts(
  deps: Platform,
  tx: Tx,
  athlete: Athlete,
  { before, cause, parts: news }: { before: Recording; cause: Cause; parts: Parts },
): Promise<ActivityView> {
  const parts = { ...before.parts, ...news };
  // Failing to get a file again takes nothing from the one we have.
  if (before.parts.file?.workout && news.file?.workout === null) {
    parts.file = { ...before.parts.file, summary: news.file.summary, revision: news.file.revision };
  }

  const activities = await regroup(deps, tx, athlete, { cause, saved: [{ ...before, parts, legs: legsOf(parts) }] });
  return holderOf(activities, before.id);
}

/** Takes a recording off the calendar and returns it, so that the caller can delete its originals. */
export async function removeRecording(
  deps: Platform,
  tx: Tx,
  athlete: Athlete,
  { source, itemId, cause }: Item,
): Promise<Recording | undefined> {
  const removed = await recordingsWhere(tx, (eb) => eb("id", "=", recordingIdOf(athlete.id, source, itemId)));
  if (removed.length > 0) await regroup(deps, tx, athlete, { cause, removed });
  return removed[0];
}
