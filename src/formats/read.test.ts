import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { UnreadableFile } from "./errors.ts";
import { LIMITS } from "./limits.ts";
import { readWorkout } from "./read.ts";
import { fitFile, message, records, session, timer } from "./testing/fit-file.ts";
import { expectWellFormed } from "./testing/well-formed.ts";
import { each, gpx, lap, tcx, trkpt } from "./testing/xml-file.ts";
import { zipFile } from "./testing/zip-file.ts";

const fields = (atS) => [
  [0, "s32", 6e8 + atS * 400],
  [1, "s32", 1e8],
  [2, "u16", 3000 + atS],
  [3, "u8", 150],
  [5, "u32", atS * 300],
];
const FIT = fitFile([
  ...[timer(0, "start"), records(0, 9, fields), timer(9, "stop"), session(0, 10, 9)],
  ...[timer(20, "start"), records(20, 29, fields), session(20, 10, 10).with(3, 19), session(20, 10, 10)],
]);
const GPX = Buffer.from(gpx(`<trk><trkseg>${each(0, 9, trkpt)}</trkseg><trkseg>${each(20, 29, trkpt)}</trkseg></trk>`));
const TCX = Buffer.from(tcx(`<Activity Sport="Running">${lap(0, 5)}${lap(9, 15)}</Activity>`));
const SETTINGS = fitFile([message(0, [[0, "enum", 2]])]);

/** A FIT file of `count` records of one byte each, a second apart. */
function denseFit(count) {
  const start = fitFile([records(0, 0), message(20, [], { compressedTime: 1 })])
    .subarray(0, -2)
    .fill(0, 4, 8);
  return Buffer.concat([start, Buffer.alloc(count).map((_, index) => 0xa0 | ((index + 2) % 32))]);
}

describe("packing", () => {
  it("makes no difference", async () => {
    const zip = await zipFile({
      "run.gpx": gzipSync(FIT),
      "__MACOSX/._run.gpx": FIT,
      "a.jpg": "photo",
      "b.fit": SETTINGS,
    });
    const expected = await readWorkout(FIT);
    for (const packed of [gzipSync(FIT), zip, await zipFile({ zip })])
      expect(await readWorkout(packed)).toEqual(expected);
  });

  it("mentions a broken file beside the workout", async () => {
    const { warnings } = await readWorkout(await zipFile({ FIT, cut: FIT.subarray(0, 20) }));
    expect(warnings.at(-1)).toMatch(/Another file .* cut short/);
  });

  it("gives what a cut gzip holds", async () => {
    expect((await readWorkout(gzipSync(GPX, { level: 0 }).subarray(0, 900))).damaged).toBe(true);
  });

  it.each([
    ["nothing", async () => Buffer.alloc(0), "unknown-format", /empty/],
    ["a web page", async () => Buffer.from("<!DOCTYPE html><html></html>"), "unknown-format", /not FIT/],
    ["a zip of photos", () => zipFile({ "a.jpg": "photo" }), "not-a-workout", /holds no FIT/],
    ["a zip of settings", () => zipFile({ "a.fit": SETTINGS }), "not-a-workout", /device settings/],
    ["a zip of two workouts", () => zipFile({ FIT, GPX }), "unknown-format", /several workouts/],
    ["half a zip", async () => (await zipFile({ FIT })).subarray(0, 99), "corrupt", /cut short/],
    ["too many bytes", async () => new Uint8Array(LIMITS.fileBytes + 1), "too-large", /100 MiB/],
    ["too many samples", async () => denseFit(LIMITS.samples), "too-large", /500,000 samples/],
  ])("names the cause for %s", async (_, make, reason, cause) => {
    await expect(readWorkout(await make())).rejects.toMatchObject({ reason, message: expect.stringMatching(cause) });
  });
});

describe("the event loop", () => {
  /** Time is made to pass by a millisecond a look, so the count does not depend on the machine's speed. */
  async function turnsWhileReading(bytes, msPerLook) {
    let now = 0;
    const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += msPerLook));
    let turns = 0;
    const spin = () => {
      turns++;
      handle = setImmediate(spin);
    };
    let handle = setImmediate(spin);
    await readWorkout(bytes);
    clearImmediate(handle);
    clock.mockRestore();
    return turns;
  }

  it.each([
    ["100 hours of FIT", () => denseFit(360_000)],
    ["a long GPX", () => Buffer.from(gpx(`<trk><trkseg>${each(0, 30_000, trkpt)}</trkseg></trk>`))],
  ])("runs while %s is read", async (_, make) => {
    expect(await turnsWhileReading(make(), 1)).toBeGreaterThan(15);
  });

  it("is not waited for by work that takes no time", async () => {
    expect(await turnsWhileReading(denseFit(3600), 0)).toBe(0);
  });
});

describe.each([
  ["FIT", async () => FIT],
  ["GPX", async () => GPX],
  ["TCX", async () => TCX],
  ["gzip", async () => gzipSync(FIT)],
  ["zip", () => zipFile({ "a.fit": FIT })],
])("a damaged %s file", (format, make) => {
  async function outcomeOf(bytes) {
    const outcome = await readWorkout(bytes).catch((error) => error);
    if (outcome instanceof Error) expect(outcome).toBeInstanceOf(UnreadableFile);
    else expectWellFormed(outcome);
    return outcome;
  }

  it("gives a sound workout or a named error wherever it is cut, and never loses samples silently", async () => {
    const file = await make();
    const whole = await readWorkout(file);
    const property = fc.asyncProperty(fc.nat(file.length - 1), async (length) => {
      const outcome = await outcomeOf(file.subarray(0, length));
      if (outcome.damaged === false) expect(outcome).toEqual(whole);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it("gives a sound workout or a named error whichever bits flip", async () => {
    const file = await make();
    const flips = fc.uniqueArray(fc.nat(file.length * 8 - 1), { minLength: 1, maxLength: 6 });
    const property = fc.asyncProperty(fc.noBias(flips), async (bits) => {
      const flipped = Buffer.from(file);
      for (const bit of bits) flipped[bit >> 3] ^= 1 << (bit & 7);
      const outcome = await outcomeOf(flipped);
      if (format === "FIT") expect(outcome.damaged).not.toBe(false);
    });
    await fc.assert(property, { seed: 2, numRuns: format === "FIT" ? 1500 : 400 });
  });
});
