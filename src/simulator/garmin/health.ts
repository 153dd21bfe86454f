import { type SimNight, stagesOf, standingNights } from "../core/night.ts";
import type { Account, Stage } from "../core/stage.ts";
import { type Call, DAY_MS, json, type SimReply, unixS, type Webhook } from "../core/wire.ts";
import { garminError, notification } from "./wire.ts";

export const HEALTH_TYPES = ["sleeps", "hrv", "dailies", "bodyComps"] as const;
type HealthType = (typeof HEALTH_TYPES)[number];

/** The Health API: four types of summary, each pushed or pinged by itself. */
interface Health {
  news(type: HealthType, nights: SimNight[]): Webhook[];
  serve(account: Account, call: Call): SimReply;
}

export function createHealth(stage: Stage, api: string, portal: { health: "push" | "ping" | "off" }): Health {
  const tickets = new Map<string, { userId: string; items: object[]; issuedAt: number }>();

  function itemsOf(type: HealthType, upload: SimNight): object[] {
    const uploads = stage.accounts.get(upload.providerUserId)?.nights ?? [];
    if (upload.kind !== "nap") return ITEMS[type](upload).map((item) => ({ ...identity(upload), ...item }));
    // A nap comes as one more version of the night before it.
    const nights = type === "sleeps" ? standingNights(uploads, upload.date, upload.date) : [];
    const nap = { napStartTimeInSeconds: unixS(upload.start), napDurationInSeconds: upload.sleepS };
    const naps = { totalNapDurationInSeconds: upload.sleepS, naps: [{ ...nap, napValidation: "DEVICE" }] };
    return nights.map((night) => ({ ...identity(upload), ...sleep(night), ...naps }));
  }

  function ping(type: HealthType, { providerUserId: userId, uploadedAt }: SimNight, items: object[]): object {
    const token = stage.random.text(20);
    tickets.set(token, { userId, items, issuedAt: stage.now() });
    const span = `uploadStartTimeInSeconds=${unixS(uploadedAt)}&uploadEndTimeInSeconds=${unixS(uploadedAt) + 1}`;
    return { userId, callbackURL: `${api}/${type}?${span}&token=${token}` };
  }

  return {
    news(type, nights) {
      const sent = nights.flatMap((night) => {
        const isShared = stage.accounts.get(night.providerUserId)?.permissions.includes("HEALTH_EXPORT");
        const items = isShared && portal.health !== "off" ? itemsOf(type, night) : [];
        return portal.health === "ping" && items.length > 0 ? ping(type, night, items) : items;
      });
      return notification(stage, type, sent);
    },
    serve(account, { query }) {
      const ticket = tickets.get(query.get("token") ?? "");
      return ticket?.userId === account.id && stage.now() - ticket.issuedAt < 7 * DAY_MS
        ? json(200, ticket.items)
        : garminError(stage, 400, "InvalidPullTokenException failure");
    },
  };
}

/** The id changes with each version, as it may at Garmin. */
function identity({ providerUserId, start, version }: SimNight): object {
  return { userId: providerUserId, summaryId: `x${unixS(start).toString(16)}-${version}` };
}

function dated({ date, utcOffsetS }: SimNight, start: number): object {
  return { calendarDate: date, startTimeInSeconds: unixS(start), startTimeOffsetInSeconds: utcOffsetS };
}

function sleep(night: SimNight): object {
  const { deepS, lightS, remS } = stagesOf(night);
  return {
    ...dated(night, night.start),
    durationInSeconds: night.sleepS,
    deepSleepDurationInSeconds: deepS,
    lightSleepDurationInSeconds: lightS,
    remSleepInSeconds: remS,
    awakeDurationInSeconds: night.awakeS,
    unmeasurableSleepInSeconds: 0,
    validation: night.kind === "night" ? "ENHANCED_FINAL" : "ENHANCED_TENTATIVE",
  };
}

function hrv(night: SimNight): object[] {
  const { hrvMs, start, end } = night;
  if (hrvMs === null) return [];
  const figures = { lastNightAvg: hrvMs, lastNight5MinHigh: Math.round(hrvMs * 1.5) };
  return [{ ...dated(night, start), durationInSeconds: unixS(end - start), ...figures }];
}

/** It covers the day so far, so each version is longer than the one before. */
function daily(night: SimNight): object[] {
  const { date, utcOffsetS, kind, version, restingHr } = night;
  const durationInSeconds = kind === "night" ? Math.min(8 * 3600 + version * 900, 86_400) : 1800;
  const resting = { restingHeartRateInBeatsPerMinute: restingHr ?? undefined };
  return [{ ...dated(night, Date.parse(date) - utcOffsetS * 1000), durationInSeconds, ...resting }];
}

function weighing({ weightKg, date, version, utcOffsetS }: SimNight): object[] {
  if (weightKg === null) return [];
  const measurementTimeInSeconds = unixS(Date.parse(date)) - utcOffsetS + 7 * 3600 + version * 60;
  const weightInGrams = Math.round(weightKg * 1000);
  return [{ measurementTimeInSeconds, measurementTimeOffsetInSeconds: utcOffsetS, weightInGrams }];
}

const ITEMS: Record<HealthType, (night: SimNight) => object[]> = {
  sleeps: (night) => [sleep(night)],
  hrv,
  dailies: daily,
  bodyComps: weighing,
};
