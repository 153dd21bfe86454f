import { z } from "zod";
import type { Channel, Instant, Span, Summary } from "../../vocabulary/workout.ts";
import { collect } from "../byte-streams.ts";
import { UnreadableFile } from "../errors.ts";
import { LIMITS, limitCount } from "../limits.ts";
import { malformedJson } from "./json.ts";
import { POLAR_SPORTS } from "./polar-sports.ts";
import type { Listed, Reader } from "./reader.ts";
import {
  figure,
  instantInZone,
  LONGEST_S,
  optional,
  possibleOffset,
  scaled,
  storable,
  summaryOf,
  text,
} from "./summary.ts";
import type { Reading, SampledLeg } from "./write-tcx.ts";

export interface PolarSession {
  brand: "polar";
  json: Uint8Array;
  timeZone: string;
}

/** A file for each workout, which also holds the athlete's birthday and weight, and so is not kept as it is. */
export const polar: Reader<PolarSession> = {
  names: /^training-session.*\.json$/i,
  async *read(member, { read, timeZone }) {
    yield {
      startTime: Date.parse(/training-session.(\d{4}-\d\d-\d\d)/.exec(member.name)?.[1] ?? ""),
      uses: [],
      load: async () => ({ brand: "polar", json: await collect(read(member)), timeZone }),
    };
  },
};

/** Each series by its name in today's exports and in older ones, with what turns its values into ours. */
const SERIES: [name: string, oldName: string, channel: Channel, scale: number][] = [
  ["HEART_RATE", "heartRate", "heartRate", 1],
  ["SPEED", "speed", "speedMps", 1 / 3.6],
  ["DISTANCE", "distance", "distanceM", 1],
  ["ALTITUDE", "altitude", "altitudeM", 1],
  ["CADENCE", "cadence", "cadence", 1],
];
const CRANKS = [
  ["LEFT_CRANK_CURRENT_POWER", "leftPedalCrankBasedPower"],
  ["RIGHT_CRANK_CURRENT_POWER", "rightPedalCrankBasedPower"],
] as const;

const list = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> => z.array(item).catch([]);
const Reference = optional(z.object({ id: text }));
const Place = { latitude: figure, longitude: figure, altitude: figure };
const Route = optional(z.object({ startTime: text, wayPoints: list(z.object({ ...Place, elapsedMillis: figure })) }));
const Laps = list(z.object({ durationMillis: figure, distanceMeters: figure }));
const Load = optional(z.object({ perceivedLoad: figure }));

/** In each row, today's fields come before those of older exports. */
const Totals = z.object({
  ...{ startTime: text, stopTime: text, name: text, note: text },
  ...{ timezoneOffsetMinutes: figure, timezoneOffset: figure, timeZoneOffset: figure },
  ...{ durationMillis: figure, duration: text, distanceMeters: figure, distance: figure },
  ...{ ascentMeters: figure, ascent: figure, descentMeters: figure, descent: figure },
  ...{ calories: figure, kiloCalories: figure, trainingLoadReport: Load, loadInformation: Load },
  ...{ hrAvg: figure, averageHeartRate: figure, hrMax: figure, maximumHeartRate: figure },
  sport: z.union([z.string(), Reference]).optional(),
});

const Exercise = Totals.extend({
  samples: z.record(z.string(), z.unknown()).catch({}),
  routes: optional(z.object({ route: Route })),
  laps: optional(z.object({ laps: Laps, autoLaps: Laps })),
  pauseTimes: list(z.object({ startTime: text, endTime: text })),
  statistics: optional(z.object({ statistics: list(z.object({ type: text, avg: figure })) })),
  power: optional(z.object({ avg: figure })),
});

const Session = Totals.extend({
  ...{ identifier: Reference, modified: text, product: optional(z.object({ modelName: text })) },
  exercises: list(Exercise),
});

const Series = list(z.object({ type: text, intervalMillis: figure, values: list(figure) }));
const OldSeries = list(z.object({ dateTime: text, value: figure, currentPower: figure, ...Place }));

type Totals = z.infer<typeof Totals>;
type Exercise = z.infer<typeof Exercise>;
type Timed = [time: Instant, value: number];
/** Turns one of the session's local times into an instant. */
type ReadTime = (local: string | undefined) => Instant;

