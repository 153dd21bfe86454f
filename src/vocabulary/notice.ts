import type { Instant, Summary } from "./workout.ts";

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

export type Part = "summary" | "file";

/** "There is news about this item." Two notices of the same news are equal, so none holds a sending time. */
export interface WorkoutNotice {
  about: "workout";
  /** The source's own id for the workout, the same for all its parts. */
  itemId: string;
  /** A `summary` is complete in the notice and needs no call. A `file` is fetched. */
  part: Part;
  /**
   * A notice is a duplicate once this revision of its part, or a later one, is stored: 0 where the source has no
   * revisions. `current` means "read the state now", which is never a duplicate. `arrival` is an edit that its source neither numbers nor dates: it
   * counts as later than all that were queued before it.
   */
  revision: number | "current" | "arrival";
  summary: Summary | null;
  /** The athlete has changed the workout at its source, so the summary that comes with the file outranks it. */
  edited?: true;
  /** The download works once, so a retry reads the archived copy. */
  singleUse?: true;
  /** Set when we come back for a file that was missing: one try will do, and this many more are to follow. */
  looksLeft?: number;
  /** What the source needs in order to fetch. It may hold a download address, so it is never shown or logged. */
  detail?: Json;
}

/** "This account's grant may have changed." It is only a hint: the provider is asked before anything is done. */
interface AccountNotice {
  about: "account";
}

/** "More notices can be collected here." */
export interface ListNotice {
  about: "list";
  detail: Json;
}

/**
 * "There is news of sleep, HRV, resting heart rate or weight." Either the source has `pushed` it, in its own form, or
 * it says what to `ask` for. `looks` counts the times that we have come back for a part that was not ready.
 */
export type NightNotice = { about: "night"; pushed: Json } | { about: "night"; ask: Json; looks?: number };

export type Notice = WorkoutNotice | NightNotice | AccountNotice | ListNotice;

/** How a notice came to us. Only `live` work may reach the athlete's phone. */
export type Origin = "live" | "history" | "import";

/** Why the calendar changed: a notice, a person's edit, or working it out again from what was stored. */
export type Cause = Origin | "edit" | "recompute";

/** When the workout began, if the notice says. */
export function startOf(notice: Notice): Instant | null {
  return notice.about === "workout" ? (notice.summary?.startTime ?? null) : null;
}
