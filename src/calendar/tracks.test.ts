import { describe, expect, it } from "vitest";
import { ROLLOVER_S } from "../formats/clock-steps.ts";
import { readWorkout } from "../formats/read.ts";
import { fitFile, message, records, session, T0, timed, timer } from "../formats/testing/fit-file.ts";
import { phoneTrack, wander } from "../formats/testing/phone-track.ts";
import { expectWellFormed } from "../formats/testing/well-formed.ts";
import { each, gpx, iso, lap, tcx, trackpoint, trkpt } from "../formats/testing/xml-file.ts";
import { composed, recordingOfFile, recordingWith, shownFor } from "./testing/composed.ts";
import { summaryParts } from "./testing/summaries.ts";

const DAY_S = 86_400;
const RIDE = { head: "<type>cycling</type>" };
const about = (right, share = 0.03) =>
  expect.toSatisfy((value) => Math.abs(value - right) <= share * right, `${right}`);
const between = (atS, fromS, toS) => atS > fromS && atS < toS;
/** The time spent moving by `atS`, with one stop. */
const moved = (atS, stopS, lengthS) => atS - Math.max(0, Math.min(lengthS, atS - stopS));
const activity = (sport, body) => Buffer.from(tcx(`<Activity Sport="${sport}">${body}</Activity>`));
const placed = (atS, distanceM) =>
  `<Trackpoint><Time>${iso(atS)}</Time><Position><LatitudeDegrees>${47 + (atS * 3) / 111_195}</LatitudeDegrees>
   <LongitudeDegrees>8</LongitudeDegrees></Position><DistanceMeters>${distanceM}</DistanceMeters></Trackpoint>`;

describe("half an hour of running at 3 m/s on the flat reads right", () => {
  const [north, east, height, jitter] = [wander(3, 0), wander(3, 0, 2), wander(11, 0.95, 3), wander(1.5, 0, 4)];
  const stuck = (atS, forS, catchUpS) => {
    if (between(atS, 600, 600 + forS + 1)) return 600;
    return between(atS, 600, 600 + forS + catchUpS) ? 600 + ((atS - 600 - forS) * (forS + catchUpS)) / catchUpS : atS;
  };

  it.each([
    ["a signal lost for ten minutes", (atS) => (between(atS, 600, 1200) ? null : {})],
    ["a point every five minutes", () => ({}), 300],
    ["single points far off", (atS) => ({ east: atS % 400 === 200 ? 350 : 0 }), 5],
    ["single points a little off", (atS) => ({ east: atS % 100 === 50 ? 40 : 0 })],
    ["a minute spent far off", (atS) => ({ east: between(atS, 600, 660) ? 500 : 0 })],
    ["ten minutes spent far off", (atS) => ({ east: between(atS, 600, 1200) ? 500 : 0 })],
    ["a first fix from another town", (atS) => ({ east: atS < 2 ? 30_000 : 0 })],
    ["fixes that scatter", (atS) => ({ north: 3 * atS + north(), east: east() })],
    ["fixes that scatter a little", (atS) => ({ north: 3 * atS + north() / 3, east: east() / 3 })],
    ["fixes that scatter, three seconds apart", (atS) => ({ north: 3 * atS + north(), east: east() }), 3],
    ["a fix that sticks, then leaps", (atS) => ({ north: 3 * stuck(atS, 90, 1) })],
    ["a fix that sticks, then hurries", (atS) => ({ north: 3 * stuck(atS, 40, 40) }), 2],
    ["a fix that lags, then hurries", (atS) => ({ north: 3 * (between(atS, 600, 660) ? 600 + (atS - 600) / 3 : atS) })],
    ["times that jitter", (atS) => ({ stampS: atS && Math.round(atS + jitter()) }), 4],
    ["an altitude that wanders", () => ({ altitudeM: 400 + height() })],
    ["an altitude that drops to 0", (atS) => ({ altitudeM: atS % 200 < 20 ? 0 : 400 })],
    ["an altitude that drops to 0 near the sea", (atS) => ({ altitudeM: atS % 200 < 20 ? 0 : 18 })],
    [
      "an altitude with spikes and a reset",
      (atS) => ({ altitudeM: (atS % 300 === 7 ? 900 : 400) + (atS > 900 ? 80 : 0) }),
    ],
  ])("with %s", async (_, flaw, everyS = 1) => {
    const fixAt = (atS) => {
      const flawed = flaw(atS);
      return flawed && { north: 3 * atS, altitudeM: 400, ...flawed };
    };
    const file = phoneTrack(1800, fixAt, { everyS });
    const shown = await shownFor(file);
    const right = { distanceM: about(5400), activeS: about(1800), load: about(35.3), best400mS: about(133, 0.08) };
    expect(shown).toMatchObject({ ...right, loadMethod: "pace" });
    expect(shown.ascentM).toBeLessThan(40);

    const workout = await readWorkout(file);
    expectWellFormed(workout);
    expect(workout.legs[0].streams.distanceM.findLast(Number.isFinite)).toBeCloseTo(shown.distanceM, 1);
    expect(Math.max(...workout.legs[0].streams.speedMps.filter(Number.isFinite))).toBeLessThan(8);
  });

  it.each([
    ["sticks at 0", () => 0, 5400],
    ["stops half way", (atS) => 3 * Math.min(atS, 900), 5400],
    ["stops half way, as does its total", (atS) => 3 * Math.min(atS, 900), 2700],
    ["holds back, then leaps", (atS) => 3 * stuck(atS, 60, 10), 5400],
    ["counts a jump", (atS) => 3 * atS + 7 * Math.max(0, Math.min(20, atS - 600)), 5540],
  ])("with an odometer that %s", async (_, metres, statedM) => {
    const track = each(0, 1800, (atS) => placed(atS, metres(atS)), 5);
    const shown = await shownFor(
      activity("Running", lap(0, 1800, `<DistanceMeters>${statedM}</DistanceMeters>`, track)),
    );
    const distanceM = statedM < 5400 ? about(5400) : statedM;
    expect(shown).toMatchObject({ distanceM, load: about(35.3), best400mS: about(133) });
  });
});

