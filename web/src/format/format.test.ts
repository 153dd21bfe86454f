import { expect, it, onTestFinished, vi } from "vitest";
import { addDays, mondayOf } from "./days.ts";
import { formatFor } from "./format.ts";

const metric = formatFor("en-GB", "metric");
const imperial = formatFor("en-US", "imperial");
const spanish = formatFor("es-ES", "metric");
const plain = (...texts) => texts.map((text) => text.replace(/\s/g, " "));

it("gives distance and pace in the units of the reader and of the sport", () => {
  expect(plain(metric.distance(42_195), imperial.distance(42_195), spanish.distance(42_195))).toEqual([
    "42.2 km",
    "26.2 mi",
    "42,2 km",
  ]);
  expect(plain(metric.distance(1500, "swim"), imperial.distance(914.4, "swim"), imperial.height(304.8))).toEqual([
    "1,500 m",
    "1,000 yd",
    "1,000 ft",
  ]);
  expect(plain(metric.pace(10 / 3), imperial.pace(10 / 3), metric.pace(1, "swim"), metric.pace(4, "row"))).toEqual([
    "5:00 /km",
    "8:03 /mi",
    "1:40 /100 m",
    "2:05 /500 m",
  ]);
  expect(plain(metric.pace(10, "ride"), imperial.pace(10, "ride"))).toEqual(["36.0 km/h", "22.4 mph"]);
});

it("carries what rounds up into the next unit", () => {
  expect(plain(metric.clock(299.6), metric.clock(3599.7), metric.duration(3590), metric.duration(59.7))).toEqual([
    "5:00",
    "1:00:00",
    "1 h",
    "1 min",
  ]);
});

it("never shows an unknown value as 0, nor 0 with a sign", () => {
  expect([
    metric.number(null),
    metric.distance(undefined),
    metric.duration(null),
    metric.pace(0),
    metric.percent(0 / 0),
  ]).toEqual(Array(5).fill("–"));
  expect([metric.number(-0.2), metric.signed(-0.2), metric.signed(3), metric.signed(-12)]).toEqual([
    "0",
    "0",
    "+3",
    "−12",
  ]);
});

it("shows an activity at the time on the athlete's watch, and a day as that day", () => {
  expect(metric.localTime("2026-11-15T23:30:00Z", 5.75 * 3600)).toBe("05:15");
  expect(metric.day("2026-11-01", "dated")).toBe("1 Nov 2026");
});

it("names any year but this one", () => {
  expect(metric.day(`${new Date().getFullYear()}-05-17`, "short")).toBe("17 May");
  expect(metric.day("2019-05-17", "short")).toBe("17 May 2019");
  expect(metric.dayRange("2019-05-13", "2019-05-19")).toMatch(/19 May 2019$/);
});

it("gives a pool in the unit that it was built in", () => {
  expect([25, 50, 33.33, 22.86, 45.72].map((lengthM) => metric.poolUnit(lengthM).label).join()).toBe("m,m,m,yd,yd");
});

it("counts days across months, years and changes of clock", () => {
  expect([mondayOf("2026-11-15"), mondayOf("2026-11-16"), mondayOf("2027-01-01")]).toEqual([
    "2026-11-09",
    "2026-11-16",
    "2026-12-28",
  ]);
  expect([addDays("2026-10-24", 2), addDays("2028-03-01", -1)]).toEqual(["2026-10-26", "2028-02-29"]);
});

it("says how many days ago by the calendar", () => {
  onTestFinished(vi.useRealTimers);
  const on = (day, hour) => new Date(2026, 10, day, hour).toISOString();
  vi.setSystemTime(on(15, 23));
  expect([spanish.ago(on(14, 7)), spanish.ago(on(13, 22))]).toEqual(["ayer", "anteayer"]);
  vi.setSystemTime(on(15, 1));
  expect(spanish.ago(on(13, 23))).toBe("anteayer");
});
