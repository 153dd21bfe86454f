import { z } from "zod";
import { type Client, onBehalfOf } from "../client.ts";
import { dateAt } from "../local-times.ts";
import type { Nights } from "../nights.ts";
import { calendarDate, datePage, readingsOf } from "../readings.ts";
import type { Session } from "../session.ts";
import { DAY_MS, HOUR_MS } from "../time.ts";
import { measure, orNull, readReply } from "../wire.ts";
import { LABEL } from "./api.ts";

function rowsOf<Row>(row: z.ZodType<Row>): z.ZodType<(Row | null)[] | null> {
  return z.array(orNull(row)).nullable().default(null);
}

const sleepsReply = rowsOf(z.object({ calendarDate, sleepTimeSeconds: measure }));
const hrvReply = z.object({ hrvSummaries: rowsOf(z.object({ calendarDate, lastNightAvg: measure })) });
const heartRateReply = z.object({ restingHeartRate: measure });
const weighing = z.object({ calendarDate: orNull(calendarDate), weight: measure });
const weightsReply = z.object({
  dailyWeightSummaries: rowsOf(z.object({ summaryDate: orNull(calendarDate), latestWeight: orNull(weighing) })),
});

/** Resting heart rate takes a call for each day, and a page must fit well within a minute's share of calls. */
const DAYS_A_PAGE = 10;
const LATE_MS = 3 * DAY_MS;

export function createNights(api: Client): Nights {
  /** Null for days without data. */
  async function get<Reply>(
    session: Session,
    what: string,
    url: string,
    schema: z.ZodType<Reply>,
  ): Promise<Reply | null> {
    const reply = await api(onBehalfOf(session, { what, url, expect: [404] }));
    if (reply.status !== 200 || reply.body.length === 0) return null;
    return readReply(schema.nullable(), reply, `${LABEL}'s ${what}`);
  }

  return {
    async page(session, { from, to }, cursor) {
      const { first, last, next } = datePage({ from: from - LATE_MS, to }, cursor, DAYS_A_PAGE);
      const sleepsUrl = `/sleep-service/sleep/dailySleepSummariesByDate?startDate=${first}&endDate=${last}`;
      const sleeps = await get(session, "sleep", sleepsUrl, sleepsReply);
      const hrv = await get(session, "HRV", `/hrv-service/hrv/daily/${first}/${last}`, hrvReply);
      const weightsUrl = `/weight-service/weight/range/${first}/${last}?includeAll=true`;
      const weights = await get(session, "weights", weightsUrl, weightsReply);
      const readings = [
        sleeps?.map((day) => day && readingsOf(day.calendarDate, { sleepS: [day.sleepTimeSeconds, "asleep"] })),
        hrv?.hrvSummaries?.map(
          (day) => day && readingsOf(day.calendarDate, { hrvRmssdMs: [day.lastNightAvg, "wholeNight"] }),
        ),
        weights?.dailyWeightSummaries?.map((day) => {
          const date = day?.summaryDate ?? day?.latestWeight?.calendarDate;
          return date ? readingsOf(date, { weightKg: [(day?.latestWeight?.weight ?? 0) / 1000, "unstated"] }) : null;
        }),
      ].flatMap((days) => days?.flatMap((day) => day ?? []) ?? []);

      for (let midnight = Date.parse(first); midnight <= Date.parse(last); midnight += DAY_MS) {
        const date = dateAt(midnight);
        const day = await get(
          session,
          "heart rate",
          `/wellness-service/wellness/dailyHeartRate?date=${date}`,
          heartRateReply,
        );
        readings.push(...readingsOf(date, { restingHr: [day?.restingHeartRate, "daily"] }));
      }
      return { readings, mode: "current", next };
    },
    // One user found no sleep or HRV from further back.
    reachDays: 366,
    everyMs: HOUR_MS,
    ifForbidden: "Garmin Connect refuses the key for health data. Make a new key, and set LAPWING_GARMIN_PERSONAL_KEY.",
  };
}