export function readPolarSession({ json, timeZone }: PolarSession): Omit<Listed, "path"> & { legs: SampledLeg[] } {
  const session = Session.safeParse(parse(json)).data;
  const first = session?.exercises[0];
  const startTime = session?.startTime ?? first?.startTime;
  const wallTime = asUtc(startTime);
  if (!session || Number.isNaN(wallTime)) {
    throw new UnreadableFile("unknown-format", "It is named as a Polar session, but gives no start that can be read.");
  }
  limitCount(session.exercises.length, LIMITS.legs, "exercises");
  const utcOffsetS = possibleOffset(scaled(offsetOf(session) ?? (first && offsetOf(first)), 60));
  const shiftMs = utcOffsetS === null ? wallTime - instantInZone(wallTime, timeZone) : utcOffsetS * 1000;
  const at: ReadTime = (local) => (HAS_ZONE.test(local ?? "") ? Date.parse(local ?? "") : asUtc(local) - shiftMs);

  // What a session leaves out, its only exercise may say, and the other way round.
  const only = session.exercises.length === 1 ? first : undefined;
  const whole = summaryOfTotals({ ...only, ...given(session), startTime }, at);
  const summary = { ...whole, utcOffsetS, device: storable(session.product?.modelName ?? "", 100) || null };
  const legs = session.exercises
    .map((exercise) => legOf(exercise, only ? whole : summaryOfTotals(exercise, at), at))
    .filter((leg) => !Number.isNaN(leg.summary.startTime));
  // Older exports have no id, and a newer one must find the same workout.
  return { id: `polar-${wallTime - (wallTime % 1000)}`, summary, asOf: asUtc(session.modified) || 0, legs };
}

/** Polar writes a gap as NaN, with or without quotes. */
function parse(json: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(json).replace(/(?<=[[,:]\s{0,40})NaN(?=\s*[,\]}])/g, "null"));
  } catch {
    throw malformedJson();
  }
}

const HAS_ZONE = /(Z|[+-]\d\d:?\d\d)$/;

function asUtc(local: string | undefined): number {
  return Date.parse(`${local?.replace(HAS_ZONE, "")}Z`);
}

function offsetOf(totals: Totals): number | undefined {
  return totals.timezoneOffsetMinutes ?? totals.timezoneOffset ?? totals.timeZoneOffset;
}

function given(totals: Totals): Totals {
  return Object.fromEntries(Object.entries(totals).filter(([, value]) => value !== undefined)) as Totals;
}