describe("cleaning leaves alone", () => {
  it("a fast repetition from a standing start", async () => {
    const north = (atS) => 3 * moved(atS, 600, 140) + 6 * Math.max(0, Math.min(80, atS - 660));
    const shown = await shownFor(phoneTrack(1500, (atS) => ({ north: north(atS) })));
    expect(shown).toMatchObject({ best400mS: about(66.7), distanceM: about(4560, 0.005) });
  });

  it("laps that each begin and end at one spot, with a rest between", async () => {
    const turned = (atS) => (2 * Math.PI * Math.min(atS % 180, 75)) / 75;
    const fixAt = (atS) => ({ north: 64 * Math.sin(turned(atS)), east: 64 * Math.cos(turned(atS)) });
    expect((await shownFor(phoneTrack(1800, fixAt))).distanceM).toEqual(about(4021, 0.01));
  });

  it("the length of a sound track with one small glitch, which still sets no record", async () => {
    const shown = await shownFor(phoneTrack(7200, (atS) => ({ north: 3 * atS + (atS > 900 ? 36 : 0) })));
    expect(shown).toMatchObject({ distanceM: expect.closeTo(21_636, 0), best400mS: about(133.3, 0.01) });
  });

  it("laps of a track, and rolling hills", async () => {
    const fixAt = (atS) => ({
      north: 40 * Math.sin(atS / 10),
      east: 40 * Math.cos(atS / 10),
      altitudeM: 400 - 15 * Math.cos((atS * Math.PI) / 150),
    });
    const right = {
      distanceM: about(7200, 0.01),
      activeS: 1800,
      ascentM: about(180, 0.05),
      descentM: about(180, 0.05),
    };
    expect(await shownFor(phoneTrack(1800, fixAt))).toMatchObject(right);
  });

  it("a real hill under a noisy altitude", async () => {
    const height = wander(8, 0.9);
    const fixAt = (atS) => ({ north: 3 * atS, altitudeM: 700 - Math.abs(atS - 1800) / 6 + height() });
    expect((await shownFor(phoneTrack(3600, fixAt))).ascentM).toEqual(about(300, 0.12));
  });

  it("a ride that was saved as a run, and a treadmill under a wandering fix", async () => {
    expect((await shownFor(phoneTrack(600, (atS) => ({ north: 14 * atS })))).distanceM).toEqual(about(8400));
    const [north, east] = [wander(3, 0.9), wander(3, 0.9, 2)];
    expect((await shownFor(phoneTrack(1800, () => ({ north: north(), east: east() })))).activeS).toBe(1800);
  });
});

