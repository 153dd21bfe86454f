import { dateOf, localTime, type SimNight, standingNights } from "../core/night.ts";
import { DAY_MS } from "../core/wire.ts";

/** Sleep times are local, and name no zone. */
function day(night: SimNight): object {
  return {
    happenDay: Number(night.date.replaceAll("-", "")),
    sleepStartTime: localTime(night.start, night).replace("T", " "),
    sleepEndTime: localTime(night.end, night).replace("T", " "),
    rhr: night.restingHr ?? undefined,
    ppgHrv: night.hrvMs ?? 0,
    sleepAvgHr: night.restingHr ? night.restingHr + 5 : 0,
    step: night.kind === "night" ? 300 * night.version : 0,
  };
}

/** Both are the midnights, in UTC, of dates that are included. */
export function dailyList(uploads: SimNight[], first: number, last: number): object[] {
  return standingNights(uploads, dateOf(first), dateOf(last)).map(day);
}

/** A push repeats the last three days, as they stood at that upload. */
export function lastThreeDays(uploads: SimNight[], upload: SimNight): object {
  const [until, last] = [uploads.indexOf(upload) + 1, Date.parse(upload.date)];
  return { openId: upload.providerUserId, dailyList: dailyList(uploads.slice(0, until), last - 2 * DAY_MS, last) };
}
