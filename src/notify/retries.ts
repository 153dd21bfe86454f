import { HOUR } from "../platform/clock.ts";
import type { Platform } from "../platform/platform.ts";

const LONGEST_ASKED_WAIT_MS = 6 * HOUR;

/** When to try again. Jitter only lengthens the wait, and a receiver may ask for a longer one. */
export function retryAt(deps: Platform, waitMs: number, askedMs: number): number {
  const jittered = Math.round(waitMs * (1 + deps.random() / 10));
  return deps.clock.now() + Math.max(jittered, Math.min(askedMs, LONGEST_ASKED_WAIT_MS));
}
