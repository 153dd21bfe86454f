import { createHmac } from "node:crypto";
import type { Stage } from "../core/stage.ts";
import { int64, isoSecond, json, type SimReply, toJson, type Webhook } from "../core/wire.ts";
import type { SimWorkout } from "../core/workout.ts";
import type { Summary } from "../fit/track.ts";

export const WEBHOOK_PATH = "/webhooks/polar";

/** The coarse name, then the detailed one outdoors and indoors. */
const SPORTS: Record<Summary["sport"], [string, string, string]> = {
  run: ["RUNNING", "RUNNING", "TREADMILL_RUNNING"],
  ride: ["CYCLING", "ROAD_BIKING", "INDOOR_CYCLING"],
  swim: ["OTHER", "OPEN_WATER_SWIMMING", "POOL_SWIMMING"],
  walk: ["OTHER", "WALKING", "WALKING"],
  strength: ["OTHER", "STRENGTH_TRAINING", "STRENGTH_TRAINING"],
  multisport: ["OTHER", "TRIATHLON", "FREE_MULTISPORT"],
  transition: ["OTHER", "OTHER_OUTDOOR", "OTHER_INDOOR"],
  other: ["OTHER", "OTHER_OUTDOOR", "OTHER_INDOOR"],
};

export function sportName({ sport, indoor }: Pick<Summary, "sport" | "indoor">): string {
  return SPORTS[sport][indoor ? 2 : 1];
}

export function exercise(api: string, workout: SimWorkout): object {
  const { summary } = workout;
  const [sport] = SPORTS[summary.sport];
  return {
    id: workout.id,
    upload_time: new Date(workout.uploadedAt).toISOString(),
    polar_user: `${api}/users/${workout.providerUserId}`,
    device: workout.manual ? undefined : workout.device,
    start_time: isoSecond(summary.start + summary.utcOffsetS * 1000).slice(0, -1),
    start_time_utc_offset: Math.round(summary.utcOffsetS / 60),
    duration: isoDuration(summary.activeS),
    calories: summary.calories,
    distance: summary.distanceM,
    heart_rate: { average: summary.avgHr, maximum: summary.maxHr },
    sport: workout.sportCode ? "OTHER" : sport,
    detailed_sport_info: workout.sportCode ?? sportName(summary),
    has_route: !summary.indoor && !workout.manual,
  };
}

export function heartRateSamples(workout: SimWorkout): object[] {
  const beats = workout.tracks().flatMap((track) => track.samples.map((sample) => sample.heartRate || "null"));
  return workout.manual ? [] : [{ "recording-rate": 1, "sample-type": "0", data: beats.join(",") }];
}

function isoDuration(seconds: number): string {
  const parts = {
    H: Math.floor(seconds / 3600),
    M: Math.floor(seconds / 60) % 60,
    S: Number((seconds % 60).toFixed(3)),
  };
  const written = Object.entries(parts).map(([unit, amount]) => (amount ? amount + unit : ""));
  return `PT${written.join("") || "0S"}`;
}

export function signedEvent(stage: Stage, event: string, fields: object = {}): Webhook {
  const body = toJson({ event, ...fields, timestamp: isoSecond(stage.now()) });
  const signature = createHmac("sha256", stage.app.webhookSecret).update(body).digest("hex");
  const headers = {
    "content-type": "application/json",
    "polar-webhook-event": event,
    "polar-webhook-signature": signature,
  };
  return { path: WEBHOOK_PATH, headers, body };
}

export function exerciseEvent(stage: Stage, { id, providerUserId }: SimWorkout): Webhook {
  const url = `${stage.url}/v3/exercises/${id}`;
  return signedEvent(stage, "EXERCISE", { user_id: int64(providerUserId), entity_id: id, url });
}

export function polarError(stage: Stage, status: number, type: string, message: string): SimReply {
  const timestamp = new Date(stage.now()).toISOString().slice(0, -1);
  return json(status, { error: { timestamp, status, error_type: type, message, corr_id: stage.random.uuid() } });
}
