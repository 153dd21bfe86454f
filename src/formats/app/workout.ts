import { z } from "zod";
import { prose } from "../../vocabulary/prose.ts";
import { isIndoorKind, KINDS, SPORTS } from "../../vocabulary/sport.ts";
import { LONGEST, type Summary, UNKNOWN_TOTALS } from "../../vocabulary/workout.ts";
import { LIMITS } from "../limits.ts";
import { offsetIn } from "../utc-offset.ts";

const LONGEST_S = 42 * 86_400;
const MOST_LAPS = 2000;

function upTo(most: number): z.ZodOptional<z.ZodNullable<z.ZodNumber>> {
  return z.number().min(0).max(most).nullish();
}

const fromStart = z.number().min(0).max(LONGEST_S).describe("Seconds from `startTime`, pauses included.");
const timeS = z.array(z.number()).max(LIMITS.samples).describe("Seconds from `startTime`, pauses included.");
const column = z.array(z.number().nullable()).max(LIMITS.samples);

const totals = {
  elapsedS: upTo(LONGEST_S),
  activeS: upTo(LONGEST_S).describe("With pauses left out."),
  distanceM: upTo(10_000_000),
  ascentM: upTo(200_000),
  descentM: upTo(200_000),
  avgHr: upTo(250),
  maxHr: upTo(250),
  avgPowerW: upTo(2500),
  avgCadence: upTo(250).describe("Turns of the pedals, strokes, or strides of two steps each, in a minute."),
  calories: upTo(100_000).describe("Kilocalories."),
};

const Samples = z.strictObject({
  timeS,
  heartRate: column.nullish(),
  powerW: column.nullish(),
  speedMps: column.nullish(),
  distanceM: column.nullish().describe("Cumulative."),
  altitudeM: column.nullish(),
  cadence: column.nullish(),
  latitude: column.nullish(),
  longitude: column.nullish(),
  temperatureC: column.nullish(),
});

/** The form in which an app sends a workout, and in which it is archived. A field is never taken away or narrowed. */
export const AppWorkout = z.strictObject({
  sport: z.enum(SPORTS),
  kind: z.enum(KINDS).nullish().describe("One of the sport's."),
  indoor: z.boolean().nullish().describe("By default it follows from `kind`."),
  startTime: z.iso.datetime({ offset: true }),
  utcOffsetS: z
    .int()
    .min(-43_200)
    .max(50_400)
    .nullish()
    .describe("Sets the local day. By default the offset in `startTime` or, if that is 0, the athlete's time zone."),
  name: prose(LONGEST.name, 0).nullish(),
  description: prose(LONGEST.description, 0).nullish(),
  device: prose(LONGEST.name, 0).nullish().describe("The device or the app that recorded it."),
  ...totals,
  movingS: upTo(LONGEST_S),
  weightedPowerW: upTo(2500),
  rpe: upTo(10).describe("Perceived effort, from 0 to 10."),
  feel: z.int().min(1).max(5).nullish().describe("From 1, very weak, to 5, very strong."),
  load: upTo(10_000).describe("Your own figure, where an hour at threshold is 100. It yields to one from samples."),
  samples: Samples.nullish().describe("Columns as long as `timeS`. A null is a missing sample."),
  route: Samples.pick({ timeS: true, altitudeM: true })
    .extend({ latitude: column, longitude: column })
    .nullish()
    .describe("For positions that were taken at other times than the samples."),
  laps: z
    .array(z.strictObject({ startS: fromStart.nullish(), ...totals }))
    .max(MOST_LAPS)
    .nullish(),
  pauses: z
    .array(z.strictObject({ startS: fromStart, endS: fromStart }))
    .max(MOST_LAPS)
    .nullish(),
});
export type AppWorkout = z.infer<typeof AppWorkout>;

/** Without any of these there is nothing to decode, and the workout is a summary. */
export function hasDetail({ samples, route, laps, pauses }: AppWorkout): boolean {
  return [samples?.timeS, route?.timeS, laps, pauses].some((list) => list?.length);
}

/** Two bodies that say the same give the same bytes, since the schema orders their fields. */
export function bytesOf(workout: AppWorkout): Uint8Array {
  return Buffer.from(JSON.stringify(Object.fromEntries(Object.entries(workout).filter(([, value]) => value !== null))));
}

/** A total of 0 counts as unknown, which is what many systems mean by it. */
export function summaryOf(workout: AppWorkout): Summary {
  const figures = [...Object.keys(totals), "movingS", "weightedPowerW"] as (keyof AppWorkout)[];
  const kind = workout.kind ?? null;
  return {
    ...UNKNOWN_TOTALS,
    ...Object.fromEntries(figures.map((figure) => [figure, workout[figure] || null])),
    sport: workout.sport,
    kind,
    indoor: workout.indoor ?? isIndoorKind(kind),
    startTime: Date.parse(workout.startTime),
    utcOffsetS: workout.utcOffsetS ?? offsetIn(workout.startTime),
    name: workout.name?.replace(/\s+/g, " ") || null,
    device: workout.device?.replace(/\s+/g, " ") || null,
    description: workout.description || null,
    rpe: workout.rpe ?? null,
    feel: workout.feel ?? null,
  };
}
