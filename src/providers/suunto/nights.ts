import { z } from "zod";
import type { Reading } from "../../vocabulary/recovery.ts";
import { dateAt, dateIn, dateTime } from "../local-times.ts";
import type { Nights, Zone } from "../nights.ts";
import { LATE_NIGHTS_MS, readingsOf } from "../readings.ts";
import { DAY_MS } from "../time.ts";
import { amount, flag, measure, orNull, readable, readReply } from "../wire.ts";
import type { SuuntoApi } from "./api.ts";

/** Left as text, since its offset gives the date. */
const time = orNull(z.string().refine((value) => dateTime.safeParse(value).success));

/** It keeps only what is read, and accepts its own output. */
const sampleSchema = z.object({
  timestamp: time,
  entryData: z.object({
    DateTime: time,
    BedtimeStart: time,
    BedtimeEnd: time,
    Duration: orNull(
      z
        .number()
        .nonnegative()
        .max(7 * 86_400),
    ),
    DeepSleepDuration: amount,
    LightSleepDuration: amount,
    REMSleepDuration: amount,
    SleepOnsetLatencyDuration: amount,
    WakeAfterSleepOnsetDuration: amount,
    WakeBeforeOffBedDuration: amount,
    HRMin: measure,
    AvgHRV: measure,
    AvgHRVSampleCount: amount,
    SleepQualityScore: amount,
    IsNap: flag,
  }),
});
export const samplesSchema = z.array(orNull(sampleSchema));

/** Under Suunto's 28. */
const DAYS_A_CALL = 27;
/** On a smaller quota than this, daily catch-ups would take what workouts need. */
const ROOMY_CALLS_PER_WEEK = 2000;

function sumOf(...parts: (number | null)[]): number {
  return parts.reduce((sum: number, part) => sum + (part ?? 0), 0);
}

/** One sleep comes in several versions. An early one may be marked as a nap, and is then passed over like one. */
function sleepIn({ timestamp, entryData: entry }: z.infer<typeof sampleSchema>, zone: Zone): Reading[] {
  const began = entry.BedtimeStart ?? entry.DateTime ?? timestamp;
  if (entry.IsNap || !began) return [];
  const start = dateTime.parse(began);
  const end = entry.BedtimeEnd ? dateTime.parse(entry.BedtimeEnd) : start + (entry.Duration ?? 0) * 1000;
  if (end <= start) return [];
  const offset = /[+-]\d\d:\d\d$/.exec(entry.BedtimeEnd ?? began)?.[0];
  const date = offset ? dateAt(end, -Date.parse(`1970-01-01T00:00${offset}`) / 1000) : dateIn(zone, end);

  const lengthS = entry.Duration || (end - start) / 1000;
  const stagedS = sumOf(entry.DeepSleepDuration, entry.LightSleepDuration, entry.REMSleepDuration);
  const awakeS = sumOf(
    entry.SleepOnsetLatencyDuration,
    entry.WakeAfterSleepOnsetDuration,
    entry.WakeBeforeOffBedDuration,
  );
  return readingsOf(
    date,
    {
      sleepS: [stagedS || lengthS - awakeS, "asleep"],
      hrvRmssdMs: [entry.AvgHRVSampleCount === 0 ? null : entry.AvgHRV, "wholeNight"],
      restingHr: [entry.HRMin, "lowest"],
    },
    { rank: [stagedS, entry.SleepQualityScore ? 1 : 0, lengthS], span: { start, end } },
  );
}

function read(samples: unknown, zone: Zone): Reading[] {
  return readable(sampleSchema, z.array(z.unknown()).parse(samples)).flatMap((sample) => sleepIn(sample, zone));
}

export function createNights(api: SuuntoApi, callsPerWeek: number): Nights {
  return {
    read,
    /** The cursor is the end of the next period, as each works back from the one before. */
    async page(session, wanted, cursor, zone) {
      const earliest = Math.round(wanted.from - LATE_NIGHTS_MS);
      const to = Math.round(Number(cursor ?? wanted.to));
      const from = Math.max(earliest, to - DAYS_A_CALL * DAY_MS);
      const call = { what: "sleep", headers: { "content-type": "application/json" } };
      const samples = readReply(
        samplesSchema,
        await api(session, `/sleep?from=${from}&to=${to}`, call),
        "Suunto's sleep",
      );
      return { readings: read(samples, zone), mode: "pushed", next: from > earliest ? from : null };
    },
    reachDays: null,
    everyMs: callsPerWeek < ROOMY_CALLS_PER_WEEK ? 7 * DAY_MS : DAY_MS,
    ifForbidden: "Suunto does not share this account's sleep. Connect again, and allow it.",
    ifMisconfigured: "The operator must add the 24/7 API to the subscription at https://apizone.suunto.com.",
  };
}
