import { localTime, offsetOf, type SimNight, stagesOf } from "../core/night.ts";
import type { Account } from "../core/stage.ts";
import { type Call, DAY_MS, json, type SimReply, unixS, wholeNumber } from "../core/wire.ts";
import { apiError } from "./wire.ts";

/** A fragment has the night's id, no stages, and the mark of a nap. With `inUtc`, its times end in Z. */
export function sleepSample(night: SimNight, inUtc: boolean): object {
  const time = (ms: number): string =>
    inUtc ? new Date(ms).toISOString() : `${localTime(ms, night)}.000${offsetOf(night)}`;
  const { deepS, lightS, remS } = stagesOf(night);
  const staged = { DeepSleepDuration: deepS, LightSleepDuration: lightS, REMSleepDuration: remS };
  const entryData = {
    SleepId: unixS(night.start),
    DateTime: time(night.start),
    BedtimeStart: time(night.start),
    BedtimeEnd: time(night.end),
    Duration: night.sleepS + night.awakeS,
    WakeAfterSleepOnsetDuration: night.awakeS,
    ...(night.kind === "night" && { ...staged, SleepQualityScore: 80 }),
    HRMin: night.restingHr,
    HRAvg: night.restingHr && night.restingHr + 7,
    AvgHRV: night.hrvMs ?? 0,
    AvgHRVSampleCount: night.hrvMs === null ? 0 : Math.round(night.sleepS / 300),
    IsNap: night.kind !== "night",
  };
  return { timestamp: time(night.start), entryData };
}

/** Every version of every sleep that began in the period, as a bare array. */
export function listSleep({ nights }: Account, { query }: Call, inUtc: boolean): SimReply {
  const [from, to] = [wholeNumber(query, "from"), wholeNumber(query, "to")];
  if (!(from < to && to - from <= 28 * DAY_MS)) return apiError(400, "from and to must be at most 28 days apart");
  const found = nights.filter(({ start }) => start >= from && start < to);
  return json(
    200,
    found.map((night) => sleepSample(night, inUtc)),
  );
}
