import { describe, expect, it } from "vitest";
import { addDays } from "./dates.ts";
import { injuryRisk } from "./risk.ts";
import { dayOf, FIRST, historyOf, repeat } from "./testing/histories.ts";

const on = (index) => addDays(FIRST, index);
const WEEK = [0, 50, 40, 60, 0, 40, 90];
const LONG_RUNS = { 6: 16, 13: 16, 20: 16, 27: 16, 34: 16, 41: 16 };
const riskOf = (...args) => dayOf(historyOf(...args)).injuryRisk;
const injury = (start, end, kind = "injury") => ({
  kind,
  startDate: on(start),
  endDate: end === null ? null : on(end),
});

describe("the injury risk index", () => {
  it("is 0 for six steady weeks", () => {
    expect(riskOf(repeat(6, ...WEEK), LONG_RUNS)).toMatchObject({ score: 0, band: "low" });
  });

  it("adds up a heavy week, and explains each part", () => {
    const loads = [...repeat(5, ...WEEK), 50, 60, 50, 70, 50, 60, 140];
    const risk = riskOf(loads, { ...LONG_RUNS, 38: 14, 41: 24 }, { injuries: [injury(-180, 41 - 200)] });
    expect(risk).toMatchObject({ score: 62, band: "high" });
    expect(risk.parts.map(({ input, points, text }) => [input.toFixed(3), points.toFixed(2), text])).toEqual([
      ["1.500", "27.50", "24 km is 50% longer than your longest run of the 30 days before it."],
      ["1.455", "11.59", "Your load of the past 7 days is 45% above your 4-week average."],
      ["2.288", "7.88", "Your past 7 days were much alike, with little change between hard and easy."],
      ["200.000", "15.00", "Your last injury ended 200 days ago."],
    ]);
    expect(risk.parts[0]).toMatchObject({
      code: "spike.longer",
      params: { distanceM: 24_000, baselineM: 16_000, percent: 50 },
    });
  });

  it("fades a long run over a week", () => {
    const history = historyOf(repeat(60, 50), { 20: 10, 40: 20 });
    const points = [40, 41, 46, 47].map((day) => dayOf(history, on(day)).injuryRisk.parts[0].points);
    expect(points).toEqual([40, expect.closeTo(240 / 7), expect.closeTo(40 / 7), 0]);
  });

  it("compares with exactly 30 days, and with no less than 3 km", () => {
    expect(riskOf(repeat(41, 50), { 10: 20, 40: 20 }).parts[0].points).toBe(0);
    expect(riskOf(repeat(41, 50), { 9: 20, 40: 4.5 }).parts[0]).toMatchObject({
      input: 1.5,
      code: "spike.longerThanFloor",
    });
  });

  it("counts a run only if the 30 days before it are known", () => {
    const unassessed = { assessed: false, points: 0, code: "spike.tooFewKnownDays" };
    expect(riskOf(repeat(31, 50), { 29: 20 }).parts[0]).toMatchObject(unassessed);
    expect(riskOf(repeat(31, 50), { 30: 20 }).parts[0].points).toBe(40);
    const withBlank = (days) => {
      const unknown = [{ from: on(30), to: on(29 + days), reason: "paused" }];
      return riskOf([...repeat(30, 50), ...repeat(days, 0), ...repeat(30 - days, 50)], { 59: 20 }, { unknown })
        .parts[0];
    };
    expect(withBlank(7).points).toBe(40);
    expect(withBlank(8)).toMatchObject(unassessed);
  });

  it("does not rescale: a cyclist with no injury record tops out at 35", () => {
    const risk = riskOf([...repeat(35, 10), ...repeat(7, 300)]);
    expect(risk).toMatchObject({ score: 35, band: "moderate" });
    expect(risk.parts.map(({ assessed }) => assessed)).toEqual([false, true, true, false]);
  });

  it("counts monotony only in a week at least as heavy as usual", () => {
    expect(riskOf([...repeat(35, 50), ...repeat(7, 49)]).parts[2].points).toBe(0);
    expect(riskOf(repeat(42, 33.3)).parts[2].points).toBe(10);
  });

  it("goes by the injury that ended last, and not by illness or what came later", () => {
    const partWith = (...injuries) => riskOf(repeat(42, 50), {}, { injuries }).parts[3];
    expect(partWith(injury(-400, null), injury(0, 5))).toMatchObject({ input: 0, points: 25, code: "injury.ongoing" });
    expect(partWith(injury(0, 30), injury(5, 10))).toMatchObject({ input: 11, points: 25 });
    expect(partWith(injury(-400, -324))).toMatchObject({ assessed: true, points: 0 });
    expect(partWith(injury(30, null, "illness"), injury(42, null)).assessed).toBe(false);
  });

  it("rounds half up, once, before choosing the band", () => {
    const risk = injuryRisk({ runs: [], acwr: 1.5, monotony: 1.95, daysSinceInjury: null });
    expect(risk).toMatchObject({ score: 20, band: "moderate" });
  });
});
