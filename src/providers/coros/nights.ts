import { z } from "zod";
import type { Reading } from "../../vocabulary/recovery.ts";
import type { Instant } from "../../vocabulary/workout.ts";
import { dateTime } from "../local-times.ts";
import type { Nights, Zone } from "../nights.ts";
import { calendarDate, datePage, LATE_NIGHTS_MS, readingsOf, wholeness } from "../readings.ts";
import { DAY_MS, HOUR_MS } from "../time.ts";
import { amount, measure, orNull, readable } from "../wire.ts";
import type { CorosApi } from "./api.ts";
import { REACH_DAYS } from "./workouts.ts";

const clockTime = orNull(z.string().refine((value) => dateTime.safeParse(value).success));

/** It keeps only what is read, and accepts its own output. */
const daySchema = z.object({
  happenDay: z.coerce.number().refine((day) => calendarDate.safeParse(dateOf(day)).success),
  sleepStartTime: clockTime,
  sleepEndTime: clockTime,
  rhr: measure,
  ppgHrv: measure,
  step: amount,
});
export const daysSchema = z.array(orNull(daySchema));

const DAYS_A_CALL = 30;

function dateOf(happenDay: number): string {
  return String(happenDay).replace(/^(\d{4})(\d\d)/, "$1-$2-");
}

/** The times name no zone. Reading them in the athlete's gives the true length of a night in which the clocks change. */
function instantOf(clock: string, zone: Zone): Instant {
  const shown = dateTime.parse(clock);
  return shown - zone.offsetS(shown - zone.offsetS(shown) * 1000) * 1000;
}

/** Nothing numbers a day's versions, but its steps only rise. */
function dayIn(day: z.infer<typeof daySchema>, zone: Zone): Reading[] {
  const { sleepStartTime: began, sleepEndTime: ended } = day;
  const lengthMs = began && ended ? instantOf(ended, zone) - instantOf(began, zone) : 0;
  const sleepMs = lengthMs > 0 && lengthMs <= DAY_MS ? lengthMs : 0;
  return readingsOf(
    dateOf(day.happenDay),
    { sleepS: [sleepMs / 1000, "startToEnd"], hrvRmssdMs: [day.ppgHrv, "unstated"], restingHr: [day.rhr, "daily"] },
    { rank: [wholeness(sleepMs, 5), day.step ?? 0] },
  );
}

function read(days: unknown, zone: Zone): Reading[] {
  return readable(daySchema, z.array(z.unknown()).parse(days)).flatMap((day) => dayIn(day, zone));
}

export function createNights(api: CorosApi): Nights {
  return {
    read,
    async page(session, { from, to }, cursor, zone) {
      const period = { from: Math.max(from - LATE_NIGHTS_MS, to - REACH_DAYS * DAY_MS), to };
      const { first, last, next } = datePage(period, cursor, DAYS_A_CALL);
      const found = await api(session, {
        what: "daily data",
        path: "/coros/daily/query",
        query: { startDate: first.replaceAll("-", ""), endDate: last.replaceAll("-", "") },
        data: z.object({ dailyList: daysSchema.nullish() }).nullish(),
      });
      return { readings: read(found?.dailyList ?? [], zone), mode: "current", next };
    },
    reachDays: REACH_DAYS,
    everyMs: 6 * HOUR_MS,
    ifForbidden: "COROS does not share this account's daily data. Connect again, and allow it.",
    ifMisconfigured: "The operator must ask COROS to let the app read daily data.",
  };
}
