import { describe, expect, it } from "vitest";
import { readWorkout } from "../read.ts";
import { fitFile, message, records, session, T0, timed, timer } from "../testing/fit-file.ts";
import { START } from "../testing/xml-file.ts";
import { crc16 } from "./crc.ts";

const read = (...messages) => readWorkout(fitFile(messages));
const firstLeg = async (...messages) => (await read(...messages)).legs[0];
const running = (atS) => [
  [3, "u8", 150],
  [5, "u32", atS * 300],
];
const sport = (number, subSport = 0) => [
  [5, "enum", number],
  [6, "enum", subSport],
];
const RUN = [records(0, 60, running), session(0, 60, 60, sport(1))];

describe("FIT encodings", () => {
  it.each([false, true])("scales every field (big-endian: %s)", async (bigEndian) => {
    const fields = [
      [0, "s32", -(2 ** 29)],
      [1, "s32", 2 ** 30],
      [2, "u16", 3000],
      [3, "u8", 140],
      [4, "u8", 88],
      [5, "u32", 250],
      [6, "u16", 3500],
      [7, "u16", 300],
      [13, "s8", -4],
    ];
    const { streams } = await firstLeg(records(0, 1, () => fields, { bigEndian }));
    expect(Object.fromEntries(Object.entries(streams).map(([name, values]) => [name, values[1]]))).toEqual({
      ...{ timeS: 1, latitude: -45, longitude: 90, altitudeM: 100, heartRate: 140 },
      ...{ cadence: 88, distanceM: 2.5, speedMps: 3.5, powerW: 300, temperatureC: -4 },
    });
  });

  it("reads a field that is written as a float", async () => {
    const float = (value) => [...new Uint8Array(Float32Array.of(value).buffer)];
    const { streams } = await firstLeg(records(0, 2, (atS) => [[7, 0x88, float([250.5, Number.NaN, 0][atS])]]));
    expect([...streams.powerW]).toEqual([250.5, Number.NaN, 0]);
  });

  it("prefers an enhanced field, and falls back where it is invalid", async () => {
    const { streams } = await firstLeg(
      records(0, 1, (atS) => [
        [73, "u32", atS ? 0xffffffff : 70_000],
        [6, "u16", 4000],
      ]),
    );
    expect([...streams.speedMps]).toEqual([70, 4]);
  });

  it("reads invalid values as missing, and a sensor that gave only zeros as absent", async () => {
    const leg = await firstLeg(
      records(0, 2, (atS) => [
        [3, "u8", [255, 0, 120][atS]],
        [7, "u16", 0],
      ]),
      session(0, 2, 2, [[20, "u16", 0]]),
    );
    expect([...leg.streams.heartRate]).toEqual([Number.NaN, Number.NaN, 120]);
    expect([leg.streams.powerW, leg.avgPowerW]).toEqual([undefined, null]);
  });

  it("follows compressed timestamps across their wrap", async () => {
    const later = [20, 45, 70].map((atS) => message(20, [[3, "u8", 150]], { compressedTime: T0 + atS }));
    expect([...(await firstLeg(records(0, 0), ...later)).streams.timeS]).toEqual([0, 20, 45, 70]);
  });

  it("accumulates compressed distance across its wrap", async () => {
    const packed = (atS) => {
      const bits = 400 | (((atS * 4 * 16) % 4096) << 12);
      return [[8, 0x0d, [bits & 255, (bits >> 8) & 255, bits >> 16]]];
    };
    const leg = await firstLeg(records(0, 150, packed));
    expect([leg.distanceM, leg.streams.speedMps[9]]).toEqual([600, 4]);
  });

  it("reads a field that is declared narrower than its type", async () => {
    expect(
      (
        await firstLeg(
          records(0, 9, () => [
            [3, 0x86, [131]],
            [4, "u8", 80],
          ]),
        )
      ).avgHr,
    ).toBe(131);
  });

  it.each([
    [[], 280],
    [[[7, "u16", 310]], 310],
  ])("takes power from an app only if the watch has none", async (native, watts) => {
    const describe = (field, name) =>
      message(206, [
        [0, "u8", 0],
        [1, "u8", field],
        [2, "u8", 0x84],
        [3, name],
      ]);
    const developer = [
      [8, "u16", 60],
      [0, "u16", 280],
    ];
    const leg = await firstLeg(
      describe(8, "Form Power"),
      describe(0, "Power"),
      records(0, 9, () => native, { developer }),
    );
    expect(leg.avgPowerW).toBe(watts);
  });

  it("merges heart beats from a chained file", async () => {
    const anchor = timed(132, 0, [
      [6, "u8", 100],
      [9, "u32", 3072],
    ]);
    // Beats at 4096 and 6144 ticks: one and three seconds after the anchor.
    const packed = message(132, [
      [6, 2, [110, 120]],
      [10, 0x0d, [0x00, 0x00, 0x80]],
    ]);
    const workout = await readWorkout(Buffer.concat([fitFile([records(0, 9)]), fitFile([anchor, packed])]));
    expect(workout.damaged).toBe(false);
    expect([...workout.legs[0].streams.heartRate]).toEqual([100, 110, 110, 120, 120, 120, 120, 120, 120, Number.NaN]);
  });

  it("reads a 12-byte header, padding at the end and a view into a larger buffer alike", async () => {
    const expected = await read(...RUN);
    expect(await readWorkout(fitFile(RUN, { headerBytes: 12 }))).toEqual(expected);
    expect(await readWorkout(Buffer.concat([Buffer.alloc(3), fitFile(RUN), Buffer.alloc(99)]).subarray(3))).toEqual(
      expected,
    );
  });
});

