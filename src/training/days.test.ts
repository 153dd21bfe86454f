import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { addDays, dateOf, dayNumber } from "./dates.ts";
import { totalsNeeded, trainingDays } from "./days.ts";
import { afterDay, formStatus, rampBand, ratioBand, smoothed } from "./fitness.ts";
import { lastSeedDate } from "./history.ts";
import { dayOf, FIRST, historyOf, repeat } from "./testing/histories.ts";

const last = (...args) => dayOf(historyOf(...args));
const on = (index) => addDays(FIRST, index);
const WEEK = [50, 40, 60, 0, 40, 90, 0];

it("names days as the calendar does, leap years and centuries included", () => {
  for (let day = -26_000; day < 48_000; day += 13) {
    const date = new Date(day * 86_400_000).toISOString().slice(0, 10);
    expect([dateOf(day), dayNumber(date)]).toEqual([date, day]);
  }
  expect(["2024-02-28", "2100-02-28"].map((date) => addDays(date, 1))).toEqual(["2024-02-29", "2100-03-01"]);
});

describe("fitness, fatigue and form", () => {
  it("follows the exponential averages from zero", () => {
    const from0 = (loads) => loads.reduce(afterDay, { fitness: 0, fatigue: 0 });
    const { fitness, fatigue } = from0([100, 0, 50]);
    expect([fitness, fatigue, fitness - fatigue].map((n) => n.toFixed(2))).toEqual(["3.42", "16.66", "-13.24"]);
    expect(from0(repeat(42, 100)).fitness).toBeCloseTo(63.2, 1);
    expect(from0(repeat(60, 100)).fitness).toBeCloseTo(76.0, 1);
  });

  it("reproduces Runalyze and Williams when given their gain of 2 / (N + 1)", () => {
    const average = (loads, days, seed) => loads.reduce((y, load) => smoothed(y, load, 2 / (days + 1)), seed);
    const runalyze = [150, 50, 40, 0, 0, 60, 30, 100];
    expect([42, 7].map((days) => average(runalyze, days, 0).toFixed(2))).toEqual(["16.73", "48.67"]);
    const williams = [...repeat(21, 30), ...repeat(7, 50)];
    expect(average(williams, 7, 30) / average(williams, 28, 30)).toBeCloseTo(1.2497, 4);
  });

  it.each([20, 60])("does not call a newcomer tired after %i steady days", (count) => {
    expect(last(repeat(count, 100))).toMatchObject({
      fitness: expect.closeTo(100, 9),
      form: expect.closeTo(0, 9),
      ramp: expect.closeTo(0, 9),
      status: "neutral",
      provisional: count < 42,
    });
  });

  it("keeps decaying on days when nothing arrives", () => {
    const day = last([...repeat(60, 100), ...repeat(42, 0)]);
    expect(day).toMatchObject({ load: 0, fitness: expect.closeTo(100 / Math.E, 9), status: "detraining" });
    expect(day.ramp).toBeCloseTo(100 / Math.E - 100 * Math.exp(-35 / 42), 9);
  });

  it("puts each bound in the right band", () => {
    expect([-30, -10, 5, 25, 25.01].map(formStatus)).toEqual([
      "overload",
      "productive",
      "neutral",
      "fresh",
      "detraining",
    ]);
    expect([0.79, 0.8, 1.3, 1.5, 1.51].map(ratioBand)).toEqual(["low", "steady", "steady", "raised", "spike"]);
    expect([-4.1, -4, 8, 8.1].map(rampBand)).toEqual(["falling", "steady", "steady", "steep"]);
  });
});

describe("ratio, monotony and strain", () => {
  it("agrees with Williams and with Runalyze", () => {
    expect(last([...repeat(21, 30), ...repeat(7, 50)]).acwr).toBeCloseTo(1.4286, 4);
    const day = last([10, 0, 20, 10, 10, 10, 10, 10]);
    expect([day.monotony.toFixed(3), day.strain.toFixed(2)]).toEqual(["1.871", "130.96"]);
  });

  it("caps monotony when every day is the same", () => {
    expect(last(repeat(7, 33.3)).monotony).toBe(10);
  });
});

describe("a missing figure", () => {
  it("says how many more days it needs", () => {
    const needs = Object.entries(last([50, 0, 50]).missing).map(([figure, why]) => [figure, why.daysNeeded]);
    expect(Object.fromEntries(needs)).toEqual({
      status: 11,
      ramp: 5,
      acwr: 25,
      monotony: 4,
      strain: 4,
      injuryRisk: 28,
    });
    expect(last(repeat(30, 50)).missing).toEqual({ injuryRisk: { reason: "shortHistory", daysNeeded: 1 } });
    expect(last(repeat(31, 50)).missing).toEqual({});
  });

  it("is never a zero for days before the first workout", () => {
    const nothing = { load: null, fitness: null, missing: { fitness: { reason: "noHistory" } } };
    expect(dayOf(historyOf([50]), on(-1))).toMatchObject(nothing);
    expect(last([0])).toMatchObject(nothing);
  });

  it("tells a thin month from an empty one", () => {
    expect(last([...repeat(40, 50), ...repeat(25, 0)]).missing).toEqual({
      acwr: { reason: "fewTrainingDays", daysNeeded: 1 },
      monotony: { reason: "emptyWeek", daysNeeded: null },
      strain: { reason: "emptyWeek", daysNeeded: null },
    });
    expect(last([...repeat(40, 50), ...repeat(28, 0)]).missing.injuryRisk.reason).toBe("noRecentTraining");
  });
});

