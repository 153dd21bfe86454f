import { createHmac } from "node:crypto";
import type { Account, Stage } from "../core/stage.ts";
import { json, type SimReply, unixS, type Webhook } from "../core/wire.ts";
import type { SimWorkout } from "../core/workout.ts";
import { averageSpeedMps, type Summary } from "../fit/track.ts";

const WEBHOOK_PATH = "/webhooks/suunto";

/** Outdoors and indoors. */
const SPORT_CODES: Record<Summary["sport"], [number, number]> = {
  run: [1, 53],
  ride: [2, 52],
  swim: [85, 21],
  walk: [0, 0],
  strength: [20, 23],
  multisport: [74, 68],
  transition: [98, 98],
  other: [4, 4],
};

/** The profile's setting, which a careless client mistakes for the workout's maximum. */
const PROFILE_MAX_HR = 203;

function announced({ id, summary, sportCode }: SimWorkout): Record<string, unknown> {
  return {
    workoutKey: id,
    activityId: Number(sportCode ?? SPORT_CODES[summary.sport][summary.indoor ? 1 : 0]),
    startTime: summary.start,
    totalTime: summary.activeS,
    totalDistance: summary.distanceM,
    totalAscent: summary.ascentM,
    totalDescent: summary.descentM,
    energyConsumption: summary.calories,
    hrdata: summary.avgHr && { workoutAvgHR: summary.avgHr, workoutMaxHR: summary.maxHr },
    avgSpeed: averageSpeedMps(summary),
    maxSpeed: summary.maxSpeedMps,
    timeOffsetInMinutes: Math.round(summary.utcOffsetS / 60),
  };
}

function gear(workout: SimWorkout): object | undefined {
  return workout.manual ? undefined : { manufacturer: "Suunto", name: workout.device, productType: "SPORT_WATCH" };
}

export function listed(workout: SimWorkout): object {
  const { start, elapsedS, avgHr: avg, maxHr: hrmax } = workout.summary;
  const max = PROFILE_MAX_HR;
  return {
    workoutId: Number.parseInt(workout.id.slice(-7), 16),
    ...announced(workout),
    workoutName: workout.name,
    stopTime: start + Math.round(elapsedS * 1000),
    hrdata: avg && { workoutAvgHR: avg, workoutMaxHR: hrmax, userMaxHR: max, avg, hrmax, max },
    gear: gear(workout),
  };
}

export function signedEvent(stage: Stage, event: object): Webhook {
  const body = JSON.stringify(event);
  const signature = createHmac("sha256", stage.app.webhookSecret).update(body).digest("hex");
  return {
    path: WEBHOOK_PATH,
    headers: { "content-type": "application/json", "x-hmac-sha256-signature": signature },
    body,
  };
}

export function workoutEvent(stage: Stage, workout: SimWorkout): Webhook {
  const username = workout.providerUserId;
  return signedEvent(stage, { type: "WORKOUT_CREATED", username, workout: announced(workout), gear: gear(workout) });
}

export function legacyEvent(workout: SimWorkout, authorization: string): Webhook {
  const body = String(new URLSearchParams({ username: workout.providerUserId, workoutid: workout.id }));
  return { path: WEBHOOK_PATH, headers: { "content-type": "application/x-www-form-urlencoded", authorization }, body };
}

/** `sub` is not the username, as at Suunto. */
export function jwt(stage: Stage, account: Account, expiresAt: number): string {
  const claims = { user: account.id, sub: stage.random.text(12), scope: ["workout"], exp: unixS(expiresAt) };
  const parts = [{ alg: "HS256", typ: "JWT" }, claims].map((part) =>
    Buffer.from(JSON.stringify(part)).toString("base64url"),
  );
  return [...parts, stage.random.text(43)].join(".");
}

export function envelope(payload: unknown): SimReply {
  return json(200, { error: null, metadata: {}, payload });
}

export function multipart(file: Uint8Array): SimReply {
  const boundary = "workout-file-boundary";
  const opening = `--${boundary}\r\nContent-Disposition: form-data; name="file"; filename="workout.fit"\r\nContent-Type: application/octet-stream\r\n\r\n`;
  const body = Buffer.concat([Buffer.from(opening), file, Buffer.from(`\r\n--${boundary}--\r\n`)]);
  return { status: 200, headers: { "content-type": `multipart/form-data; boundary=${boundary}` }, body };
}

export function apiError(status: number, description: string): SimReply {
  return json(status, { error: { code: String(status), description }, metadata: {}, payload: null });
}

export function gatewayError(statusCode: number, message: string): SimReply {
  return json(statusCode, { statusCode, message });
}

export function overLimit({ name, resetS }: { name: string; resetS: number }): SimReply {
  if (name === "week") {
    const wait = `${Math.floor(resetS / 86_400)}.${new Date(resetS * 1000).toISOString().slice(11, 19)}`;
    return gatewayError(403, `Out of call volume quota. Quota will be replenished in ${wait}.`);
  }
  const message = `Rate limit is exceeded. Try again in ${resetS} seconds.`;
  return json(429, { statusCode: 429, message }, { "retry-after": String(resetS) });
}