describe("standing", () => {
  it.each([
    ["stays still", 0, 0, 1],
    ["drifts", 8, 0.97, 1],
    ["scatters", 6, 0, 1],
    ["scatters, ten seconds apart", 8, 0, 10],
    ["drifts far", 20, 0.99, 2],
    ["drifts far, half a minute apart", 14, 0.4, 30],
  ])("for an hour at a café adds no time, distance or load where the fix %s", async (_, spreadM, memory, everyS) => {
    const [north, east] = [wander(spreadM, memory), wander(spreadM, memory, 2)];
    const fixAt = (atS) =>
      between(atS, 1800, 5400) ? { north: 12_600 + north(), east: east() } : { north: 7 * moved(atS, 1800, 3600) };
    const right = {
      elapsedS: 7200,
      activeS: about(3600),
      movingS: about(3600),
      distanceM: about(25_200),
      load: about(50),
    };
    expect(await shownFor(phoneTrack(7200, fixAt, { ...RIDE, everyS }))).toMatchObject(right);
  });

  it("is told from a lost signal by the ground covered", async () => {
    const fixAt = (atS) => (between(atS, 600, 1800) ? null : { north: 7 * moved(atS, 600, 1200) });
    expect(await shownFor(phoneTrack(2400, fixAt, RIDE))).toMatchObject({ activeS: 1200, distanceM: about(8400) });
  });

  it("stays in a device's own timer, but not in the moving time or a load by duration", async () => {
    const rolling = records(0, 1200, (atS) => [[5, "u32", 700 * moved(atS, 300, 600)]]);
    const shown = await shownFor(fitFile([rolling, session(0, 1200, 1200, [[5, "enum", 2]])]));
    expect(shown).toMatchObject({ activeS: 1200, movingS: 600, load: 8.33 });
  });

  it("is cut from the start of a workout that opens hours early", async () => {
    const track = trackpoint(-21_600, 0) + each(0, 1200, trackpoint, 60);
    const shown = await shownFor(activity("Walking", lap(-21_600, 1200, "", track)));
    expect(shown).toMatchObject({ startTime: iso(0), activeS: 1200, elapsedS: 1200 });
    const apart = `${lap(-21_600, 0, "", trackpoint(-21_600, 0))}</Activity><Activity Sport="Walking">${lap(0, 1200)}`;
    expect(await shownFor(activity("Walking", apart))).toMatchObject({ startTime: iso(0), activeS: 1200 });
  });
});