function summaryOfTotals(totals: Totals, at: ReadTime): Summary {
  const { sport, name } = totals;
  const [, hours = 0, minutes = 0, seconds = 0] =
    /^PT(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?$/.exec(totals.duration ?? "") ?? [];
  const activeS = scaled(totals.durationMillis, 0.001) || Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
  return summaryOf({
    ...{ name, description: totals.note, startTime: at(totals.startTime), activeS },
    // A session is named after its sport, unless the athlete has renamed it.
    sport: typeof sport === "string" ? sport : sport?.id && (POLAR_SPORTS[Number(sport.id)] ?? name),
    elapsedS: Math.max(activeS, (at(totals.stopTime) - at(totals.startTime)) / 1000 || 0),
    distanceM: totals.distanceMeters ?? totals.distance,
    ascentM: totals.ascentMeters ?? totals.ascent,
    descentM: totals.descentMeters ?? totals.descent,
    calories: totals.calories ?? totals.kiloCalories,
    avgHr: totals.hrAvg ?? totals.averageHeartRate,
    maxHr: totals.hrMax ?? totals.maximumHeartRate,
    // Polar's perceived load is the athlete's rating times the minutes.
    rpe: Math.round(scaled((totals.trainingLoadReport ?? totals.loadInformation)?.perceivedLoad, 60 / activeS)),
  });
}

function legOf(exercise: Exercise, summary: Summary, at: ReadTime): SampledLeg {
  limitCount(exercise.pauseTimes.length, 1000, "pauses");
  const pauses = exercise.pauseTimes
    .map(({ startTime, endTime }): Span => [at(startTime), at(endTime)])
    .filter(([start, end]) => end > start && end - start <= LONGEST_S * 1000)
    .sort((a, b) => a[0] - b[0]);
  const afterActive = (ms: number): Instant =>
    pauses.reduce((time, [start, end]) => (time > start ? time + end - start : time), summary.startTime + ms);
  const pausedMs = pauses.reduce((sum, [start, end]) => sum + end - start, 0);

  const series = Series.parse(exercise.samples.samples);
  function* valuesOf(name: string, oldName: string): Generator<Timed> {
    const { intervalMillis = 1000, values = [] } = series.find(({ type }) => type === name) ?? {};
    // Whether a series runs on through pauses shows in its length.
    const runsOn = values.length * intervalMillis > (summary.activeS ?? 0) * 1000 + pausedMs / 2;
    for (const [index, value] of values.entries()) {
      const ms = index * intervalMillis;
      yield [runsOn ? summary.startTime + ms : afterActive(ms), value ?? Number.NaN];
    }
    for (const { dateTime, value, currentPower } of OldSeries.parse(exercise.samples[oldName])) {
      yield [at(dateTime), value ?? currentPower ?? Number.NaN];
    }
  }

  function* readings(): Generator<Reading> {
    for (const [name, oldName, channel, scale] of SERIES) {
      for (const [time, value] of valuesOf(name, oldName)) yield [time, channel, value * scale];
    }
    const stated =
      exercise.statistics?.statistics.find(({ type }) => type === "STATISTICS_TYPE_POWER") ?? exercise.power;
    yield* wholePower(
      CRANKS.map(([name, oldName]) => [...valuesOf(name, oldName)]),
      stated?.avg,
    );
    const { startTime, wayPoints = [] } = exercise.routes?.route ?? {};
    const routeStart = at(startTime ?? exercise.startTime) || summary.startTime;
    for (const point of wayPoints) yield* placeAt(routeStart + (point.elapsedMillis ?? 0), point);
    for (const point of OldSeries.parse(exercise.samples.recordedRoute)) yield* placeAt(at(point.dateTime), point);
  }

  function* placeAt(time: Instant, place: { [Part in keyof typeof Place]?: number | undefined }): Generator<Reading> {
    yield [time, "latitude", place.latitude ?? Number.NaN];
    yield [time, "longitude", place.longitude ?? Number.NaN];
    if (!hasAltitude) yield [time, "altitudeM", place.altitude ?? Number.NaN];
  }
  // The series comes from the barometer, and the route's altitude from satellites.
  const hasAltitude =
    Array.isArray(exercise.samples.altitude) ||
    (Array.isArray(exercise.samples.samples) && exercise.samples.samples.some((one) => one?.type === "ALTITUDE"));

  const { laps = [], autoLaps = [] } = exercise.laps ?? {};
  return {
    summary,
    readings: readings(),
    pauses,
    laps: lapsOf(laps.length > 0 ? laps : autoLaps, summary, afterActive),
  };
}

/**
 * Polar keeps power as each crank's, and a runner's as the left's, so one side alone is half of the whole. Polar does
 * not document that, so a side is taken for the whole if that is nearer to the average that the exercise states.
 */
function* wholePower(cranks: Timed[][], statedW: number | undefined): Generator<Reading> {
  const bySecond = new Map<number, number[]>();
  for (const side of cranks.filter((values) => values.some(([, watts]) => watts > 0))) {
    for (const [time, watts] of side.filter((value) => value[1] >= 0)) {
      const second = Math.round(time / 1000);
      bySecond.set(second, [...(bySecond.get(second)?.slice(-1) ?? []), watts]);
    }
  }
  const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
  const sides = statedW && statedW < 1.5 * mean([...bySecond.values()].map(mean)) ? 1 : 2;
  for (const [second, watts] of bySecond) yield [second * 1000, "powerW", sides * mean(watts)];
}

/** Polar lists no lap for what follows the last press of the button. None are kept if they claim more than the whole. */
function lapsOf(
  stated: z.infer<typeof Laps>,
  whole: Summary,
  afterActive: (ms: number) => Instant,
): SampledLeg["laps"] {
  limitCount(stated.length, LIMITS.summaries, "laps");
  const laps: SampledLeg["laps"] = [];
  let [doneMs, doneM] = [0, 0];
  for (const { durationMillis = 0, distanceMeters = 0 } of stated) {
    if (!(durationMillis > 0 && distanceMeters >= 0)) return [];
    laps.push({ startTime: afterActive(doneMs), activeS: durationMillis / 1000, distanceM: distanceMeters });
    doneMs += durationMillis;
    doneM += distanceMeters;
  }
  const [leftS, leftM] = [(whole.activeS ?? 0) - doneMs / 1000, (whole.distanceM ?? 0) - doneM];
  if (laps.length === 0 || leftS < -1) return [];
  return leftS < 1
    ? laps
    : [...laps, { startTime: afterActive(doneMs), activeS: leftS, distanceM: Math.max(leftM, 0) }];
}
