import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { corpusFile, corpusPath, describeWithCorpus } from "../testing/needs.ts";
import { readWorkout } from "./read.ts";
import { expectWellFormed } from "./testing/well-formed.ts";

const SPORTS = {
  running: "run",
  "9": "run",
  cycling: "ride",
  biking: "ride",
  swimming: "swim",
  transition: "transition",
  training: "strength",
  cross_country_skiing: "ski",
};

/** Where a device's own figure is wrong or is its way of saying "unknown", the sensible one. */
const CORRECTED = {
  "coros-pace2-ride-misaligned-fields.fit": { avgPowerW: null, weightedPowerW: null },
  "garmin-edge800-indoor-ride-power.fit": { distanceM: null },
  "garmin-fenix6-indoor-ride-pair.fit": { distanceM: null },
  "garmin-fr405cx-run-pair.tcx": { distanceM: 10006.5 },
  "iphone-run-pair.gpx": { sport: "run", sportInferred: true },
  "polar-vantage-v-ride.tcx": { distanceM: null },
  "runkeeper-run.gpx": { sport: "run" },
  "speedcoach-rowing-inverted-times.fit": { elapsedS: 21680, activeS: 2839.6 },
  "suunto-race2-strength.fit": { elapsedS: 4803.666 },
  "virtual-ride-zero-local-timestamp.fit.gz": { elapsedS: 2760 },
  "zwift-virtual-ride-pair.fit": { elapsedS: 3182.782 },
};

const known = (legs, channel) =>
  legs.flatMap((leg) => [...(leg.streams[channel] ?? [])]).filter((v) => !Number.isNaN(v));
const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => sum(values) / values.length;
const expectNear = (actual, expected, within) => expect(Math.abs(actual - expected)).toBeLessThanOrEqual(within);

function expectedLegs(row) {
  // A device-relative start becomes the wall clock that the file also holds.
  const shiftMs = row.sessions[0]?.startTime < "1998" ? row.localMinusUtcRawS * 1000 : 0;
  return row.sessions.map((session) => {
    const { elapsedS, distanceM, ascentM, avgHr, maxHr } = session;
    const stated = Object.entries({
      ...{ elapsedS, distanceM, ascentM, avgHr, maxHr },
      ...{ activeS: session.timerS, avgPowerW: session.avgPower, weightedPowerW: session.normalizedPower },
    }).flatMap(([key, value]) => (value === null ? [] : [[key, expect.closeTo(value, 1.7)]]));
    return {
      sport: SPORTS[session.sport?.toLowerCase()] ?? "other",
      startTime: Date.parse(session.startTime) + shiftMs,
      ...Object.fromEntries(stated),
      ...CORRECTED[row.file],
    };
  });
}

/** The rows count records before those of one instant are merged, so counts are exact only where none repeat. */
function expectSamples({ legs }, { samples, recordCount, format, note }) {
  const count = known(legs, "timeS").length;
  const repeats = recordCount - count;
  expect(repeats).toBeGreaterThanOrEqual(0);
  if (!/share \d+ distinct|more records than seconds/.test(note)) expect(repeats).toBeLessThan(10);

  expectNear(known(legs, "latitude").length, samples.positionCount, repeats);
  for (const [channel, statedCount, statedSum] of [
    ["heartRate", samples.hrCount, samples.hrSum],
    ["powerW", samples.powerCount, samples.powerSum],
  ]) {
    if (!statedSum) continue;
    const values = known(
      channel === "powerW" ? legs.filter((leg) => !leg.derived.includes("avgPowerW") || legs.length === 1) : legs,
      channel,
    );
    // The rows count a heart rate of 0, which is a dropout, so only the sums can be compared.
    if (channel === "powerW") expectNear(values.length, statedCount, repeats);
    expectNear(sum(values), statedSum, repeats * (statedSum / statedCount) * 1.5);
  }
  if (samples.hrAfterMerge) {
    expectNear(known(legs, "heartRate").length, samples.hrAfterMerge.count, 10);
    expectNear(mean(known(legs, "heartRate")), samples.hrAfterMerge.mean, 0.5);
  }
  const distanceM = format === "gpx" ? samples.haversineM : samples.lastDistanceM;
  if (distanceM)
    expectNear(
      legs.reduce((sum, leg) => sum + known([leg], "distanceM").at(-1), 0),
      distanceM,
      0.1,
    );
}

describeWithCorpus("real files", () => {
  const rows = JSON.parse(readFileSync(corpusPath("activities/expected.json"), "utf8"));
  const ofKind = (kind) => rows.filter((row) => row.kind === kind).map((row) => [row.file, row]);

  it.each(ofKind("activity"))("reads %s", async (file, row) => {
    const workout = await readWorkout(corpusFile(file));
    expectWellFormed(workout);
    expect(workout).toMatchObject({ format: row.format, damaged: false, utcOffsetS: row.utcOffsetS });
    expect(workout.legs.map(({ streams, ...totals }) => totals)).toMatchObject(expectedLegs(row));
    expect(workout.legs.flatMap((leg) => leg.laps)).toHaveLength(row.lapCount ?? 0);
    expectSamples(workout, row);
    for (const { spans, activeS } of workout.legs) {
      expectNear(spans.reduce((sum, [from, to]) => sum + to - from, 0) / 1000, activeS, 1 + activeS * 0.01);
    }
  });

  it.each(ofKind("damaged"))("recovers what %s holds", async (file, row) => {
    const workout = await readWorkout(corpusFile(file));
    const [startTime, end] = [row.samples.firstTime, row.samples.lastTime].map(Date.parse);
    expectWellFormed(workout);
    expect(workout).toMatchObject({
      damaged: true,
      legs: [{ sport: "ride", startTime, elapsedS: (end - startTime) / 1000 }],
    });
    expectSamples(workout, row);
  });

  it.each(ofKind("not-activity"))("finds no workout in %s", async (file) => {
    await expect(readWorkout(corpusFile(file))).rejects.toMatchObject({ reason: "not-a-workout" });
  });

  it.each([
    ["garmin-edge810-ride-power.fit", { device: "Garmin Edge 810", settings: { ftpW: 315 } }],
    ["garmin-fr955-run-stryd.fit", { legs: [{ avgPowerW: expect.closeTo(350, -1.5), derived: ["avgPowerW"] }] }],
    ["garmin-fr965-run-power.fit", { device: "Garmin Forerunner 965", settings: { ftpW: null } }],
    ["polar-ignite-run.fit", { device: "Polar Ignite" }],
    ["suunto-ski-legacy-export.fit", { legs: [{ distanceM: 10715, avgHr: 153 }] }],
    ["wahoo-elemnt-triathlon-bike-leg-pair.fit", { device: "Wahoo ELEMNT", name: null }],
  ])("finds what the summary of %s leaves out", async (file, expected) => {
    expect(await readWorkout(corpusFile(file))).toMatchObject(expected);
  });
});
