export type Outcome =
  | { is: "done"; note: string }
  /** `on` names what it waits for, so that `wakeParked` can end the wait. */
  | { is: "wait"; note: string; until: number; on?: string | undefined }
  /** A fault that is `ours` tends to pass sooner than a provider's, and costs no one's quota to look at again. */
  | { is: "failed"; note: string; ours: boolean }
  | { is: "rejected"; note: string };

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
export function waitUntil(until: number, note: string, on?: string): EndJob {
  return new EndJob({ is: "wait", note, until, on });
}

/** Costs an attempt. The last makes a dead letter, which replays by itself. */
export function failed(note: string, { ours = false } = {}): EndJob {
  return new EndJob({ is: "failed", note, ours });
}

/** Retrying cannot help: a dead letter at once, which waits for a person. */
export function rejected(note: string): EndJob {
  return new EndJob({ is: "rejected", note });
}

/** The work is no longer wanted. */
export function dropped(note: string): EndJob {
  return new EndJob({ is: "done", note });
}
