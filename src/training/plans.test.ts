import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { addDays } from "./dates.ts";
import { complianceOf, pairPlans, unpairedStatus } from "./plans.ts";
import { estimatePlan, projectDays } from "./projection.ts";
import { dayOf, historyOf, repeat } from "./testing/histories.ts";

const item = (id, minutes, more = {}) => {
  const durationS = minutes === null ? null : minutes * 60;
  return { id, date: "2025-06-01", sport: "run", startTime: 0, durationS, distanceM: null, load: null, ...more };
};
const paired = (plans, done, manual = []) => pairPlans(plans, done, manual).map((p) => `${p.planId}-${p.activityId}`);
const link = (planId, activityId, linked = true) => ({ planId, activityId, linked });

describe("pairing", () => {
  const [warmUp, main] = [item("warmUp", 15), item("main", 55, { startTime: 1 })];
  const plans = [item("p", 60)];

  it("takes the plan from a warm-up when the main workout arrives", () => {
    expect(paired(plans, [warmUp])).toEqual(["p-warmUp"]);
    expect(paired(plans, [warmUp, main])).toEqual(["p-main"]);
  });

  it("stays within a date and a sport", () => {
    expect(paired(plans, [item("a", 60, { sport: "ride" }), item("b", 60, { date: "2025-06-02" })])).toEqual([]);
  });

  it("serves plans without a target last", () => {
    expect(paired([item("a", null), item("b", 200)], [main])).toEqual(["b-main"]);
    expect(paired([item("a", null), item("b", null, { distanceM: 5000 })], [main])).toEqual(["b-main"]);
  });

  it("ties half with double, and gives the plan to the earlier", () => {
    expect(paired(plans, [item("a", 30, { startTime: 1 }), item("b", 120)])).toEqual(["p-b"]);
    expect(paired(plans, [item("b", 30), item("a", 120)])).toEqual(["p-a"]);
  });

  it("keeps a manual link, across days and sports too", () => {
    const ride = item("ride", 20, { sport: "ride", date: "2025-06-02" });
    expect(pairPlans(plans, [main, ride], [link("p", "ride")])).toMatchObject([{ activityId: "ride", manual: true }]);
    expect(paired(plans, [main], [link("p", "ride")])).toEqual([]);
  });

  it("never restores what was unlinked, but lets both pair elsewhere", () => {
    expect(paired([...plans, item("q", 200)], [warmUp, main], [link("p", "main", false)])).toEqual([
      "q-main",
      "p-warmUp",
    ]);
  });

  it("goes by a person's latest word", () => {
    expect(paired(plans, [main], [link("p", "main"), link("p", "main", false)])).toEqual([]);
    expect(paired(plans, [main], [link("p", "main", false), link("p", "main")])).toEqual(["p-main"]);
    expect(paired(plans, [warmUp, main], [link("p", "main"), link("p", "warmUp")])).toEqual(["p-warmUp"]);
  });

  it("is one to one, and the same in any order of arrival", () => {
    const one = fc.tuple(fc.constantFrom(null, 0, 30, 60, 120), fc.constantFrom("run", "ride"), fc.nat(1));
    const items = fc
      .array(one, { maxLength: 6 })
      .map((list) => list.map(([minutes, sport, startTime], i) => item(`${i}`, minutes, { sport, startTime })));
    const id = fc.nat(5).map(String);
    const manual = fc.array(fc.record({ planId: id, activityId: id, linked: fc.boolean() }), { maxLength: 4 });
    fc.assert(
      fc.property(items, items, manual, (plans, done, manual) => {
        const pairs = pairPlans(plans, done, manual);
        expect(pairPlans(plans.toReversed(), done.toReversed(), manual)).toEqual(pairs);
        expect(new Set(pairs.map(({ planId }) => planId)).size).toBe(pairs.length);
        expect(new Set(pairs.map(({ activityId }) => activityId)).size).toBe(pairs.length);
      }),
      { seed: 5, numRuns: 300 },
    );
  });
});

describe("compliance", () => {
  it.each([
    [49.9, "farOff"],
    [50, "under"],
    [79.9, "under"],
    [80, "onTarget"],
    [120, "onTarget"],
    [120.1, "over"],
    [150, "over"],
    [150.1, "farOff"],
  ])("calls %f of 100 minutes %s", (minutes, status) => {
    expect(complianceOf(item("p", 100), item("a", minutes)).status).toBe(status);
  });

  it("judges every target that the plan has and the workout measured", () => {
    const done = item("a", 30, { distanceM: 9000, load: 10 });
    const plan = item("p", null, { distanceM: 10_000, load: 80 });
    expect(complianceOf(plan, done)).toEqual({ status: "farOff", target: "load", ratio: 0.125 });
    expect(complianceOf(plan, { ...done, load: null })).toEqual({
      status: "onTarget",
      target: "distanceM",
      ratio: 0.9,
    });
    expect(complianceOf(plan, item("a", 30))).toEqual({ status: "done", target: "distanceM", ratio: null });
  });

  it("calls a plan missed only when its day is over and the workout would have reached us", () => {
    const known = {
      today: "2025-06-10",
      unknown: [{ from: "2025-06-02", to: "2025-06-03", reason: "paused" }],
      silentSince: "2025-06-05",
      away: [],
    };
    const statuses = ["01", "03", "04", "05", "10"].map((day) => unpairedStatus(`2025-06-${day}`, known));
    expect(statuses).toEqual(["missed", "cannotSync", "missed", "nothingUploaded", "planned"]);
  });
});

describe("projection", () => {
  const recent = [70, 72, 900].map((load) => item("a", 60, { load, distanceM: 12_000 }));

  it("fills a plan in at the athlete's usual rates, or at typical ones", () => {
    const rounded = (plan, workouts) =>
      Object.values(estimatePlan(plan, workouts)).map((v) => (typeof v === "number" ? Math.round(v) : v));
    expect(rounded(item("p", 30), recent)).toEqual([1800, 6000, 36, "recent"]);
    expect(rounded(item("p", null, { distanceM: 10_000 }), [])).toEqual([3600, 10_000, 50, "typical"]);
    expect(rounded(item("p", null, { load: 144 }), recent)).toEqual([7200, 24_000, 144, "planned"]);
    expect(rounded(item("p", 60, { sport: "yoga" }), recent)).toEqual([3600, null, 30, "typical"]);
    expect(rounded(item("p", null), recent)).toEqual([null, null, null, null]);
  });

  it("shows a spike before it is run, and does not count a missed plan", () => {
    const history = historyOf(repeat(42, 50), { 40: 12 });
    const [yesterday, tomorrow] = [addDays(history.today, -1), addDays(history.today, 1)];
    const plans = [item("missed", 60, { date: yesterday }), item("long", 120, { date: tomorrow })];
    const days = projectDays(history, plans, recent, { from: yesterday, to: tomorrow });
    expect(days.map(({ load, projected }) => [load, projected])).toEqual([
      [50, false],
      [50, false],
      [144, true],
    ]);
    expect(days[2].injuryRisk.parts[0]).toMatchObject({ input: 2, points: 40 });
  });

  it("lets no plan change a newcomer's past", () => {
    const history = historyOf([50, 60, 70]);
    const yesterday = addDays(history.today, -1);
    const days = projectDays(history, [item("p", 300, { date: history.today })], [], {
      from: yesterday,
      to: history.today,
    });
    expect(days[0].fitness).toBe(dayOf(history, yesterday).fitness);
    expect(days[1]).toMatchObject({ load: 320, projected: true });
  });
});