describe("a sport that the file does not name", () => {
  const unnamed = (fixAt, head = "") => phoneTrack(1200, fixAt, { head, everyS: 5 });
  const RUN = unnamed((atS) => ({ north: 3.3 * atS }));

  it.each([
    ["run", (atS) => ({ north: 3.3 * atS })],
    ["ride", (atS) => ({ north: 7 * atS })],
    ["ride", (atS) => ({ north: 4 * atS, extensions: "<cad>60</cad>" })],
    ["walk", (atS) => ({ north: 1.4 * atS })],
    ["hike", (atS) => ({ north: 0.9 * atS, altitudeM: 900 + atS / 8 })],
    ["other", (atS) => ({ north: 5 * atS })],
    ["other", (atS) => ({ north: 25 * atS })],
    ["other", (atS) => ({ north: 3.3 * atS, extensions: "<cad>24</cad>" })],
  ])("is inferred as %s", async (sport, fixAt) => {
    expect(await shownFor(unnamed(fixAt))).toMatchObject({ sport, sportInferred: sport !== "other" });
  });

  it("is not inferred for a sport that has a name but no family", async () => {
    expect((await shownFor(unnamed((atS) => ({ north: 3.3 * atS }), "<type>sailing</type>"))).sport).toBe("other");
  });

  it("yields to a source, another recording or a person that names one", async () => {
    const file = await recordingOfFile("file", RUN);
    const said = summaryParts({ sport: "ski", startTime: Date.parse(iso(0)), activeS: 1200 });
    for (const group of [
      [recordingWith("both", { ...file.parts, ...said })],
      [file, recordingWith("other", said)],
      [{ ...file, edits: { sport: { value: "ski", at: 1 } } }],
    ]) {
      expect(composed(...group)).toMatchObject({ sport: "ski", sportInferred: false });
    }
  });
});

describe("the date", () => {
  const steady = (atS) => [[5, "u32", 300 * atS]];
  const early = (byS, toS) => records(-byS, toS - byS, (atS) => steady(atS + byS));
  const garmin = message(0, [[1, "u16", 1]]);

  it.each([
    [
      "a FIT clock 20 days slow",
      fitFile([early(20 * DAY_S, 99), records(100, 600, steady), session(-20 * DAY_S, 600, 600)]),
    ],
    [
      "a FIT clock 3 days fast",
      fitFile([early(-3 * DAY_S, 99), records(100, 600, steady), session(3 * DAY_S, 600, 600)]),
    ],
    [
      "a GPX clock a year slow",
      phoneTrack(600, (atS) => ({ north: 3 * atS, stampS: atS < 100 ? atS - 365 * DAY_S : atS })),
    ],
    ["a rollover midway", phoneTrack(600, (atS) => ({ north: 3 * atS, stampS: atS > 100 ? atS - ROLLOVER_S : atS }))],
    ["a FIT device that rolled over", fitFile([garmin, early(ROLLOVER_S, 600), session(-ROLLOVER_S, 600, 600)])],
    [
      "a rollover that the time of saving shows",
      Buffer.from(
        gpx(
          `<metadata><time>${iso(900)}</time></metadata><trk>${each(0, 600, trkpt).replaceAll("2026-05-01", "2006-09-15")}</trk>`,
        ),
      ),
    ],
  ])("is right after %s", async (_, file) => {
    expect(await shownFor(file)).toMatchObject({ startTime: iso(0), elapsedS: 600, activeS: 600 });
  });

  it("stays across a real pause of days, and for a track that is just old", async () => {
    const resumed = records(3 * DAY_S, 3 * DAY_S + 300, (atS) => steady(atS - 3 * DAY_S + 301));
    const paused = fitFile([records(0, 300, steady), timer(300, "stop"), timer(3 * DAY_S, "start"), resumed]);
    expect((await shownFor(paused)).startTime).toBe(iso(0));
    const old = phoneTrack(60, (atS) => ({ north: 3 * atS, stampS: atS - ROLLOVER_S }));
    expect((await shownFor(old)).localDate).toBe("2006-09-15");
  });

  it("is that of the place, whatever the athlete's zone or the watch says", async () => {
    const inHawaii = phoneTrack(60, (atS) => ({ north: 3 * atS }), { from: [21.3, -157.85] });
    expect(await shownFor(inHawaii)).toMatchObject({ localDate: "2026-04-30", utcOffsetS: -36_000 });
    const onWinterTime = phoneTrack(60, (atS) => ({ north: 3 * atS }))
      .toString()
      .replaceAll("Z<", "+01:00<");
    expect((await shownFor(Buffer.from(onWinterTime))).utcOffsetS).toBe(7200);
  });
});

