import type { PlanView } from "../plans/view.ts";
import type { ImportedFile } from "../sync/imports/imports.ts";
import type { Journey } from "../sync/journeys/journeys.ts";

export const SEATS = ["coach", "athlete", "admin", "you"] as const;
/** Whom a visitor can be. `you` owns the files named on the command line, if there are any. */
export type Seat = (typeof SEATS)[number];

export const ACTIONS = ["loop", "run", "repeat", "break", "mend", "peak"] as const;
export type Action = (typeof ACTIONS)[number];

export const LANGUAGES = ["en", "es"] as const;
export type Language = (typeof LANGUAGES)[number];

export interface Copy {
  sentAs: "webhook" | "sameWebhook" | "lateWebhook" | "upload";
  /**
   * `queue`, `registry` and `matching` are the gates that stop a duplicate. A notice that only says "look again" is
   * never one: it is `reread`, into the recording that is there.
   */
  fate: "pending" | "stored" | "failed" | "queue" | "registry" | "matching" | "reread";
}

export interface Followed {
  athleteId: string;
  copies: Copy[];
  /** Of the first copy. A provider may send a workout as several notices: this is the last, which has the file. */
  journey: Journey | null;
  /** How many activities the calendar holds for all the copies. */
  activities: number;
}

/** The plan that the demo wrote, as it now stands. */
export type Loop = Pick<PlanView, "athleteId" | "workout" | "sending" | "link" | "status">;

export interface Peak {
  phase: "gathering" | "running" | "over";
  runners: number;
  stored: number;
  elapsedS: number;
  /** The live queue's depth, as the peak goes on. */
  depths: { atS: number; queued: number }[];
}

/** The reply of `GET /demo/state`. */
export interface DemoState {
  seats: { seat: Seat; personId: string }[];
  members: { athleteId: string; name: string; provider: string; broken: boolean; takesPlans: boolean }[];
  followed: Followed | null;
  loop: Loop | null;
  peak: Peak | null;
  files: { athleteId: string; total: number; first: ImportedFile[] } | null;
}
