import { modelWorkout } from "./model.ts";
import { FIT_EPOCH_MS, FIT_SPORTS, MESSAGE } from "./profile.ts";
import { richWriter } from "./rich.ts";
import { type WorkoutSpec, wholeSecondMs } from "./spec.ts";
import { averageSpeedMps, lapsOf, type Totals, type Track, totalsOf } from "./track.ts";
import { pluginFields, writeGuide } from "./write-guide.ts";
import { type Field, type FitWriter, fitWriter } from "./writer.ts";

const MAKERS: Record<string, number> = { garmin: 1, suunto: 23, wahoo: 32, polar: 123, coros: 294 };
const DEVELOPMENT_MAKER = 255;
const EVENT = { timer: 0, session: 8, lap: 9, activity: 26 };
const EVENT_TYPE = { start: 0, stop: 1, stopAll: 4 };

/** A made-up workout as a FIT activity file, one record a second. The same spec always gives the same bytes. */
export function generateFit(spec: WorkoutSpec, onlyLeg?: number): Uint8Array {
  const tracks = modelWorkout(spec).filter((_, leg) => leg === (onlyLeg ?? leg));
  return writeWorkout(spec, tracks, fitWriter);
}

/** The same for a run, with all that a recent watch and a running power meter write besides. */
export function generateRichFit(run: Omit<WorkoutSpec, "sport" | "legs" | "guide" | "power">): Uint8Array {
  const spec = { ...run, power: true };
  return writeWorkout(spec, modelWorkout(spec), (records) => richWriter(fitWriter(records), spec.seed ?? 0));
}

function writeWorkout(spec: WorkoutSpec, tracks: Track[], writerFor: typeof fitWriter): Uint8Array {
  const start = wholeSecondMs(spec.start);
  const activeS = tracks.reduce((sum, track) => sum + track.samples.length, 0);
  const fit = writerFor(activeS);
  writeIdentity(fit, start, spec.device, spec.seed);
  if (spec.guide) writeGuide(fit, spec.guide);

  let firstLap = 0;
  let end = 0;
  for (const [index, track] of tracks.entries()) {
    const totals = totalsOf(track.samples, start);
    end = fitTime(totals.start) + totals.elapsedS;
    writeTimer(fit, fitTime(totals.start), EVENT_TYPE.start);
    writeLaps(fit, track, start, firstLap);
    writeTimer(fit, end, EVENT_TYPE.stopAll);
    const codes = FIT_SPORTS[track.sport];
    fit.message(
      MESSAGE.session,
      [
        ...totalsFields(totals, index, EVENT.session, 1),
        [5, "enum", codes.sport],
        [6, "enum", track.indoor ? codes.indoors : codes.outdoors],
        [25, "u16", firstLap],
        [26, "u16", track.lapStarts.length],
      ],
      pluginFields(spec.guide),
    );
    firstLap += track.lapStarts.length;
  }
  fit.message(MESSAGE.activity, [
    [253, "u32", end],
    [0, "u32", activeS * 1000],
    [5, "u32", end + (spec.utcOffsetS ?? 0)],
    [1, "u16", tracks.length],
    [2, "enum", tracks.length > 1 ? 1 : 0],
    [3, "enum", EVENT.activity],
    [4, "enum", EVENT_TYPE.stop],
  ]);
  return fit.finish();
}

/** A sound FIT file with no session, as a provider serves while the real one is not ready. */
export function stubFit(now: number): Uint8Array {
  const fit = fitWriter(0);
  writeIdentity(fit, now);
  return fit.finish();
}

function fitTime(ms: number): number {
  return Math.floor((ms - FIT_EPOCH_MS) / 1000);
}

function writeIdentity(fit: FitWriter, start: number, device = "Lapwing Simulator", seed = 0): void {
  const maker = MAKERS[device.toLowerCase().split(" ")[0] ?? ""] ?? DEVELOPMENT_MAKER;
  fit.message(MESSAGE.fileId, [
    [0, "enum", 4],
    [1, "u16", maker],
    [3, "u32z", 1 + (Math.abs(seed) % 2 ** 31)],
    [4, "u32", fitTime(start)],
    [8, "text", device],
  ]);
  fit.message(MESSAGE.deviceInfo, [
    [253, "u32", fitTime(start)],
    [0, "u8", 0],
    [2, "u16", maker],
    [27, "text", device],
  ]);
}

function writeTimer(fit: FitWriter, timestamp: number, type: number): void {
  fit.message(MESSAGE.event, [
    [253, "u32", timestamp],
    [0, "enum", EVENT.timer],
    [1, "enum", type],
  ]);
}

function writeLaps(fit: FitWriter, track: Track, start: number, firstLap: number): void {
  const zero = fitTime(start);
  let expectedS = track.samples[0]?.atS ?? 0;
  for (const [index, lap] of lapsOf(track).entries()) {
    for (const sample of lap) {
      if (sample.atS > expectedS) {
        writeTimer(fit, zero + expectedS, EVENT_TYPE.stopAll);
        writeTimer(fit, zero + sample.atS, EVENT_TYPE.start);
      }
      fit.record(zero + sample.atS, sample);
      expectedS = sample.atS + 1;
    }
    fit.message(MESSAGE.lap, [
      ...totalsFields(totalsOf(lap, start), firstLap + index, EVENT.lap, 0),
      [25, "enum", FIT_SPORTS[track.sport].sport],
      ...(track.lapSteps ? [[71, "u16", track.lapSteps[index]] satisfies Field] : []),
    ]);
  }
}

/** Sessions and laps share these fields, but from average speed on a session numbers them one higher. */
function totalsFields(totals: Totals, index: number, event: number, shift: 0 | 1): Field[] {
  const times = (value: number | undefined, scale: number): number | undefined => value && value * scale;
  return [
    [253, "u32", fitTime(totals.start) + totals.elapsedS],
    [254, "u16", index],
    [0, "enum", event],
    [1, "enum", EVENT_TYPE.stop],
    [2, "u32", fitTime(totals.start)],
    [7, "u32", totals.elapsedS * 1000],
    [8, "u32", totals.activeS * 1000],
    [9, "u32", times(totals.distanceM, 100)],
    [11, "u16", totals.calories],
    [13 + shift, "u16", times(averageSpeedMps(totals), 1000)],
    [14 + shift, "u16", times(totals.maxSpeedMps, 1000)],
    [15 + shift, "u8", totals.avgHr],
    [16 + shift, "u8", totals.maxHr],
    [17 + shift, "u8", totals.avgCadence],
    [19 + shift, "u16", totals.avgPowerW],
    [20 + shift, "u16", totals.maxPowerW],
    [21 + shift, "u16", totals.ascentM],
    [22 + shift, "u16", totals.descentM],
  ];
}
