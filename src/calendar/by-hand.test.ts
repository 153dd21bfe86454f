import { describe, expect, it } from "vitest";
import { MINUTE } from "../platform/clock.ts";
import { groupRecordings } from "./matching.ts";
import { legsOf } from "./recording.ts";
import { summaryParts } from "./testing/summaries.ts";

/** Starts `at` minutes in. */
function summarised(id, at, minutes, given = {}) {
  const parts = summaryParts({ sport: "run", startTime: at * MINUTE, activeS: minutes * 60, ...given });
  return { id, source: "garmin", itemId: id, activityId: null, pin: null, edits: {}, parts, legs: legsOf(parts) };
}

describe("an entry by hand", () => {
  const typed = (id, at, minutes, given = {}) => ({ ...summarised(id, at, minutes, given), source: "manual" });
  const named = (one, value) => ({ ...one, edits: { name: { value, at: 1 } } });
  const groups = (...recordings) => groupRecordings(recordings).map((group) => group.map(({ id }) => id).join("+"));

  it("joins another only if nothing tells them apart", () => {
    expect(groups(typed("a", 0, 30), typed("b", 0, 31), named(typed("c", 0, 30), "Home"))).toEqual(["a", "b", "c"]);
    expect(groups(typed("a", 0, 30), typed("b", 0, 30), summarised("w", 0, 30))).toEqual(["w+a+b"]);
  });

  it("joins a recording of about its time and distance", () => {
    const watch = summarised("w", 0, 40, { distanceM: 8000 });
    expect(groups(watch, typed("a", 5, 45, { distanceM: 8500 }))).toEqual(["w+a"]);
    expect(groups(watch, typed("a", 0, 60))).toEqual(["w", "a"]);
    expect(groups(watch, typed("a", 0, 40, { distanceM: 5000 }))).toEqual(["w", "a"]);
    expect(groups(summarised("w", 0, 40, { elapsedS: 3600 }), typed("a", 0, 60))).toEqual(["w+a"]);
  });

  it("bridges no two recordings, and shares none with another entry", () => {
    expect(groups(summarised("v", 60, 40), summarised("w", 500, 40), typed("a", 0, 720))).toEqual(["v", "w", "a"]);
    expect(groups(summarised("v", 0, 60), summarised("w", 50, 60), typed("a", 24, 60))).toEqual(["v+a", "w"]);
    expect(groups(summarised("w", 0, 40), typed("a", 0, 35), typed("b", 0, 40))).toEqual(["w+b", "a"]);
  });
});
