import type { GuideSteps } from "./guide.ts";
import {
  FIT_EPOCH_MS,
  FIT_SPORTS,
  MESSAGE,
  SEMICIRCLES_PER_DEGREE,
  STEP_INTENSITIES,
  STEP_TARGETS,
} from "./profile.ts";
import { SPORTS } from "./terms.ts";
import { type LegSummary, measured, type Sample, type Summary, summaryOf } from "./track.ts";

/** Whole-number fields by their number. Invalid ones are left out. */
type Fields = Record<number, number | undefined>;

interface Layout {
  global: number;
  littleEndian: boolean;
  fields: { number: number; offset: number; size: number; signed: boolean }[];
  size: number;
}

/** What a provider would say about a given FIT, TCX or GPX file. Undefined if it holds no times. */
export function readSummary(file: Uint8Array): Summary | undefined {
  const legs: LegSummary[] = [];
  let utcOffsetS = 0;
  for (const [global, f] of messages(file, [MESSAGE.session, MESSAGE.activity])) {
    if (global === MESSAGE.session) legs.push(legOf(f));
    else if (f[5] && f[253] && Math.abs(f[5] - f[253]) < 86_400) utcOffsetS = Math.round((f[5] - f[253]) / 900) * 900;
  }
  return summaryOf(legs.length > 0 ? legs : spanOfPoints(file), utcOffsetS);
}

/** For a file with no session: an unfinished FIT file, or XML. */
function spanOfPoints(file: Uint8Array): LegSummary[] {
  const text = new TextDecoder().decode(file);
  const times = [
    ...Array.from(messages(file, [MESSAGE.record]), ([, f]) => FIT_EPOCH_MS + (f[253] ?? Number.NaN) * 1000),
    ...Array.from(text.matchAll(/<(?:trkpt|Trackpoint)[\s\S]{0,400}?<time>([^<]+)/gi), (match) =>
      Date.parse(match[1] ?? ""),
    ),
  ].filter(Number.isFinite);
  const [start, end] = [times[0], times.at(-1)];
  if (start === undefined || end === undefined) return [];
  const sport = /(Sport="|<type>)run/i.test(text) ? "run" : /(Sport="|<type>)(bik|cycl)/i.test(text) ? "ride" : "other";
  return [{ sport, indoor: false, start, elapsedS: (end - start) / 1000, activeS: (end - start) / 1000 }];
}

/** The records of a given FIT file, for a provider that serves streams instead of files. */
export function readSamples(file: Uint8Array, start: number): Sample[] {
  const none = Number.NaN;
  return Array.from(messages(file, [MESSAGE.record]), ([, f]) => ({
    atS: (f[253] ?? none) - (start - FIT_EPOCH_MS) / 1000,
    lat: (f[0] ?? none) / SEMICIRCLES_PER_DEGREE,
    lon: (f[1] ?? none) / SEMICIRCLES_PER_DEGREE,
    altitudeM: (f[78] ?? f[2] ?? none) / 5 - 500,
    distanceM: (f[5] ?? none) / 100,
    speedMps: (f[73] ?? f[6] ?? none) / 1000,
    heartRate: f[3] ?? none,
    cadence: f[4] ?? none,
    powerW: f[7] ?? none,
  })).filter((sample) => sample.atS >= 0);
}

function legOf(f: Fields): LegSummary {
  const sport = SPORTS.find((name) => FIT_SPORTS[name].sport === f[5]) ?? "other";
  const { indoors, outdoors } = FIT_SPORTS[sport];
  return {
    sport,
    indoor: f[6] === indoors && indoors !== outdoors,
    start: FIT_EPOCH_MS + (f[2] ?? 0) * 1000,
    elapsedS: (f[7] ?? f[8] ?? 0) / 1000,
    activeS: (f[8] ?? f[7] ?? 0) / 1000,
    distanceM: measured((f[9] ?? Number.NaN) / 100, 100),
    calories: f[11],
    avgHr: f[16],
    maxHr: f[17],
    avgCadence: f[18],
    avgPowerW: f[20],
    maxPowerW: f[21],
    ascentM: f[22],
    descentM: f[23],
  };
}

/** The steps of a workout file. */
export function readSteps(file: Uint8Array): GuideSteps {
  let read: { index: number; step: GuideSteps[number] }[] = [];
  for (const [, f] of messages(file, [MESSAGE.workoutStep])) {
    const [index, value] = [f[254] ?? 0, f[2] ?? 0];
    if (f[1] === 6) {
      const steps = read.filter((one) => one.index >= value).map(({ step }) => step);
      read = [...read.filter((one) => one.index < value), { index: value, step: { count: f[4] ?? 1, steps } }];
      continue;
    }
    const end = f[1] === 0 ? { seconds: value / 1000 } : f[1] === 1 ? { meters: value / 100 } : {};
    const measure = (["speed", "heartRate", "cadence", "power"] as const).find(
      (one) => STEP_TARGETS[one].code === f[3],
    );
    const { scale = 1, offset = 0 } = measure ? STEP_TARGETS[measure] : {};
    const target = measure && { measure, low: ((f[5] ?? 0) - offset) / scale, high: ((f[6] ?? 0) - offset) / scale };
    read.push({ index, step: { intensity: STEP_INTENSITIES[f[7] ?? 0] ?? "active", ...end, target } });
  }
  return read.map(({ step }) => step);
}

/** Stops quietly at damage: a broken file is still served as it is, for Lapwing to judge. */
function* messages(file: Uint8Array, wanted: number[]): Generator<[number, Fields]> {
  const bytes = Buffer.from(file.buffer, file.byteOffset, file.length);
  if (bytes.toString("latin1", 8, 12) !== ".FIT") return;
  let at = bytes.readUInt8(0);
  const end = Math.min(bytes.length, at + (bytes.readUInt32LE(4) || bytes.length));
  const layouts: (Layout | undefined)[] = [];
  while (at < end) {
    const header = bytes.readUInt8(at++);
    if ((header & 0xc0) === 0x40) {
      [layouts[header & 0x0f], at] = readLayout(bytes, at, (header & 0x20) !== 0);
      continue;
    }
    const layout = layouts[header & 0x80 ? (header >> 5) & 3 : header & 0x0f];
    if (!layout || at + layout.size > end) return;
    if (wanted.includes(layout.global)) yield [layout.global, readFields(bytes, at, layout)];
    at += layout.size;
  }
}

function readLayout(bytes: Buffer, from: number, hasDeveloperFields: boolean): [Layout, number] {
  let at = from + 1;
  const next = (): number => bytes[at++] ?? 0;
  const littleEndian = next() === 0;
  const [a, b] = [next(), next()];
  const layout: Layout = { global: littleEndian ? a + b * 256 : a * 256 + b, littleEndian, fields: [], size: 0 };
  for (const developer of hasDeveloperFields ? [false, true] : [false]) {
    for (let left = next(); left > 0; left--) {
      const [number, size, type] = [next(), next(), next()];
      if (!developer && size >= 1 && size <= 4) {
        layout.fields.push({ number, offset: layout.size, size, signed: type === 0x85 });
      }
      layout.size += size;
    }
  }
  return [layout, at];
}

function readFields(bytes: Buffer, at: number, layout: Layout): Fields {
  const fields: Fields = {};
  for (const { number, offset, size, signed } of layout.fields) {
    const value = layout.littleEndian ? bytes.readUIntLE(at + offset, size) : bytes.readUIntBE(at + offset, size);
    if (value !== (signed ? 0x7fffffff : 256 ** size - 1)) fields[number] = signed ? value | 0 : value;
  }
  return fields;
}