describe("days lost to a broken connection", () => {
  const loads = [...repeat(6, ...WEEK), ...repeat(7, 0), ...repeat(7, ...WEEK)];
  const history = historyOf(loads, {}, { unknown: [{ from: on(42), to: on(48), reason: "paused" }] });

  it("have no load, rather than a load of zero", () => {
    expect(dayOf(history, on(45))).toMatchObject({ load: null, missing: { load: { reason: "unknownDay" } } });
  });

  it("mark each figure for as long as it spans them", () => {
    expect(dayOf(history, on(41)).incomplete).toEqual([]);
    expect(dayOf(history, on(48 + 6)).incomplete).toContain("monotony");
    expect(dayOf(history, on(48 + 27)).incomplete).toEqual(["fitness", "form", "status", "ramp", "acwr", "injuryRisk"]);
    expect(dayOf(history, on(48 + 28)).incomplete).not.toContain("acwr");
    expect(dayOf(history, on(48 + 42)).incomplete).toEqual([]);
  });

  it("raise no warning that they alone would explain, and hide none that the known days justify", () => {
    const unknown = [{ from: on(42), to: on(62), reason: "paused" }];
    const after = (usual, lately) =>
      dayOf(historyOf([...repeat(42, usual), ...repeat(21, 0), ...lately], {}, { unknown }));
    expect(after(50, repeat(7, 50))).toMatchObject({ acwr: 1, injuryRisk: { band: "low" } });
    expect(after(50, [...repeat(14, 50), ...repeat(7, 150)])).toMatchObject({ acwr: 1.8, acwrBand: "spike" });
    expect(after(250, repeat(14, 250))).toMatchObject({ status: null, missing: { status: { reason: "unknownDay" } } });
    expect(after(50, repeat(7, 200)).status).toBe("overload");
  });

  it("touch no figure if they end with the first workout", () => {
    const unknown = [{ from: null, to: on(0), reason: "beforeConnection" }];
    expect(dayOf(historyOf([50, 0], {}, { unknown }))).toMatchObject({ load: 0, unknown: null, incomplete: [] });
  });

  it("run up to today while it is still broken", () => {
    const broken = historyOf(repeat(50, 50), {}, { unknown: [{ from: on(45), to: null, reason: "paused" }] });
    expect(dayOf(broken)).toMatchObject({ load: 50, incomplete: expect.arrayContaining(["load"]) });
    expect(dayOf(broken, on(50))).toMatchObject({ load: 0, projected: true });
  });
});

describe("any history", () => {
  const load = fc.oneof(
    fc.constant(0),
    fc.integer({ min: 1, max: 60_000 }).map((n) => n / 100),
  );
  const loads = (minLength, maxLength) => fc.array(load, { minLength, maxLength, size: "max" }).map((l) => [50, ...l]);

  it("gives the curves of a plain day-by-day recursion, wherever the range starts", () => {
    fc.assert(
      fc.property(loads(0, 300), (daily) => {
        const seed = daily.slice(0, 28).reduce((a, b) => a + b) / Math.min(28, daily.length);
        const curve = (days) => daily.reduce((y, l) => y + (1 - Math.exp(-1 / days)) * (l - y), seed);
        const history = historyOf(daily);
        for (const day of [dayOf(history), trainingDays(history, { from: on(-3), to: history.today }).at(-1)]) {
          expect([day.fitness, day.fatigue]).toEqual([expect.closeTo(curve(42), 8), expect.closeTo(curve(7), 8)]);
        }
      }),
      { seed: 5, numRuns: 60 },
    );
  });

  it("gives the same figures in any order of rows, with a reason for each null and no other", () => {
    fc.assert(
      fc.property(loads(0, 90), (daily) => {
        const history = historyOf(daily, Object.fromEntries(daily.map((l, i) => [i, i % 3 ? 0 : l / 20])));
        const totals = [...history.totals, ...history.totals.map((row) => ({ ...row, load: row.load / 3 }))];
        const range = { from: on(-2), to: on(130) };
        const days = trainingDays({ ...history, totals }, range);
        expect(JSON.stringify(trainingDays({ ...history, totals: totals.toReversed() }, range))).toBe(
          JSON.stringify(days),
        );
        for (const { rampBand, acwrBand, injuryRisk, missing, unknown, ...figures } of days) {
          const absent = Object.entries({ ...figures, injuryRisk: injuryRisk.score }).filter(
            ([, n]) => n === null || Number.isNaN(n),
          );
          expect(absent.map(([name]) => name).sort()).toEqual(Object.keys(missing).sort());
        }
      }),
      { seed: 5, numRuns: 30 },
    );
  });

  it("needs only a summary of all but its last six weeks", () => {
    fc.assert(
      fc.property(fc.oneof(loads(50, 100), loads(900, 1500)), (daily) => {
        const history = historyOf(daily);
        const { summedFrom, summedTo } = totalsNeeded(history.today);
        const firstDate = history.totals[0].date;
        const sum = (from, to, days) =>
          history.totals
            .filter(({ date }) => date >= from && date <= to)
            .reduce((all, { date, load }) => all + load * Math.exp((dayNumber(date) - dayNumber(to)) / days), 0);
        const past = {
          firstDate,
          seedLoad: sum(firstDate, lastSeedDate(firstDate, history.today), Number.POSITIVE_INFINITY),
          through: summedTo,
          decayed: { fitness: sum(summedFrom, summedTo, 42), fatigue: sum(summedFrom, summedTo, 7) },
        };
        const totals = history.totals.filter(({ date }) => date > summedTo);
        const [whole, part] = [dayOf(history), dayOf({ ...history, past, totals })];
        expect(totals.length).toBeLessThan(history.totals.length);
        for (const figure of ["fitness", "fatigue", "form", "ramp"]) expect(part[figure]).toBeCloseTo(whole[figure], 3);
        expect(part.injuryRisk).toEqual(whole.injuryRisk);
      }),
      { seed: 5, numRuns: 10 },
    );
  });
});