describe("FIT structure", () => {
  it.each(["before", "after"])("splits a multisport file whose summaries come %s the records", async (order) => {
    const sessions = [session(0, 60, 60, sport(2)), session(60, 20, 20, sport(3)), session(80, 40, 40, sport(1, 1))];
    const parts = [records(0, 120, running), sessions.flat()];
    const { legs } = await read(...(order === "before" ? parts.reverse() : parts));
    expect(
      legs.map((leg) => [leg.sport, leg.indoor, leg.startTime - START, leg.streams.timeS.length, leg.distanceM]),
    ).toEqual([
      ["ride", false, 0, 60, 177],
      ["transition", false, 60_000, 20, 60],
      ["run", true, 80_000, 41, 123],
    ]);
  });

  it("reads a recording that calls itself another type of file", async () => {
    expect(await firstLeg(message(0, [[0, "enum", 5]]), ...RUN)).toMatchObject({ sport: "run", distanceM: 180 });
  });

  it("counts a session that was written twice once", async () => {
    expect((await read(...RUN, RUN[1])).legs).toHaveLength(1);
  });

  it("leaves a pause out of the averages although the watch kept recording", async () => {
    const beats = records(0, 100, (atS) => [[3, "u8", atS >= 30 && atS < 70 ? 90 : 160]]);
    const leg = await firstLeg(timer(0, "start"), beats, timer(30, "stop"), timer(70, "start"), timer(100, "stop"));
    expect(leg).toMatchObject({ elapsedS: 100, activeS: 60, avgHr: 160 });
    expect(leg.spans).toEqual([
      [START, START + 30_000],
      [START + 70_000, START + 100_000],
    ]);
  });

  it("reads laps and pool lengths", async () => {
    const part = (global, startS, fields) => timed(global, startS + 30, [[2, "u32", T0 + startS], ...fields]);
    const leg = await firstLeg(
      part(101, 0, [
        [3, "u32", 30_000],
        [5, "u16", 14],
        [12, "enum", 1],
      ]),
      part(101, 30, [
        [3, "u32", 30_000],
        [12, "enum", 0],
      ]),
      part(19, 0, [
        [7, "u32", 60_000],
        [8, "u32", 30_000],
        [9, "u32", 2500],
      ]),
      session(0, 60, 60, [...sport(5, 17), [44, "u16", 2500]]),
    );
    expect(leg.laps).toMatchObject([{ startTime: START, elapsedS: 60, activeS: 30, distanceM: 25, avgHr: null }]);
    expect(leg.lengths).toEqual([
      { startTime: START, elapsedS: 30, distanceM: 25, strokes: 14 },
      { startTime: START + 30_000, elapsedS: 30, distanceM: null, strokes: null },
    ]);
    expect(leg.distanceM).toBe(25);
  });

  it.each([
    [2, 260],
    [1, null],
  ])("reads the device's settings, and an FTP only from a ride (sport %i)", async (number, ftpW) => {
    const { device, settings } = await read(
      message(0, [
        [0, "enum", 4],
        [1, "u16", 1],
        [2, "u16", 4024],
      ]),
      message(3, [[8, "u8", 48]]),
      message(7, [
        [1, "u8", 190],
        [2, "u8", 170],
        [3, "u16", 260],
      ]),
      session(0, 60, 60, sport(number)),
    );
    expect({ device, ...settings }).toEqual({
      device: "Garmin Forerunner 955",
      maxHr: 190,
      restHr: 48,
      thresholdHr: 170,
      ftpW,
    });
  });

  it.each([
    [6, "course"],
    [32, "monitoring"],
    [5, "planned workout"],
    [200, "type 200"],
  ])("says what a file of type %i is", async (type, named) => {
    const refusal = { reason: "not-a-workout", message: expect.stringContaining(named) };
    await expect(read(message(0, [[0, "enum", type]]), records(0, 9))).rejects.toMatchObject(refusal);
  });
});

