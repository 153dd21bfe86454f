import { Temporal } from "temporal-polyfill";
import { z } from "zod";
import { sportNamed } from "../../vocabulary/sport-words.ts";
import { cut } from "../../vocabulary/text.ts";
import { type Instant, LONGEST, type Summary, UNKNOWN_TOTALS } from "../../vocabulary/workout.ts";

const DAY_S = 86_400;
/** Of a workout, with its pauses. */
export const LONGEST_S = 366 * DAY_S;

/** Above these a figure is a fault in the export, and no reason to lose its workout. */
const MOST = {
  elapsedS: LONGEST_S,
  activeS: 42 * DAY_S,
  movingS: 42 * DAY_S,
  distanceM: 10_000_000,
  ascentM: 200_000,
  descentM: 200_000,
  avgHr: 250,
  maxHr: 250,
  avgPowerW: 2500,
  weightedPowerW: 2500,
  avgCadence: 250,
  calories: 100_000,
  rpe: 10,
  feel: 5,
} satisfies Partial<Record<keyof Summary, number>>;

type Stated = { [Figure in keyof typeof MOST | "utcOffsetS"]?: number | undefined } & {
  [Text in "name" | "description" | "device"]?: string | undefined;
} & { startTime: Instant; sport: string | undefined };

/** What an export states, without what cannot be so. Exports write 0 for what they do not know. */
export function summaryOf({ startTime, utcOffsetS = Number.NaN, ...stated }: Stated): Summary {
  const figures = Object.entries(MOST).map(([figure, most]) => {
    const value = stated[figure as keyof typeof MOST] ?? 0;
    return [figure, value > 0 && value <= most ? Math.round(value * 1000) / 1000 : null];
  });
  return {
    ...UNKNOWN_TOTALS,
    ...Object.fromEntries(figures),
    ...sportNamed(stated.sport),
    startTime: isPossibleTime(startTime) ? Math.round(startTime) : Number.NaN,
    utcOffsetS: possibleOffset(utcOffsetS),
    name: textOf(stated.name?.replace(/\s+/g, " "), LONGEST.name),
    device: textOf(stated.device, LONGEST.name),
    description: textOf(stated.description?.replace(/\r\n?/g, "\n"), LONGEST.description),
  };
}

/** Its date has four digits to the year in every zone. */
export function isPossibleTime(time: Instant): boolean {
  return time > 0 && time < Date.UTC(9999, 0);
}

export function possibleOffset(offsetS: number): number | null {
  return Math.abs(Math.round(offsetS)) < DAY_S ? Math.round(offsetS) : null;
}

function textOf(text: string | undefined, most: number): string | null {
  return storable(text?.normalize() ?? "", most) || null;
}

/** Without control characters and halves of characters, some of which PostgreSQL refuses. */
export function storable(text: string, most: number): string {
  return cut(text.trim(), most).replace(/(?![\t\n])[\p{Cc}\p{Cs}]/gu, "");
}

const METRES: Record<string, number> = {
  ...{ cm: 0.01, m: 1, meter: 1, km: 1000, kilometer: 1000 },
  ...{ ft: 0.3048, yd: 0.9144, yard: 0.9144, mi: 1609.344, mile: 1609.344 },
};

/** NaN for a unit that is not known. */
export function metres(amount: number | undefined, unit: string | undefined): number {
  return (amount ?? Number.NaN) * (METRES[unit?.toLowerCase() ?? ""] ?? Number.NaN);
}

/** When clocks in a zone showed this time, which is given as if it were UTC. */
export function instantInZone(wallTime: number, timeZone: string): Instant {
  if (!Number.isFinite(wallTime)) return Number.NaN;
  const wall = Temporal.Instant.fromEpochMilliseconds(wallTime).toZonedDateTimeISO("UTC").toPlainDateTime();
  return wall.toZonedDateTime(timeZone).epochMilliseconds;
}

/** A field of an export's JSON. One of another type counts as missing, since no brand publishes its schema. */
export function optional<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return schema.optional().catch(undefined);
}

export const figure = optional(z.union([z.number(), z.string().transform(Number)]));
export const text = optional(z.union([z.string(), z.number().transform(String)]));

export function scaled(amount: number | undefined, by: number): number {
  return (amount ?? Number.NaN) * by;
}
