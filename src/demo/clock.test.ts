import { expect, it, onTestFinished, vi } from "vitest";
import { DAY, MINUTE, systemClock } from "../platform/clock.ts";
import { lateClock } from "./clock.ts";

it("stands still until running work has ended, then skips, but never back or into the future", async () => {
  const real = vi.spyOn(systemClock, "now").mockReturnValue(10 * DAY);
  onTestFinished(() => real.mockRestore());
  const clock = lateClock(5 * DAY);
  const seen = [];
  async function settle() {
    real.mockReturnValue(systemClock.now() + MINUTE);
    seen.push(clock.now());
  }
  for (const instant of [7 * DAY, 6 * DAY, 20 * DAY]) await clock.skipTo(instant, settle);
  expect([...seen, clock.now()]).toEqual([5 * DAY, 7 * DAY, 10 * DAY + 2 * MINUTE]);
});
