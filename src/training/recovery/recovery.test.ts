import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { corpusPath, describeWithCorpus } from "../../testing/needs.ts";
import { addDays } from "../dates.ts";
import { standingsOf } from "./normal.ts";
import { usualsOf } from "./usual.ts";

const TODAY = "2026-03-15";
const BASELINE = Array(4).fill([58, 62, 66, 60, 70, 56, 64]).flat();

/** The last value is today's, and null is a gap. */
const upToToday = (values) =>
  values.flatMap((value, i) => (value === null ? [] : { date: addDays(TODAY, i + 1 - values.length), value }));
const standing = (values, signal = "hrv") => standingsOf(signal, upToToday(values))(TODAY);
const written = ({ week, low, high, deviations, state }) =>
  `${week.toFixed(1)} against ${low.toFixed(1)}-${high.toFixed(1)}: ${state}, ${deviations.toFixed(2)}`;

describe("a week against the athlete's normal", () => {
  it("is the mean of logarithms, against half a standard deviation of the four weeks before", () => {
    const result = standing([...BASELINE, 60, 55, null, 52, 57, null, 54]);
    expect(written(result)).toBe("55.5 against 59.9-64.4: below, -1.55");
    expect([result.week, result.low, result.high].map((ms) => Math.log(ms).toFixed(4))).toEqual([
      "4.0170",
      "4.0929",
      "4.1654",
    ]);
    expect(result).toMatchObject({ lasting: "drop", weekNights: 5, baselineNights: 28 });
  });

  it("needs 3 nights in the week and 14 before it, and takes a zero for a gap", () => {
    const week = [0, null, null, null, 60, 61, 62];
    expect(standing([...BASELINE.slice(14), ...week]).state).toBe("within");
    expect(standing([...BASELINE.slice(15), ...week])).toMatchObject({ state: "unknown", low: null, weekNights: 3 });
    const short = standing([...BASELINE, ...week.with(6, 0)]);
    expect(short).toMatchObject({ state: "unknown", week: null, low: expect.closeTo(59.9, 1) });
  });

  it("looks at nothing before those five weeks, or after the date", () => {
    const nights = upToToday([...BASELINE, ...BASELINE.slice(0, 7)]);
    const outside = [-35, 1].map((days) => ({ date: addDays(TODAY, days), value: 200 }));
    expect(standingsOf("hrv", [...nights, ...outside])(TODAY)).toEqual(standingsOf("hrv", nights)(TODAY));
  });

  it("takes no logarithm of a resting heart rate, and makes nothing of five beats over a flat baseline", () => {
    const flat = Array(28).fill(50);
    expect(written(standing([...flat, ...Array(7).fill(51)], "restingHr"))).toBe("51.0 against 49.5-50.5: above, 1.00");
    expect(standing([...flat, ...Array(7).fill(55)], "restingHr").lasting).toBeNull();
    expect(standing([...flat, ...Array(7).fill(56)], "restingHr").lasting).toBe("rise");
  });

  it("is never a lasting change for one or two nights, however far out", () => {
    const ordinary = fc.array(fc.option(fc.integer({ min: 60, max: 64 })), { minLength: 5, maxLength: 5 });
    const wild = fc.integer({ min: 1, max: 300 });
    const property = fc.property(ordinary, wild, wild, (others, one, two) => {
      expect(standing([...BASELINE, ...others, one, two]).lasting).toBeNull();
    });
    fc.assert(property, { seed: 1 });
    expect(standing([...BASELINE, 59, 59, 59, 59, 59, 59, 20])).toMatchObject({ state: "below", lasting: null });
    expect(standing([...BASELINE, 70, 72, 69, 71, 73, 70, 72]).lasting).toBe("rise");
  });
});

// LifeSnaps, by Yfantidou and others (CC BY 4.0, doi:10.5281/zenodo.7229547).
describeWithCorpus("a volunteer's real nights", () => {
  it("put the week to 11 December 2021 below their normal", () => {
    const rows = parse(readFileSync(corpusPath("training-data/recovery/lifesnaps-nights.csv")), { columns: true });
    const nights = rows.filter(({ person }) => person === "p24").map(({ date, rmssd }) => ({ date, value: +rmssd }));
    const result = standingsOf("hrv", nights)("2021-12-11");
    expect(written(result)).toBe("28.1 against 31.4-35.4: below, -1.41");
    expect(result).toMatchObject({ weekNights: 6, baselineNights: 28, lasting: "drop" });
  });
});

describe("an answer in a check-in", () => {
  const judge = (earlier, value) => usualsOf(upToToday([...earlier, value]))({ date: TODAY, value });

  it("is compared with the athlete's own, once there are seven", () => {
    expect(judge([4, 4, 5, 4, 3, 4, 4], 4)).toEqual({ low: 3, high: 5, state: "usual" });
    expect(judge([1, 2, 2, 1, 2, 2, 1], 4).state).toBe("worse");
    expect(judge([4, 4, 5, 4, 3, 4, 4], 2).state).toBe("better");
    expect(judge([1, 2, 2, 1, 2, 2], 4)).toBeNull();
  });

  it("is not made usual by one bad day, or by days over four weeks ago", () => {
    expect(judge([...Array(20).fill(5), ...Array(27).fill(2), 5], 5)).toEqual({ low: 2, high: 2, state: "worse" });
  });
});
