import { expect, it } from "vitest";
import { zoneOffsetS } from "../athletes/local-time.ts";
import { standing } from "../recovery/versions.ts";
import { createSimulator } from "../simulator/simulator.ts";
import { configureProviders } from "./list.ts";
import { datePage } from "./readings.ts";

const { providers } = configureProviders(createSimulator().settings(), { now: () => 0 });
const berlin = { offsetS: (instant) => zoneOffsetS("Europe/Berlin", instant) };
const read = (name, pushed) => providers.find((one) => one.name === name).nights.read(pushed, berlin);
const valuesOf = (readings) =>
  Object.fromEntries(readings.map(({ date, measure, value }) => [`${date} ${measure}`, value]));

/** The value that stands when these arrive in this order. */
const last = (readings) => standing(readings.map((reading, arrival) => ({ ...reading, arrival })))?.value;

const BEDTIME_S = Date.parse("2026-03-09T21:30:00Z") / 1000;
const sleep = (validation, hours, startS = BEDTIME_S) => ({
  calendarDate: "2026-03-10",
  startTimeInSeconds: startS,
  durationInSeconds: hours * 3600,
  validation,
});

it.each([
  ["a final night over a longer tentative one", sleep("ENHANCED_FINAL", 7), sleep("ENHANCED_TENTATIVE", 8)],
  ["the longer of two tentative ones", sleep("AUTO_TENTATIVE", 7), sleep("ENHANCED_TENTATIVE", 4)],
  ["a tentative night over a final fragment", sleep("AUTO_TENTATIVE", 7), sleep("AUTO_FINAL", 2)],
  ["the athlete's correction, however short", sleep("MANUAL", 2), sleep("ENHANCED_FINAL", 7)],
  ["the night over an afternoon's sleep", sleep("AUTO_TENTATIVE", 7), sleep("MANUAL", 3, BEDTIME_S + 16 * 3600)],
  ["any night over a watch that was off the wrist", sleep("AUTO_TENTATIVE", 4), sleep("OFF_WRIST", 9)],
])("takes from Garmin %s, in either order", (_, winner, loser) => {
  for (const items of [
    [winner, loser],
    [loser, winner],
  ]) {
    expect(last(read("garmin", { type: "sleeps", items }))).toBe(winner.durationInSeconds);
  }
});

it("lets Garmin's later final night replace a longer one, and dates a weighing locally", () => {
  const items = [sleep("ENHANCED_FINAL", 8), sleep("ENHANCED_FINAL", 6)];
  expect(last(read("garmin", { type: "sleeps", items }))).toBe(6 * 3600);
  const weighing = { measurementTimeInSeconds: BEDTIME_S + 2 * 3600, weightInGrams: 61_200 };
  const weighings = [weighing, { ...weighing, measurementTimeOffsetInSeconds: 0 }, { ...weighing, weightInGrams: 0 }];
  expect(valuesOf(read("garmin", { type: "bodyComps", items: weighings }))).toEqual({
    "2026-03-10 weightKg": 61.2,
    "2026-03-09 weightKg": 61.2,
  });
});

it("dates Suunto's night by its local end, with or without bedtimes, and leaves time awake out", () => {
  const entryData = { Duration: 7200, WakeAfterSleepOnsetDuration: 600, AvgHRV: 40, AvgHRVSampleCount: 0, HRMin: 0 };
  const at = (timestamp) => valuesOf(read("suunto", [{ timestamp, entryData }, null, { entryData: {} }]));
  expect(at("2026-03-09T21:30:00.000Z")).toEqual({ "2026-03-10 sleepS": 6600 });
  expect(at("2026-03-09T21:30:00.000-08:00")).toEqual({ "2026-03-09 sleepS": 6600 });
  expect(at("2026-03-09T22:30:00.000+13:00")).toEqual({ "2026-03-10 sleepS": 6600 });
});

it("measures COROS's night across a change of the clocks, and keeps the rest of a day whose times are absurd", () => {
  const days = [
    { happenDay: 20260329, sleepStartTime: "2026-03-28 23:00:00", sleepEndTime: "2026-03-29 07:00:00", ppgHrv: 0 },
    { happenDay: 20260330, sleepStartTime: "2026-03-27 21:00:00", sleepEndTime: "2026-03-30 07:00:00", rhr: 49 },
    { happenDay: 20260331, step: 4000 },
    { happenDay: 20261341, rhr: 50 },
  ];
  expect(valuesOf(read("coros", days))).toEqual({ "2026-03-29 sleepS": 7 * 3600, "2026-03-30 restingHr": 49 });
});

it("pages through every date of a period once", () => {
  const period = { from: Date.parse("2026-03-01T18:00Z"), to: Date.parse("2026-03-10T12:00Z") };
  const first = datePage(period, null, 10);
  expect(first).toMatchObject({ first: "2026-03-02", last: "2026-03-11" });
  expect(datePage(period, first.next, 10)).toEqual({ first: "2026-03-01", last: "2026-03-01", next: null });
});