describe("FIT clocks", () => {
  it.each([
    [19_800, 19_800],
    [-14_401, -14_400],
    [1234, null],
    [-T0, null],
    [15 * 3600, null],
  ])("takes an offset of %i as %s", async (raw, offset) => {
    expect((await read(...RUN, timed(34, 0, [[5, "u32", T0 + raw]]))).utcOffsetS).toBe(offset);
  });

  it.each([
    ["the local time", timed(34, 5060 - T0, [[5, "u32", T0 + 60]])],
    ["a correlation of the two clocks", timed(162, 0, [[1, "u32", 5000]])],
    ["the first real time", records(61, 70)],
  ])("dates device-relative times by %s", async (_, anchor) => {
    expect((await firstLeg(records(5000 - T0, 5060 - T0), anchor)).startTime).toBe(START);
  });

  it("sorts times that go backwards, merges repeats and drops a stray", async () => {
    const { streams } = await firstLeg(
      records(0, 1),
      records(9e6, 9e6),
      records(3, 4, running),
      records(2, 3, () => [[4, "u8", 80]]),
    );
    expect([...streams.timeS]).toEqual([0, 1, 2, 3, 4]);
    expect([streams.heartRate[3], streams.cadence[3]]).toEqual([150, 80]);
  });
});

describe("damaged FIT files", () => {
  it("flags a wrong checksum, but not one that was left at 0", async () => {
    const file = fitFile(RUN);
    file[file.length - 1] ^= 1;
    expect(await readWorkout(file)).toMatchObject({ damaged: true, legs: [{ sport: "run", distanceM: 180 }] });
    expect((await readWorkout(file.fill(0, file.length - 2))).damaged).toBe(false);
  });

  it("believes a checksum of 0 from a writer that gave the header one", async () => {
    const file = fitFile(RUN);
    file.writeUInt16LE(crc16(new DataView(file.buffer, file.byteOffset), 0, 12, 0), 12);
    expect((await readWorkout(file.fill(0, file.length - 2))).damaged).toBe(true);
  });

  it("recovers a recording that was never finished", async () => {
    const file = fitFile([message(12, [[0, "enum", 1]]), records(0, 60, running)])
      .fill(0, 4, 8)
      .subarray(0, -5);
    expect(await readWorkout(file)).toMatchObject({
      damaged: true,
      legs: [{ sport: "run", elapsedS: 59, avgHr: 150 }],
    });
  });

  it("keeps the leg that was under way when a multisport file was cut", async () => {
    const file = fitFile([
      records(0, 59),
      session(0, 60, 60, sport(2)),
      message(12, [[0, "enum", 1]]),
      records(60, 100),
    ]);
    const { legs } = await readWorkout(file.subarray(0, -2));
    expect(legs.map((leg) => [leg.sport, leg.elapsedS])).toEqual([
      ["ride", 60],
      ["run", 40],
    ]);
  });

  it("resumes after a stretch of garbage", async () => {
    const workout = await read(records(0, 20, running), Array(40).fill(0x0e), records(25, 60, running), RUN[1]);
    expect(workout).toMatchObject({ damaged: true, legs: [{ sport: "run", distanceM: 180 }] });
    expect(workout.legs[0].streams.timeS).toHaveLength(57);
  });

  it("calls a file that ends before any sample corrupt, and an empty one no workout", async () => {
    await expect(readWorkout(fitFile(RUN).subarray(0, 20))).rejects.toMatchObject({ reason: "corrupt" });
    await expect(read(message(0, [[0, "enum", 4]]))).rejects.toMatchObject({ reason: "not-a-workout" });
  });
});
