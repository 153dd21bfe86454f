import { z } from "zod";
import type { Json } from "../../vocabulary/notice.ts";
import type { Reading } from "../../vocabulary/recovery.ts";
import { dateAt } from "../local-times.ts";
import type { Zone } from "../nights.ts";
import { calendarDate, readingsOf, wholeness } from "../readings.ts";
import { amount, instantS, measure, offsetIn, orNull, readable, text } from "../wire.ts";

/** Unix seconds, left as they came so that a stored item can be read again. */
const seconds = z.number().refine((value) => instantS.safeParse(value).success);
const dated = z.object({ calendarDate, startTimeInSeconds: orNull(seconds), durationInSeconds: amount });

const sleepSchema = dated.extend({
  awakeDurationInSeconds: amount,
  unmeasurableSleepInSeconds: amount,
  unmeasurableSleepDurationInSeconds: amount,
  validation: text,
});
const hrvSchema = dated.extend({ lastNightAvg: measure });
const dailySchema = dated.extend({ restingHeartRateInBeatsPerMinute: measure });
const weighingSchema = z.object({
  measurementTimeInSeconds: seconds,
  measurementTimeOffsetInSeconds: offsetIn(1),
  weightInGrams: measure,
});

function spanOf(startS: number | null, lengthS: number): Reading["span"] {
  return startS === null ? undefined : { start: startS * 1000, end: (startS + lengthS) * 1000 };
}

/** The athlete's own correction, then a final version, then the longest tentative one. Naps are a list inside it. */
function sleep(item: z.infer<typeof sleepSchema>): Reading[] {
  const { durationInSeconds: asleepS, validation } = item;
  if (!asleepS || validation === "OFF_WRIST") return [];
  const unmeasuredS = item.unmeasurableSleepInSeconds ?? item.unmeasurableSleepDurationInSeconds ?? 0;
  const span = spanOf(item.startTimeInSeconds, asleepS + (item.awakeDurationInSeconds ?? 0) + unmeasuredS);
  const isManual = validation?.endsWith("MANUAL");
  const certainty = isManual ? [2] : validation?.endsWith("TENTATIVE") ? [0, asleepS] : [1];
  const rank = [wholeness(isManual ? Number.POSITIVE_INFINITY : asleepS * 1000, 3), ...certainty];
  return readingsOf(item.calendarDate, { sleepS: [asleepS, "asleep"] }, { rank, span });
}

function hrv(item: z.infer<typeof hrvSchema>): Reading[] {
  const lengthS = item.durationInSeconds ?? 0;
  const version = { rank: [wholeness(lengthS * 1000, 5)], span: spanOf(item.startTimeInSeconds, lengthS) };
  return readingsOf(item.calendarDate, { hrvRmssdMs: [item.lastNightAvg, "wholeNight"] }, version);
}

/** It is sent again as the day fills. */
function daily(item: z.infer<typeof dailySchema>): Reading[] {
  const rank = [item.durationInSeconds ?? 0];
  return readingsOf(item.calendarDate, { restingHr: [item.restingHeartRateInBeatsPerMinute, "daily"] }, { rank });
}

/** The day's last counts, as in Garmin Connect. */
function weighing(item: z.infer<typeof weighingSchema>, zone: Zone): Reading[] {
  const at = item.measurementTimeInSeconds * 1000;
  const date = dateAt(at, item.measurementTimeOffsetInSeconds ?? zone.offsetS(at));
  return readingsOf(date, { weightKg: [(item.weightInGrams ?? 0) / 1000, "unstated"] }, { rank: [at] });
}

export interface HealthType {
  /** It keeps only what `read` needs, and accepts its own output. */
  schema: z.ZodType<Json>;
  read(items: unknown[], zone: Zone): Reading[];
}

function healthType<Item extends Json>(
  schema: z.ZodType<Item>,
  read: (item: Item, zone: Zone) => Reading[],
): HealthType {
  return { schema, read: (items, zone) => readable(schema, items).flatMap((item) => read(item, zone)) };
}

/** By the key of a webhook's body, which is also the last step of the backfill's path. */
export const HEALTH_TYPES = new Map([
  ["sleeps", healthType(sleepSchema, sleep)],
  ["hrv", healthType(hrvSchema, hrv)],
  ["dailies", healthType(dailySchema, daily)],
  ["bodyComps", healthType(weighingSchema, weighing)],
]);
