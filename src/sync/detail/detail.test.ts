import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { HOUR, iso } from "../../platform/clock.ts";
import { generateFit } from "../../simulator/fit/generate.ts";
import { testApp } from "../../testing/app.ts";
import { TEST_START } from "../../testing/clock.ts";
import { corpusFile, describeWithCorpus } from "../../testing/needs.ts";
import { upload } from "../imports/testing/uploads.ts";
import { downsample } from "./downsample.ts";

async function pageOf(file) {
  const app = await testApp("sqlite", { providers: [] });
  const athleteId = await app.athlete();
  await upload(app, athleteId, { "workout.fit": file });
  const [activity] = await app.activities(athleteId);
  return { app, athleteId, activity, read: (path) => app.call("GET", `/v1/activities/${activity.id}/${path}`) };
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

describe("downsampling", () => {
  it("keeps the extremes, the ends and the longest pause within the rows asked for", () => {
    const stretch = fc.record({ runS: fc.integer({ min: 1, max: 400 }), pauseS: fc.integer({ min: 2, max: 90 }) });
    const stretches = fc.array(stretch, { minLength: 2, maxLength: 40 });
    const property = fc.property(stretches, fc.integer({ min: 10, max: 3000 }), (stretches, points) => {
      let endS = 0;
      const spans = stretches.map(({ runS, pauseS }) => {
        endS += pauseS + runS;
        return [(endS - runS) * 1000, endS * 1000] as const;
      });
      const timeS = Float64Array.from({ length: endS + 1 }, (_, second) => second);
      const running = (second) => spans.some(([from, to]) => second * 1000 >= from && second * 1000 <= to);
      const powerW = timeS.map((second) => (running(second) ? (second * 7919) % 1201 : 5000));
      const real = powerW.filter((watts) => watts < 5000);

      const view = downsample({ startTime: 0, spans, streams: { timeS, powerW } }, { points });
      const shown = view.powerW.filter((watts) => watts !== null);
      expect(view.timeS.length).toBeLessThanOrEqual(points);
      expect(view.powerW).toHaveLength(view.timeS.length);
      expect(view.timeS).toEqual([...new Set(view.timeS)].sort((a, b) => a - b));
      expect([view.timeS[0], view.timeS.at(-1)]).toEqual([stretches[0].pauseS, endS]);
      expect([Math.min(...shown), Math.max(...shown)]).toEqual([Math.min(...real), Math.max(...real)]);
      expect(view.timeS.length - shown.length).toBe(view.pauses.length);
      const longest = Math.max(...stretches.slice(1).map(({ pauseS }) => pauseS));
      expect(view.pauses.map(({ fromS, toS }) => toS - fromS)).toContain(longest);
    });
    fc.assert(property, { seed: 7, numRuns: 60 });
  });

  it("gives the averages of the range that was asked for, by time and not by the rows that are kept", () => {
    const timeS = Float64Array.from({ length: 601 }, (_, second) => second);
    const powerW = timeS.map((second) => (second <= 300 ? 100 : second % 10 === 0 ? 1200 : 200));
    const leg = { startTime: 0, spans: [[0, 600_000]], streams: { timeS, powerW } };
    expect(downsample(leg, { points: 20 }).averages).toEqual({ powerW: 200, heartRate: null, speedMps: null });
    expect(downsample(leg, { points: 20, fromS: 300, toS: 600 }).averages.powerW).toBe(300);
  });
});

describe("an activity's detail", () => {
  const start = TEST_START - 3 * HOUR;

  it("gives a ride's streams, laps and zones from its original", async () => {
    const spec = { start, sport: "ride", durationS: 1800, lapS: 600, pauses: [{ atS: 900, forS: 300 }] } as const;
    const { app, athleteId, activity, read } = await pageOf(generateFit(spec as never));
    await app.ok("PUT", `/v1/athletes/${athleteId}/thresholds/2026-01-01`, { ftpW: 250 });

    const { body: streams } = await read("legs/0/streams?points=100");
    expect(streams).toMatchObject({ samples: 1800, pauses: [{ fromS: 900, toS: 1200 }] });
    expect(Math.max(...streams.heartRate)).toBe(activity.maxHr);
    expect((await read("legs/0/streams?fromS=10&toS=12")).body.timeS).toEqual([10, 11, 12]);
    expect((await read("legs/0/laps")).body.laps.map(({ startS }) => startS)).toEqual([0, 600, 1500]);
    const { power } = (await read("legs/0/zones")).body;
    expect(power.threshold).toEqual({ value: 250, source: "entered" });
    expect(sum(power.zones.map(({ seconds }) => seconds))).toBe(1800);
  });

  it("gives each leg of a triathlon its own samples", async () => {
    const { activity, read } = await pageOf(generateFit({ start, sport: "triathlon", durationS: 1000 }));
    for (const [index, { activeS }] of activity.legs.entries()) {
      expect(Math.abs((await read(`legs/${index}/streams`)).body.samples - activeS)).toBeLessThanOrEqual(1);
    }
    for (const leg of ["5", "-1", "length"]) expect((await read(`legs/${leg}/streams`)).status).toBe(404);
  });

  it("serves the original as a download, and says so when the archive has lost it", async () => {
    const file = generateFit({ start, durationS: 3600 });
    const { app, athleteId, activity, read } = await pageOf(file);
    const headers = { authorization: `Bearer ${app.key}` };
    const reply = await fetch(`${app.url}/v1/activities/${activity.id}/original`, { headers });
    expect(Buffer.from(await reply.arrayBuffer()).equals(file)).toBe(true);
    expect(Object.fromEntries(reply.headers)).toMatchObject({
      "content-type": "application/octet-stream",
      "content-disposition": 'attachment; filename="2026-11-15-run.fit"',
      "x-content-type-options": "nosniff",
    });
    expect((await read("original?recordingId=another")).status).toBe(404);

    await app.deps.blobs.deleteAll(`athletes/${athleteId}/`);
    expect([(await read("original")).status, (await read("legs/0/laps")).status]).toEqual([410, 410]);
  });

  it("is empty for an activity entered by hand", async () => {
    const app = await testApp("sqlite", { providers: [] });
    const entry = { sport: "yoga", startTime: iso(start), activeS: 600 };
    const path = `/v1/activities/${(await app.ok("POST", `/v1/athletes/${await app.athlete()}/activities`, entry)).id}`;
    expect(await app.ok("GET", `${path}/legs/0/streams`)).toMatchObject({ samples: 0, timeS: [], heartRate: null });
    expect(await app.ok("GET", `${path}/legs/0/zones`)).toEqual({ heartRate: null, power: null, pace: null });
    expect((await app.call("GET", `${path}/original`)).status).toBe(404);
  });
});

describeWithCorpus("a real pool swim", () => {
  it("has lengths that add up to its distance", async () => {
    const { activity, read } = await pageOf(corpusFile("garmin-fr735xt-pool-swim-chained-hr.fit"));
    const { lengths } = (await read("legs/0/laps")).body;
    expect(sum(lengths.map(({ distanceM }) => distanceM))).toBeCloseTo(activity.distanceM, 0);
  });
});
