import { expect, it } from "vitest";
import { readWorkoutText } from "../steps/text/read.ts";
import { isHardSession } from "./hard-session.ts";

it.each([
  [false, { workout: "45 min easy" }],
  [false, { workout: "40 min easy, 4 x (20 s strides, 1 min jog)" }],
  [false, { workout: "6 x (4 min easy, 1 min walk)" }],
  [false, { durationS: 3600 }],
  [false, {}],
  [true, { workout: "10 min easy, 6 x (800 m at 3:50-4:00/km, 2 min jog), 10 min easy" }],
  [true, { workout: "15min warm up; 4x(5min @ 95-105% FTP, 3min @ 50%)", sport: "ride" }],
  [true, { durationS: 1800, load: 45 }],
  [true, { distanceM: 28_000 }],
])("takes it as %s that %j is a hard session", (expected, { workout, sport = "run", ...amounts }) => {
  const steps = workout ? readWorkoutText(workout, sport).steps : null;
  const plan = { date: "2026-03-15", sport, steps, durationS: null, distanceM: null, load: null, ...amounts };
  expect(isHardSession(plan)).toBe(expected);
});
