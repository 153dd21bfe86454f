import { expect, it } from "vitest";
import { DAY, HOUR, MINUTE } from "../platform/clock.ts";
import { watchAfter } from "./trusted-time.ts";

const YEAR = 365 * DAY;
const steadily = (from, to) => Array.from({ length: (to - from) / MINUTE + 1 }, (_, n) => from + n * MINUTE);
const trustedAfter = (readings) =>
  readings.reduce(watchAfter, { seenAt: 0, trustedAt: 0, doubtedFrom: null }).trustedAt;

it.each([
  ["a steady clock", steadily(0, HOUR), HOUR],
  ["nothing of five hours spent a year ahead", steadily(YEAR, YEAR + 5 * HOUR), 0],
  ["the clock at once when it comes back", [YEAR, YEAR + MINUTE, 2 * MINUTE], 2 * MINUTE],
  ["nothing of a jump that comes only half way back", [YEAR, YEAR / 2, YEAR / 2 + MINUTE], 0],
  ["the time after downtime once it has stood", steadily(8 * DAY, 8 * DAY + 6 * HOUR), 8 * DAY + 6 * HOUR],
  ["yesterday, on a machine that runs a moment a day", [DAY, 2 * DAY, 3 * DAY], 2 * DAY],
  ["a restart, but not a jump right after it", [DAY, YEAR, YEAR + MINUTE], DAY],
])("trusts %s", (_what, readings, trusted) => {
  expect(trustedAfter(readings)).toBe(trusted);
});