describe("what a file holds", () => {
  it("is read from a FIT session, and a person's edit wins", async () => {
    const fields = [
      [5, "enum", 1],
      [6, "enum", 3],
      [11, "u16", 420],
      [18, "u8", 84],
      [23, "u16", 77],
      [192, "u8", 75],
      [193, "u8", 60],
    ];
    const file = await recordingOfFile("file", fitFile([records(0, 600), session(0, 600, 600, fields)]));
    expect(composed(file)).toMatchObject({
      kind: "trail",
      calories: 420,
      avgCadence: 84,
      descentM: 77,
      rpe: 6,
      feel: 4,
    });
    const edits = { rpe: { value: 0, at: 1 }, feel: { value: 1, at: 1 }, kind: { value: "treadmill", at: 1 } };
    expect(composed({ ...file, edits })).toMatchObject({
      rpe: 0,
      feel: 1,
      legs: [{ kind: "treadmill", indoor: true }],
    });
  });

  it("is read from XML, with an outline that gives away no place", async () => {
    const corner = (atS) => ({
      north: 3 * Math.min(atS, 300),
      east: 3 * Math.max(0, atS - 300),
      extensions: "<bpm>140</bpm>",
    });
    const head = "<name>Corrida</name><desc>Com a Rita</desc>";
    const shown = await shownFor(phoneTrack(600, corner, { head }));
    expect(shown).toMatchObject({ sport: "run", description: "Com a Rita", avgHr: 140 });
    expect(shown.outline).toMatch(/^0,100 0,9\d .* 9\d,0 100,0$/);
    expect((await shownFor(phoneTrack(600, corner, { from: [-33, 151] }))).outline).toBe(shown.outline);

    const treadmill = activity("Running", `${lap(0, 600, "<Calories>99</Calories>")}<Notes>Easy</Notes>`);
    expect(await shownFor(treadmill)).toMatchObject({
      indoor: true,
      loadMethod: "heartRate",
      calories: 99,
      description: "Easy",
    });
  });

  it("includes a swim's distance in an app's own field, and its pace without rests", async () => {
    const described = message(206, [
      [0, "u8", 0],
      [1, "u8", 0],
      [2, "u8", 0x84],
      [3, "Distance"],
      [8, "m"],
    ]);
    const times = [
      [2, "u32", T0],
      [7, "u32", 600_000],
      [5, "enum", 5],
    ];
    const byApp = timed(18, 600, times, { developer: [[0, "u16", 400]] });
    expect((await shownFor(fitFile([described, byApp]))).distanceM).toBe(400);

    const length = (n) =>
      timed(101, 60 * n + 25, [
        [2, "u32", T0 + 60 * n],
        [3, "u32", 25_000],
      ]);
    const pool = session(0, 240, 240, [
      [5, "enum", 5],
      [44, "u16", 2500],
    ]);
    expect(await shownFor(fitFile([...[0, 1, 2, 3].map(length), pool]))).toMatchObject({
      kind: "pool",
      distanceM: 100,
      activeS: 240,
      movingS: 100,
    });
  });

  it("is not believed where a weighted power is above every sample", async () => {
    const file = fitFile([records(0, 600, () => [[7, "u16", 200]]), session(0, 600, 600, [[34, "u16", 900]])]);
    expect((await shownFor(file)).weightedPowerW).toBe(200);
  });
});

it("counts the cleaner of two recordings, even if it is the shorter", async () => {
  const jumpy = await recordingOfFile(
    "a",
    phoneTrack(1800, (atS) => ({ north: 3 * atS, east: atS % 200 === 99 ? 300 : 0 })),
  );
  const clean = await recordingOfFile(
    "b",
    phoneTrack(1790, (atS) => ({ north: 3 * atS })),
  );
  expect(composed(jumpy, clean).legs).toMatchObject([{ recordingId: "b" }]);
});
