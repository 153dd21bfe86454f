import { waitUntil } from "../../jobs/outcome.ts";
import { type Clock, SECOND } from "../../platform/clock.ts";

/** A few workouts, and no account's export. */
const SMALL_BYTES = 8 * 2 ** 20;

export type InLine = (uploadedBytes: number, unpack: () => Promise<void>) => Promise<void>;

/**
 * Unpacking holds an export's index and whole files in memory, so a process does one large import at a time. Small
 * ones have a line of their own, so that today's run never waits for ten years of someone else's.
 */
export function unpackingLines(clock: Clock): InLine {
  let largeIsRunning = false;
  let smallOnes: Promise<unknown> = Promise.resolve();
  return async (uploadedBytes, unpack) => {
    if (uploadedBytes <= SMALL_BYTES) {
      const turn = smallOnes.then(unpack);
      smallOnes = turn.catch(() => {});
      return turn;
    }
    if (largeIsRunning) throw waitUntil(clock.now() + 2 * SECOND, "otherWork", "Another export is being unpacked.");
    largeIsRunning = true;
    await unpack().finally(() => (largeIsRunning = false));
  };
}
