import { crc32 } from "node:zlib";
import FitParser from "fit-file-parser";
import { describe, expect, it } from "vitest";
import { corpusFile, describeWithCorpus } from "../../testing/needs.ts";
import { generateFit, generateRichFit, stubFit } from "./generate.ts";
import { readSummary } from "./read.ts";

const start = "2026-05-10T07:00:00Z";
const parse = (bytes) => new FitParser({ force: false, mode: "list" }).parseAsync(Buffer.from(bytes));
const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;

function bitwiseCrc(bytes) {
  let crc = 0;
  for (const byte of bytes) {
    for (let bit = 0; bit < 8; bit++) crc = (crc ^ (byte >> bit)) & 1 ? (crc >> 1) ^ 0xa001 : crc >> 1;
  }
  return crc;
}

function metres(a, b) {
  const east = (a.position_long - b.position_long) * Math.cos((a.position_lat * Math.PI) / 180);
  return Math.hypot(a.position_lat - b.position_lat, east) * 111_195;
}

describe("a generated FIT file, read by another decoder", () => {
  it("holds the same run when it is rich, with a power meter's fields and beat intervals", async () => {
    const spec = { start, durationS: 400, power: true };
    const [lean, rich] = [await parse(generateFit(spec)), await parse(generateRichFit(spec))];
    expect(rich.records.map((r) => [r.timestamp, r.distance, r.heart_rate, r.Power])).toEqual(
      lean.records.map((r) => [r.timestamp, r.distance, r.heart_rate, r.power]),
    );
    expect(Math.max(...rich.records.map((r, i) => metres(r, lean.records[i])))).toBeLessThan(10);
    expect(rich.sessions[0].total_distance).toBe(lean.sessions[0].total_distance);
    expect(rich.hrv).toHaveLength(400);
  });

  it("has session totals that agree with its records", async () => {
    const fit = await parse(
      generateFit({ start, sport: "ride", intensity: 0.8, athlete: { ftpW: 300 }, utcOffsetS: 7200 }),
    );
    const [session] = fit.sessions;
    expect(fit.records).toHaveLength(3600);
    expect(session).toMatchObject({ sport: "cycling", start_time: new Date(start), total_timer_time: 3600 });
    expect(session.avg_power).toBe(Math.round(mean(fit.records.map((r) => r.power))));
    expect(session.avg_heart_rate).toBe(Math.round(mean(fit.records.map((r) => r.heart_rate))));
    expect(session.max_power).toBe(Math.max(...fit.records.map((r) => r.power)));
    expect(Math.abs(session.avg_power / 240 - 1)).toBeLessThan(0.05);
    expect(fit.laps.reduce((sum, lap) => sum + lap.total_distance, 0)).toBeCloseTo(session.total_distance, 0);
    expect(+new Date(fit.activity.local_timestamp) - +new Date(fit.activity.timestamp)).toBe(7_200_000);
  });

  it("follows a hilly loop as long as the distance it states", async () => {
    const { records, sessions } = await parse(generateFit({ start, seed: 4 }));
    const path = records.slice(1).reduce((sum, record, i) => sum + metres(record, records[i]), 0);
    expect(path / sessions[0].total_distance).toBeCloseTo(1, 2);
    expect(metres(records[0], records.at(-1))).toBeLessThan(600);
    expect(sessions[0].total_ascent).toBeGreaterThan(30);
  });

  it("stops the timer for pauses", async () => {
    const fit = await parse(generateFit({ start, durationS: 600, pauses: [{ atS: 200, forS: 90 }] }));
    expect(fit.sessions[0]).toMatchObject({ total_timer_time: 600, total_elapsed_time: 690 });
    expect(fit.events.map((e) => [e.event_type, (e.timestamp - new Date(start)) / 1000])).toEqual([
      ["start", 0],
      ["stop_all", 200],
      ["start", 290],
      ["stop_all", 690],
    ]);
  });

  it("has a lap for each interval, and a heart rate that lags the effort", async () => {
    const intervals = { count: 2, workS: 180, restS: 120, intensity: 1.15 };
    const { laps, records } = await parse(
      generateFit({ start, sport: "ride", indoor: true, durationS: 1200, intervals }),
    );
    expect(laps.map((lap) => lap.total_timer_time)).toEqual([300, 180, 120, 180, 120, 300]);
    expect(records[301].power - records[299].power).toBeGreaterThan(60);
    expect(records[301].heart_rate - records[299].heart_rate).toBeLessThan(6);
    expect(records[470].heart_rate - records[299].heart_rate).toBeGreaterThan(25);
    expect(records[0].position_lat).toBeUndefined();
  });

  it("gives a triathlon five sessions, and strength no distance", async () => {
    const { sessions } = await parse(generateFit({ start, sport: "triathlon", durationS: 1000 }));
    expect(sessions.map((s) => s.sport)).toEqual(["swimming", "transition", "cycling", "transition", "running"]);
    const [gym] = (await parse(generateFit({ start, sport: "strength", durationS: 600 }))).sessions;
    expect(gym.sub_sport).toBe("strength_training");
    expect(gym.total_distance).toBeUndefined();
  });

  it("has sound checksums, even when many laps outgrow the first buffer", () => {
    for (const file of [generateFit({ start, durationS: 900, lapS: 1 }), stubFit(Date.parse(start))]) {
      expect([bitwiseCrc(file.subarray(0, 14)), bitwiseCrc(file)]).toEqual([0, 0]);
    }
  });

  it("is summarised from its records when it was cut before its session", () => {
    const cut = generateFit({ start, durationS: 600 }).subarray(0, 5000);
    expect(readSummary(cut)).toMatchObject({ start: Date.parse(start), elapsedS: expect.closeTo(190, -1) });
  });

  it("depends on its seed alone", () => {
    const [a, b, c] = [1, 1, 2].map((seed) => crc32(generateFit({ start, seed, durationS: 300 })));
    expect(a).toBe(b);
    expect(a).not.toBe(c);
  });

  it("refuses an impossible recipe", () => {
    expect(() => generateFit({ start, durationS: 0 })).toThrow("from 1 second to 48 hours");
    expect(() => generateFit({ start: "Sunday" })).toThrow("is not a time");
  });
});

describeWithCorpus("the summary of a given file", () => {
  it.each(["polar-ignite-run.fit", "suunto-9-baro-trail-run.fit", "garmin-edge810-ride-power.fit"])(
    "matches %s",
    async (name) => {
      const [session] = (await parse(corpusFile(name))).sessions;
      const summary = readSummary(corpusFile(name));
      expect(summary.start).toBe(+new Date(session.start_time));
      expect(summary.activeS).toBeCloseTo(session.total_timer_time);
      expect(summary.distanceM).toBeCloseTo(session.total_distance);
      expect(summary.sport).toBe({ running: "run", cycling: "ride" }[session.sport]);
    },
  );
});
