import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { SPORTS } from "../vocabulary/sport.ts";
import { scoreLeg } from "./load.ts";
import { legOf, START, scorable, summaryOf, thresholdsOf, timed, times } from "./testing/legs.ts";
import { resolveThresholds } from "./thresholds.ts";
import { flatFactor, gradeCost } from "./track.ts";

const ALL = { ftpW: 250, restHr: 60, maxHr: 190, thresholdHr: 170.5, runPaceSPerKm: 270, swimPaceSPer100m: 105 };
const athlete = thresholdsOf(ALL);
const score = (leg) => scoreLeg(scorable(leg), athlete);
const liveHeartRate = (t) => 148 + (t % 5);

describe("power", () => {
  it("weights one-minute intervals above their mean", () => {
    const load = score(legOf("ride", times(3600), { powerW: (t) => (t % 120 < 60 ? 300 : 100) }));
    expect(load).toMatchObject({ load: 91.47, method: "power", basis: "samples", assumed: false, passedOver: [] });
    expect(load.inputs.weightedPowerW).toBeCloseTo(239.1, 2);
    expect(load.thresholds).toEqual({ ftpW: { value: 250, source: "entered" } });
  });

  it.each([
    [4700, 301.1, 315, 119.2],
    [6610, 225.3, 285, 114.8],
    [7960, 233.8, 300, 134.3],
  ])("scores %i s at a weighted %f W against an FTP of %i", (activeS, weightedPowerW, ftpW, expected) => {
    const { load } = scoreLeg(summaryOf("ride", { activeS, weightedPowerW }), thresholdsOf({ ftpW }));
    expect(Math.abs(load - expected)).toBeLessThan(0.1);
  });

  it("counts coasting, but not the time after the meter went quiet", () => {
    const coasting = score(legOf("ride", times(3600), { powerW: (t) => (t < 2400 ? 250 : 0) }));
    const leftOn = score(legOf("ride", times(3600), { powerW: (t) => (t < 2400 ? 250 : Number.NaN) }));
    expect(coasting.inputs.durationS).toBe(3600);
    expect(leftOn).toMatchObject({ load: 66.67, inputs: { durationS: 2400 } });
  });

  it("holds a value for 10 s, and takes a longer gap for a pause", () => {
    expect(score(legOf("ride", times(361, 10), { powerW: () => 250 })).inputs.durationS).toBe(3601);
    expect(score(legOf("ride", times(361, 11), { powerW: () => 250 })).passedOver[0].reason).toBe("lowCoverage");
  });

  it("leaves out what was recorded while paused", () => {
    const powerW = (t) => (t > 1800 && t < 2400 ? 0 : 250);
    expect(score(legOf("ride", times(4200), { powerW }, timed([0, 1800], [2400, 4200]))).load).toBeCloseTo(100, 1);
  });

  it("takes the plain mean of under 30 samples", () => {
    expect(score(legOf("ride", times(20), { powerW: (t) => (t < 10 ? 100 : 300) })).inputs.weightedPowerW).toBe(200);
  });

  it("says so when it had only the average", () => {
    const load = scoreLeg(summaryOf("ride", { activeS: 3600, avgPowerW: 200 }), athlete);
    expect(load).toMatchObject({ load: 64, basis: "summary", inputs: { avgPowerW: 200 } });
  });

  it("never scores run power against a cycling FTP", () => {
    expect(score(legOf("run", times(3600), { powerW: () => 300, heartRate: liveHeartRate })).method).toBe("heartRate");
  });
});

