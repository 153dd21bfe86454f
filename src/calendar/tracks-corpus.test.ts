import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { corpusFile, corpusPath, describeWithCorpus } from "../testing/needs.ts";
import { shownFor } from "./testing/composed.ts";

const read = (path) => readFileSync(corpusPath(`tracks/${path}`));
const isNear = (value, right, share) => Math.abs(value - right) <= share * right;
const SHARES = { distanceM: 0.03, activeS: 0.03, elapsedS: 0.03, load: 0.03, best400mS: 0.08 };

function missesOf(shown, { file, sport, distanceM, movingS, timerS = movingS, ascentM }) {
  const cleanAltitude = /^stravagpx-(run|hike)/.test(file);
  const climbed = shown.ascentM ?? 0;
  const ascentFits = cleanAltitude
    ? isNear(climbed, ascentM, 0.2)
    : Math.abs(climbed - ascentM) <= 100 || (climbed >= ascentM / 2 && climbed <= 2 * ascentM);
  const fits = {
    sport: shown.sport === sport,
    distance: isNear(shown.distanceM, distanceM, 0.05),
    time: timerS === undefined || isNear(shown.activeS, timerS, 0.08),
    ascent: ascentM === undefined || ascentFits,
  };
  return Object.keys(fits).flatMap((figure) => (fits[figure] ? [] : `${file}: ${figure}`));
}

describeWithCorpus("phone tracks", () => {
  const made = JSON.parse(read("made/expected.json")).filter(({ file }) => !file.endsWith(".zip"));

  it.each(made)("shows $file right", async ({ file, right }) => {
    const shown = await shownFor(read(`made/${file}`));
    // The list of records leaves out a treadmill's distances.
    if (shown.indoor) shown.best400mS = null;
    for (const [field, value] of Object.entries(right.activities[0])) {
      if (field === "ascentMAtMost") expect(shown.ascentM).toBeLessThanOrEqual(value);
      else if (field === "startTime") expect(Date.parse(shown.startTime)).toBe(Date.parse(value));
      else if (SHARES[field] && value)
        expect(shown[field], field).toSatisfy((got) => isNear(got, value, SHARES[field]));
      else expect(shown[field], field).toBe(value);
    }
  });

  it.each(["garmin-fr735xt-pool-swim-chained-hr.fit", "apple-watch-pool-swim.fit"])(
    "shows %s at the pace that is scored",
    async (file) => {
      const { distanceM, movingS, activeS, legs } = await shownFor(corpusFile(file));
      expect(movingS).toBeLessThan(activeS);
      expect(distanceM / movingS).toBeCloseTo(legs[0].scoring.inputs.speedMps, 2);
    },
  );

  it("agrees with Strava and Runkeeper on real ones, except where the file lacks what they knew", async () => {
    const misses = [];
    for (const row of JSON.parse(read("real/expected.json"))) {
      misses.push(...missesOf(await shownFor(read(`real/${row.file}`)), row));
    }
    expect(misses).toEqual([
      // Rides at 11 and 6 km/h with no sensor: one is left unknown, and one taken for a walk.
      "sports-tracker-ride-6.gpx.gz: sport",
      "sports-tracker-ride-7.gpx.gz: sport",
      // Runkeeper's timer is 43 minutes longer than the whole track.
      "runkeeper-run-1.gpx.gz: time",
      // It has no altitudes.
      "sports-tracker-ride-8.gpx.gz: ascent",
    ]);
  });
});
