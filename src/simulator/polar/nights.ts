import { dateOf, localTime, offsetOf, type SimNight, stagesOf, standingNights } from "../core/night.ts";
import type { Account, Stage } from "../core/stage.ts";
import { type Call, DAY_MS, empty, int64, isoSecond, json, type SimReply, type Webhook } from "../core/wire.ts";
import { signedEvent } from "./wire.ts";

type Answer = (account: Account, call: Call) => SimReply;

interface Chosen {
  /** How long after a night its Nightly Recharge is ready. */
  rechargeLagMs: number;
  nightsBeforeConsent: boolean;
}

/** By path, below `/v3/users`. */
export function nightAnswers(stage: Stage, chosen: Chosen): Record<string, Answer> {
  function served({ nights, connectedAt }: Account): SimNight[] {
    const since = chosen.nightsBeforeConsent ? 0 : (connectedAt ?? 0);
    return standingNights(nights, dateOf(stage.now() - 27 * DAY_MS)).filter((night) => night.uploadedAt >= since);
  }
  function recharged(account: Account): SimNight[] {
    const isReady = ({ uploadedAt }: SimNight): boolean =>
      chosen.rechargeLagMs === 0 || uploadedAt + chosen.rechargeLagMs <= stage.now();
    return served(account).filter((night) => night.kind === "night" && night.hrvMs !== null && isReady(night));
  }
  function one(nights: SimNight[], date: string, write: (night: SimNight) => object): SimReply {
    const night = nights.find((each) => each.date === date);
    return night ? json(200, write(night)) : empty(/^\d{4}-\d\d-\d\d$/.test(date) ? 404 : 400);
  }
  return {
    "/sleep": (account) => json(200, { nights: served(account).map(sleep) }),
    "/sleep/:id": (account, { id }) => one(served(account), id, sleep),
    "/nightly-recharge": (account) => json(200, { recharges: recharged(account).map(recharge) }),
    "/nightly-recharge/:id": (account, { id }) => one(recharged(account), id, recharge),
    "/physical-info": ({ nights }) => json(200, physicalInfo(nights)),
  };
}

/** Polar has no naps, and no event for a Nightly Recharge. */
export function nightEvents(stage: Stage, night: SimNight, subscribed: unknown[]): Webhook[] {
  const [user_id, users] = [int64(night.providerUserId), `${stage.url}/v3/users`];
  const events = {
    SLEEP: night.kind !== "nap" && { user_id, date: night.date, url: `${users}/sleep/${night.date}` },
    PHYSICAL_INFORMATION: night.weightKg !== null && { user_id, url: `${users}/physical-info` },
  };
  return Object.entries(events).flatMap(([name, fields]) =>
    fields && subscribed.includes(name) ? signedEvent(stage, name, fields) : [],
  );
}

function sleep(night: SimNight): object {
  const { deepS, lightS, remS } = stagesOf(night);
  return {
    date: night.date,
    sleep_start_time: localTime(night.start, night) + offsetOf(night),
    sleep_end_time: localTime(night.end, night) + offsetOf(night),
    light_sleep: lightS,
    deep_sleep: deepS,
    rem_sleep: remS,
    unrecognized_sleep_stage: 0,
    total_interruption_duration: night.awakeS,
    sleep_charge: -1,
  };
}

function recharge({ date, restingHr, hrvMs }: SimNight): object {
  const beat_to_beat_avg = restingHr ? Math.round(60_000 / restingHr) : 0;
  return { date, heart_rate_avg: restingHr ?? 0, beat_to_beat_avg, heart_rate_variability_avg: hrvMs };
}

/** Only the latest weight is kept. The resting heart rate here is a setting. */
function physicalInfo(uploads: SimNight[]): object {
  const last = standingNights(uploads.filter(({ weightKg }) => weightKg !== null)).at(-1);
  const weighed = last && { weight: last.weightKg, weight_source: "SOURCE_USER", modified: isoSecond(last.end) };
  return {
    weight: 70,
    weight_source: "SOURCE_DEFAULT",
    modified: isoSecond(DAY_MS),
    resting_heart_rate: 55,
    ...weighed,
  };
}