describe("heart rate", () => {
  it.each([
    ["male", 45.13],
    ["female", 46.94],
    [null, 46.03],
  ])("scores 45 minutes at 150 for sex %s alike from samples and summary", (sex, expected) => {
    const sampled = scorable(legOf("row", times(2700), { heartRate: () => 150 }));
    expect(scoreLeg(sampled, thresholdsOf(ALL, sex)).load).toBe(expected);
    expect(scoreLeg(summaryOf("row", { activeS: 2700, avgHr: 150 }), thresholdsOf(ALL, sex)).load).toBe(expected);
  });

  it("agrees with Runalyze's TRIMP and Elevate's scaling", () => {
    const leg = summaryOf("row", { activeS: 1800, avgHr: 130 });
    expect(scoreLeg(leg, thresholdsOf({ restHr: 40, maxHr: 200 }, "male")).inputs.trimp).toBeCloseTo(31.8, 2);
    const { load, inputs } = scoreLeg(leg, thresholdsOf({ restHr: 60, maxHr: 190, thresholdHr: 163 }, "male"));
    expect((333 * load) / inputs.trimp).toBeCloseTo(239.09, 1);
  });

  it("scores intervals above their average", () => {
    const intervals = score(legOf("row", times(2700), { heartRate: (t) => (t % 60 < 30 ? 120 : 180) }));
    expect(intervals.inputs.avgHr).toBe(150);
    expect(intervals.load).toBeGreaterThan(46.03 * 1.2);
  });

  it("scales up to the full time when the strap covered half or more", () => {
    const until = (endS) => score(legOf("row", times(2700), { heartRate: (t) => (t < endS ? 150 : 0) }));
    expect(until(1350).load).toBe(46.03);
    expect(until(1349).passedOver[0]).toEqual({ method: "heartRate", reason: "lowCoverage" });
  });

  it("bridges a heart rate that is written into only every fifth sample", () => {
    expect(score(legOf("row", times(2700), { heartRate: (t) => (t % 5 ? Number.NaN : 150) })).load).toBe(46.03);
  });

  it("marks thresholds that nobody entered as assumed", () => {
    const guessed = resolveThresholds({ entered: [], date: "2025-06-01", device: null, sex: null, birthYear: 1985 });
    const load = scoreLeg(summaryOf("run", { activeS: 3600, distanceM: 10_000, avgHr: 150 }), guessed);
    expect(load).toMatchObject({ assumed: true, thresholds: { maxHr: { value: 180, source: "age" } } });
    expect(load.passedOver).toEqual([{ method: "pace", reason: "noThreshold" }]);
  });
});

describe("run pace", () => {
  const distanceM = (t) => t / 0.3;
  const tenK = (channels, overrides = {}) => legOf("run", times(3001), channels, { activeS: 3000, ...overrides });

  it("prices grades as Minetti's curve does, and no steeper than it was measured", () => {
    expect([-0.1, 0.05, 0.1].map((g) => gradeCost(g).toFixed(4))).toEqual(["0.5977", "1.3014", "1.6578"]);
    expect([-0.2, 0, 0.45, 2].map((g) => (3.6 * gradeCost(g)).toFixed(2))).toEqual(["1.80", "3.60", "19.43", "19.43"]);
    expect(300 / flatFactor(0.05)).toBeCloseTo(241.1, 1);
    expect(240 / flatFactor(-0.05)).toBeCloseTo(300.5, 1);
  });

  it("scores 10 km in 50 minutes on the flat and up a 2% hill", () => {
    expect(score(tenK({ distanceM })).load).toBe(67.5);
    expect(score(tenK({ speedMps: () => 1 / 0.3 })).load).toBe(67.5);
    expect(scoreLeg(summaryOf("run", { activeS: 3000, distanceM: 10_000 }), athlete).load).toBe(67.5);
    expect(score(tenK({ distanceM, altitudeM: (t) => 0.02 * distanceM(t) })).load).toBeCloseTo(80.67, 1);
  });

  it.each([
    ["a GPS jump", { distanceM: (t) => distanceM(t) + (t > 1000 ? 4000 : 0) }],
    ["a distance that restarts", { distanceM: (t) => distanceM(t % 1000) }],
    ["a distance that moves every fifth sample", { distanceM: (t) => distanceM(t - (t % 5)) }],
    ["an altimeter that resets", { distanceM, altitudeM: (t) => (t > 1000 ? 900 : 20) }],
    ["a noisy altimeter", { distanceM, altitudeM: (t) => 20 + Math.sin(t) }],
  ])("is not moved by %s", (_, channels) => {
    expect(score(tenK(channels)).load).toBeCloseTo(67.5, 0);
  });

  it("uses a treadmill's pace only where it has neither heart rate nor effort", () => {
    const load = score(tenK({ distanceM, heartRate: liveHeartRate }, { indoor: true }));
    expect(load).toMatchObject({ method: "heartRate", passedOver: [{ method: "pace", reason: "indoor" }] });
    const bare = scorable(tenK({ distanceM }, { indoor: true }));
    expect(scoreLeg({ ...bare, rpe: 5 }, athlete).method).toBe("rpe");
    expect(scoreLeg({ ...bare, statedLoad: 40 }, athlete).method).toBe("stated");
    expect(scoreLeg(bare, athlete)).toMatchObject({
      method: "pace",
      load: expect.closeTo(67.5, 0),
      passedOver: [{ method: "heartRate" }, { method: "rpe" }],
    });
    expect(scoreLeg(bare, thresholdsOf({})).passedOver.at(-1)).toEqual({ method: "pace", reason: "noThreshold" });
  });
});

