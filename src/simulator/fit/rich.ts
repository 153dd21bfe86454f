import { type Random, seededRandom } from "../random.ts";
import { MESSAGE, SEMICIRCLES_PER_DEGREE } from "./profile.ts";
import type { Sample } from "./track.ts";
import type { Field, FitWriter } from "./writer.ts";

// The kinds, counts and sizes of the messages follow a Forerunner 955 with a Stryd. The values are made up.

/** Each of the power meter's fields: its number, name, FIT base type, and the watch's own field that it stands for. */
const POWER_METER: [number, string, number, number?][] = [
  [0, "Power", 0x84, 7],
  [8, "Form Power", 0x84],
  [9, "Leg Spring Stiffness", 0x88],
  [2, "Cadence", 0x02, 4],
  [3, "Ground Time", 0x84, 41],
  [4, "Vertical Oscillation", 0x88, 39],
  [11, "Air Power", 0x02],
  [15, "Humidity", 0x02],
  [16, "Temperature", 0x01, 13],
  [10, "Lap Power", 0x84],
  [17, "Weight", 0x02],
  [18, "Height", 0x02],
  [99, "CP", 0x84],
  [100, "Baseline Humidity", 0x88],
  [101, "Baseline Temperature", 0x88],
];

/** Messages that no public profile explains: the number of each, its fields, and the seconds between two. */
const UNDOCUMENTED = [
  { number: 325, fields: 6, everyS: 18 },
  { number: 326, fields: 2, everyS: 57 },
  { number: 147, fields: 69, everyS: 310 },
  { number: 104, fields: 4, everyS: 390 },
  { number: 312, fields: 85, everyS: 1560 },
];
const UNDOCUMENTED_EACH_SECOND = 233;
/** How many fields each summary has, and which are for power: the watch does not total another app's. */
const SUMMARIES = {
  [MESSAGE.lap]: { count: 96, power: [19, 20] },
  [MESSAGE.session]: { count: 132, power: [20, 21] },
};
const SENSORS = 17;
/** About a metre. */
const FIX_ERROR_DEGREES = 0.00001;

/** Writes through `fit`, and adds running dynamics, a power meter's fields, beat intervals and the watch's own notes. */
export function richWriter(fit: FitWriter, seed: number): FitWriter {
  const random = seededRandom(seed, "rich");
  const error = { north: 0, east: 0 };
  let seconds = 0;
  let latest = 0;

  return {
    finish: fit.finish,
    message(global, fields, developerFields) {
      const summary = SUMMARIES[global];
      if (!summary) return fit.message(global, fields, developerFields);
      const known = fields.filter(([number]) => !summary.power.includes(number));
      fit.message(global, [...known, ...unset(summary.count - known.length, 72)], developerFields);
      fit.message(MESSAGE.timeInZone, [
        [253, "u32", latest],
        [0, "u16", global],
        [2, "u32", Array.from({ length: 7 }, () => random.below(300_000))],
        [6, "u8", [94, 113, 132, 150, 169, 188]],
        [11, "u8", 188],
        [12, "u8", 52],
        [13, "u8", 168],
      ]);
    },
    record(timestamp, sample) {
      if (seconds === 0) writeOpening(fit, timestamp);
      latest = timestamp;
      error.north += (random.next() - 0.5) * FIX_ERROR_DEGREES - error.north * 0.05;
      error.east += (random.next() - 0.5) * FIX_ERROR_DEGREES - error.east * 0.05;
      writeSecond(fit, timestamp, { ...sample, lat: sample.lat + error.north, lon: sample.lon + error.east }, random);
      for (const { number, fields, everyS } of UNDOCUMENTED) {
        if (seconds % everyS !== 0) continue;
        const values = Array.from({ length: fields }, (_, field): Field => [field, "u8", random.below(32)]);
        fit.message(number, [[253, "u32", timestamp], ...values]);
      }
      seconds++;
    },
  };
}

function unset(count: number, firstNumber: number): Field[] {
  return Array.from({ length: count }, (_, index) => [firstNumber + index, "u16"]);
}

function writeOpening(fit: FitWriter, timestamp: number): void {
  fit.message(MESSAGE.deviceSettings, unset(139, 0));
  fit.message(MESSAGE.userProfile, unset(40, 0));
  for (let index = 1; index <= SENSORS; index++) {
    fit.message(MESSAGE.deviceInfo, [
      [253, "u32", timestamp],
      [0, "u8", index],
      [2, "u16"],
      [27, "text", "Made-up sensor"],
    ]);
  }
  fit.message(MESSAGE.developer, [[3, "u8", 0]]);
  for (const [number, name, baseType, nativeField] of POWER_METER) {
    fit.message(MESSAGE.fieldDescription, [
      [0, "u8", 0],
      [1, "u8", number],
      [2, "u8", baseType],
      [3, "text", name],
      [15, "u8", nativeField],
    ]);
  }
}

function writeSecond(fit: FitWriter, timestamp: number, sample: Sample, random: Random): void {
  const { speedMps, heartRate, cadence, powerW } = sample;
  const about = (value: number, spread: number): number => value + (random.next() - 0.5) * spread;
  const altitude = about(sample.altitudeM + 500, 0.4) * 5;
  const stamina = Math.max(0, 100 - sample.atS / 90);
  const beatMs = (): number => about(60_000 / heartRate, 12);

  fit.message(UNDOCUMENTED_EACH_SECOND, [[2, "byte", [4, random.below(64), 0, 40]]]);
  fit.message(
    MESSAGE.record,
    [
      [253, "u32", timestamp],
      [0, "s32", sample.lat * SEMICIRCLES_PER_DEGREE],
      [1, "s32", sample.lon * SEMICIRCLES_PER_DEGREE],
      [5, "u32", sample.distanceM * 100],
      [73, "u32", speedMps * 1000],
      [78, "u32", altitude],
      [140, "u32", speedMps * 1000],
      [39, "u16", about(900, 20)],
      [40, "u16"],
      [41, "u16", 10 * Math.round(about(270, 10))],
      [83, "u16", about(830, 20)],
      [84, "u16"],
      [85, "u16", 10 * Math.round((speedMps * 30_000) / cadence)],
      [87, "u16", 0],
      [108, "u16", heartRate * 23],
      [3, "u8", heartRate],
      [4, "u8", cadence],
      [13, "u8", 22],
      [42, "enum", 1],
      [53, "u8", 64 * random.below(2)],
      [90, "u8", 2],
      [107, "enum", 1],
      [134, "u8"],
      [135, "u8", 1],
      [136, "u8", heartRate],
      [137, "u8", stamina],
      [138, "u8", stamina],
      [143, "u8", 40],
      [144, "u8", heartRate],
    ],
    [
      [0, "u16", powerW],
      [8, "u16", powerW * 0.3],
      [9, "f32", Math.round(about(80, 6)) / 8],
      [2, "u8", cadence],
      [3, "u16", about(270, 10)],
      [4, "f32", Math.round(about(60, 4)) / 8],
      [11, "u8", about(4, 4)],
      [15, "u8", 68],
      [16, "u8", 22],
    ],
  );
  fit.message(MESSAGE.beatIntervals, [[0, "u16", [beatMs(), beatMs(), undefined, undefined, undefined]]]);
  fit.message(MESSAGE.gpsMetadata, [
    [3, "u32", about(altitude, 6)],
    [4, "u32", about(speedMps, 0.2) * 1000],
  ]);
}
