import { z } from "zod";
import { CAUSE_CODES, type CauseCode } from "../vocabulary/causes.ts";

/** `note` has the particulars, in English. `code` is the kind of cause, by which an app says it in any language. */
export type Outcome = { note: string; code?: CauseCode } & (
  | { is: "done" }
  /** `on` names what it waits for, so that `wakeParked` can end the wait. */
  | { is: "wait"; until: number; on?: string | undefined }
  /** A fault that is `ours` tends to pass sooner than a provider's, and costs no one's quota to look at again. */
  | { is: "failed"; ours: boolean }
  | { is: "rejected" }
);

/**
 * A job ends in one way: its handler returns when the work is done, and otherwise throws, from however deep. The
 * functions below make what it throws. Any other error is a failed attempt.
 */
export class EndJob extends Error {
  readonly outcome: Outcome;

  constructor(outcome: Outcome) {
    super(outcome.note);
    this.outcome = outcome;
  }
}

/** Runs again later, and costs no attempt. */
export function waitUntil(until: number, code: CauseCode, note: string, on?: string): EndJob {
  return new EndJob({ is: "wait", code, note, until, on });
}

/** Costs an attempt. The last makes a dead letter, which replays by itself. */
export function failed(code: CauseCode, note: string, { ours = false } = {}): EndJob {
  return new EndJob({ is: "failed", code, note, ours });
}

/** Retrying cannot help: a dead letter at once, which waits for a person. */
export function rejected(code: CauseCode, note: string): EndJob {
  return new EndJob({ is: "rejected", code, note });
}

/** The work is no longer wanted. */
export function dropped(code: CauseCode, note: string): EndJob {
  return new EndJob({ is: "done", code, note });
}

export const CauseCodeField = z
  .string()
  .nullable()
  .describe(`The kind of cause. Later versions add to these: ${CAUSE_CODES.map((code) => `\`${code}\``).join(", ")}.`);