describe("swim pace", () => {
  it("scores 2,000 m in 40 minutes", () => {
    expect(scoreLeg(summaryOf("swim", { activeS: 2400, distanceM: 2000 }), athlete).load).toBe(44.66);
  });

  it("leaves rests out of both the pace and the time", () => {
    const swum = { startTime: START, elapsedS: 60, activeS: 60, distanceM: 50, strokes: null };
    const parts = times(40).flatMap(() => [swum, { ...swum, distanceM: null }]);
    expect(score(legOf("swim", [], {}, { activeS: 4800, distanceM: 2000, lengths: parts })).load).toBe(44.66);
    expect(score(legOf("swim", [], {}, { activeS: 4800, distanceM: 2000, laps: parts })).load).toBe(44.66);
  });

  it.each([300, 2400])("refuses 20 km swum in %i s", (activeS) => {
    const load = scoreLeg(summaryOf("swim", { activeS, distanceM: 20_000 }), athlete);
    expect(load.method).toBe("duration");
    expect(load.passedOver[0]).toEqual({ method: "swimPace", reason: "implausible" });
  });
});

describe("a broken sensor", () => {
  it.each([
    ["all zeros", () => 0, "noData"],
    ["a few twitches", (t) => (t % 100 === 0 ? 200 : 0), "noData"],
    ["three times too much", () => 750, "implausible"],
  ])("falls to heart rate when power reads %s", (_, powerW, reason) => {
    const load = score(legOf("ride", times(3600), { powerW, heartRate: liveHeartRate }, { avgPowerW: 90 }));
    expect(load).toMatchObject({ method: "heartRate", passedOver: [{ method: "power", reason }] });
  });

  it("ignores power spikes", () => {
    expect(score(legOf("ride", times(3600), { powerW: (t) => (t % 500 === 7 ? 65_000 : 250) })).load).toBe(100);
  });

  it.each([
    ["zero", () => 0],
    ["255", () => 255],
    ["one resting value", () => 72],
    ["far above the maximum", (t) => 220 + (t % 5)],
    ["one value from the tenth minute on", (t) => (t < 600 ? liveHeartRate(t) : 185)],
  ])("falls to duration when heart rate reads %s", (_, heartRate) => {
    expect(score(legOf("ride", times(3600), { heartRate }, { avgHr: 150 })).method).toBe("duration");
  });

  it("allows a short effort to be very hard", () => {
    expect(score(legOf("ride", times(60), { powerW: () => 600 }))).toMatchObject({ method: "power", load: 9.6 });
  });
});

describe("with nothing measured", () => {
  it("uses perceived effort, then duration, then gives up", () => {
    expect(scoreLeg(summaryOf("strength", { activeS: 2700, rpe: 8 }), athlete).load).toBe(60);
    expect(scoreLeg(summaryOf("run", { activeS: 3600 }), athlete).load).toBe(50);
    expect(scoreLeg(summaryOf("yoga", { activeS: 3600 }), athlete).load).toBe(30);
    expect(scoreLeg(summaryOf("run", { distanceM: 5000 }), athlete)).toMatchObject({ load: null, method: null });
  });

  it("counts a watch left running for a month as one day", () => {
    expect(scoreLeg(summaryOf("walk", { activeS: 31 * 86_400 }), athlete).load).toBe(720);
  });
});

it("gives any samples at all a bounded load that survives JSON", () => {
  const reading = fc.oneof(fc.double({ min: -100, max: 3000 }), fc.integer({ min: 0, max: 260 }));
  const sample = fc.tuple(fc.constantFrom(0.25, 1, 1, 1, 7, 45, 3_000_000), reading);
  fc.assert(
    fc.property(fc.constantFrom(...SPORTS), fc.array(sample, { maxLength: 300, size: "max" }), (sport, samples) => {
      let time = 0;
      const readings = new Map();
      for (const [stepS, value] of samples) {
        time += stepS;
        readings.set(time, value);
      }
      const at = (t) => readings.get(t);
      const leg = legOf(sport, [...readings.keys()], { powerW: at, heartRate: at, distanceM: at, altitudeM: at });
      const load = scoreLeg(scorable(leg), athlete);
      expect(JSON.parse(JSON.stringify(load))).toEqual(load);
      expect(load.load).toBeGreaterThanOrEqual(0);
      expect(load.load).toBeLessThanOrEqual((225 * Math.max(leg.activeS, 600)) / 3600);
    }),
    { seed: 5, numRuns: 200 },
  );
});
