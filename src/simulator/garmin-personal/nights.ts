import { type SimNight, standingNights } from "../core/night.ts";
import type { Account } from "../core/stage.ts";
import { type Call, DAY_MS, empty, json, type SimReply } from "../core/wire.ts";

type Answer = (account: Account, call: Call) => SimReply;

function ranged(
  account: Account,
  [first, last]: (string | null)[],
  mostDays: number,
  body: (nights: SimNight[]) => object,
): SimReply {
  const days = (Date.parse(last ?? "") - Date.parse(first ?? "")) / DAY_MS + 1;
  if (!first || !last || !(days >= 1 && days <= mostDays)) return json(400, { error: "BAD_REQUEST" });
  const nights = standingNights(account.nights, first, last);
  return nights.length === 0 ? empty(204) : json(200, body(nights));
}

/** By path. */
export const NIGHT_ANSWERS: Record<string, Answer> = {
  "/sleep-service/sleep/dailySleepSummariesByDate": (account, { query }) =>
    ranged(account, [query.get("startDate"), query.get("endDate")], 31, (nights) =>
      nights.map(({ date, sleepS }) => ({ calendarDate: date, sleepTimeSeconds: sleepS })),
    ),
  "/hrv-service/hrv/daily/:id/:inner": (account, { id, innerId }) =>
    ranged(account, [id, innerId], 366, (nights) => ({
      hrvSummaries: nights.map(({ date, hrvMs }) => ({ calendarDate: date, lastNightAvg: hrvMs, weeklyAvg: 60 })),
    })),
  "/wellness-service/wellness/dailyHeartRate": (account, { query }) =>
    ranged(account, [query.get("date"), query.get("date")], 1, ([night]) => ({
      calendarDate: night?.date,
      restingHeartRate: night?.restingHr,
    })),
  "/weight-service/weight/range/:id/:inner": (account, { id, innerId }) =>
    ranged(account, [id, innerId], 366, (nights) => ({
      dailyWeightSummaries: nights.flatMap(({ date, weightKg }) =>
        weightKg === null ? [] : { summaryDate: date, latestWeight: { calendarDate: date, weight: weightKg * 1000 } },
      ),
    })),
};
