import { readdirSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readWorkout } from "../formats/read.ts";
import { corpusFile, corpusPath, describeWithCorpus } from "../testing/needs.ts";
import { CURVE_RULES, curveOf, LADDER_S } from "./curves.ts";
import { digestLeg } from "./digest.ts";
import { intensityProfile } from "./intensity-profile.ts";
import { mainSportOf } from "./main-sport.ts";
import { heartRateSeries, powerSeries } from "./series.ts";
import { legOf, scorable, thresholdsOf, timed, times } from "./testing/legs.ts";
import { poolTrack, runTrack, speedSeries } from "./track.ts";

/** Lays the series out second by second, and slides each window over all of it. A pulse's window ends on a beat. */
function bruteForce(series, kind) {
  if (!series?.values.length) return [];
  const origin = series.seconds[0];
  const values = new Float64Array(series.seconds.at(-1) - origin + 1);
  const present = new Uint8Array(values.length);
  series.seconds.forEach((second, i) => {
    values[second - origin] = series.values[i];
    present[second - origin] = 1;
  });
  const reached = LADDER_S.filter((length) => length <= values.length && 0.95 * length <= series.values.length);
  return reached.map((length) => {
    if (length < CURVE_RULES[kind].shortestS) return 0;
    let highest = 0;
    for (let last = 0, sum = 0, count = 0; last < values.length; last++) {
      sum += values[last] - (last < length ? 0 : values[last - length]);
      count += present[last] - (last < length ? 0 : present[last - length]);
      if (last < length - 1) continue;
      if (kind !== "heartRate") highest = Math.max(highest, sum / length);
      else if (present[last] && count >= 0.95 * length) highest = Math.max(highest, sum / count);
    }
    return highest;
  });
}

function expectSame(curve, series, kind, label) {
  const expected = bruteForce(series, kind);
  expect(curve.length, label).toBe(expected.length);
  const furthest = Math.max(0, ...curve.map((value, step) => Math.abs(value - expected[step])));
  expect(furthest, label).toBeLessThan(0.5001 / CURVE_RULES[kind].parts);
}

describe("a curve", () => {
  it.each(["power", "heartRate"])("of %s equals a search of every window, whatever the gaps", (kind) => {
    const block = fc.record({
      gapS: fc.oneof(fc.constant(0), fc.integer({ min: 1, max: 8 }), fc.integer({ min: 1, max: 400 })),
      lengthS: fc.integer({ min: 1, max: 400 }),
      level: fc.integer({ min: 0, max: 400 }),
      wobble: fc.integer({ min: 1, max: 50 }),
    });
    fc.assert(
      fc.property(fc.array(block, { minLength: 1, maxLength: 10 }), (blocks) => {
        const [seconds, values] = [[], []];
        for (const { gapS, lengthS, level, wobble } of blocks) {
          seconds.push(...times(lengthS, 1, (seconds.at(-1) ?? 0) + gapS + 1));
          values.push(...times(lengthS).map((t) => level + ((t * t) % wobble)));
        }
        const series = { seconds: Int32Array.from(seconds), values: Float64Array.from(values) };
        expectSame(curveOf(series, kind), series, kind);
      }),
      { seed: 5, numRuns: 300 },
    );
  });

  it("sees no sprint in a distance that is moved on only every few seconds", () => {
    const { speed } = digestLeg(legOf("run", times(601), { distanceM: (t) => 12 * Math.floor(t / 4) })).curves;
    expect(new Set(speed.slice(1))).toEqual(new Set([3]));
  });

  it("does not join two efforts across a pause", () => {
    const timeS = [...times(41), ...times(41, 1, 100)];
    const leg = legOf("run", timeS, { distanceM: (t) => 5 * (t > 40 ? t - 60 : t) }, timed([0, 40], [100, 140]));
    expect(digestLeg(leg).curves.speed.slice(4)).toEqual([5, 3.333]);
  });
});

describeWithCorpus("curves of real recordings", () => {
  it("equal a search of every window", async () => {
    const files = readdirSync(corpusPath("activities")).filter((file) => !/README|expected|settings|-plan/.test(file));
    const seen = { power: 0, speed: 0, heartRate: 0 };
    for (const file of files) {
      for (const leg of (await readWorkout(corpusFile(file))).legs) {
        const { curves } = digestLeg(leg);
        const track = leg.sport === "swim" ? poolTrack(leg.lengths) : leg.sport === "run" ? runTrack(leg) : undefined;
        const series = { power: powerSeries(leg), heartRate: heartRateSeries(leg), speed: track && speedSeries(track) };
        for (const [kind, values] of Object.entries(series)) {
          if (!values) continue;
          expectSame(curves[kind], values, kind, `${file}: ${kind}`);
          if (curves[kind].length > 0) seen[kind]++;
        }
      }
    }
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(10);
  }, 60_000);
});

describe("an intensity profile", () => {
  const thresholds = thresholdsOf({ ftpW: 200, thresholdHr: 160 });
  const ride = scorable(
    legOf("ride", times(3200), { powerW: (t) => (t % 800 < 400 ? 130 : 225), heartRate: () => 131 }),
  );

  it("shows intervals by power, and falls back on heart rate", () => {
    expect(intensityProfile([{ leg: ride, thresholds }]).slice(2, 10)).toEqual([
      2.5, 2.5, 5.5, 5.5, 5.5, 5.5, 2.5, 2.5,
    ]);
    const byPulse = intensityProfile([{ leg: ride, thresholds: thresholdsOf({ thresholdHr: 160 }) }]);
    expect(new Set(byPulse)).toEqual(new Set([2]));
  });

  it("gives each leg its share of the time, and nothing to a summary", () => {
    const summary = { leg: { ...ride, digest: null }, thresholds };
    expect(intensityProfile([summary])).toBeNull();
    expect(intensityProfile([summary, { leg: ride, thresholds }]).slice(14, 20)).toEqual([1, 1, 2.5, 2.5, 5.5, 5.5]);
  });
});

it("takes for the main sport the one with most load that covers a distance, or else the most planned", () => {
  const done = Object.entries({ strength: 300, run: 200, ride: 150 }).map(([sport, load]) => ({ sport, load }));
  const plans = ["run", "swim", "swim"].map((sport) => ({ sport }));
  expect(mainSportOf(done, plans)).toBe("run");
  expect(mainSportOf(done.slice(0, 1), plans)).toBe("swim");
  expect(mainSportOf([], [])).toBeNull();
});
