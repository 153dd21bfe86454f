import { createHash } from "node:crypto";
import type { Stage } from "../core/stage.ts";
import { int64, json, MINUTE_MS, type SimReply, toJson, unixS, type Webhook } from "../core/wire.ts";
import type { SimWorkout } from "../core/workout.ts";
import { averageSpeedMps, type LegSummary, type Summary } from "../fit/track.ts";

const LINK_LIFE_MS = 60 * MINUTE_MS;

/** The mode, and its subMode outdoors and indoors. */
const MODES: Record<Summary["sport"], [number, number, number]> = {
  run: [8, 1, 2],
  ride: [9, 1, 2],
  swim: [10, 1, 2],
  multisport: [13, 1, 2],
  walk: [31, 1, 1],
  strength: [23, 2, 2],
  transition: [98, 1, 1],
  other: [98, 1, 1],
};

const MESSAGES = {
  "0000": "OK",
  "1031": "Bad parameter",
  "5001": "Bad parameter",
  "5006": "Authorization invalid",
  "5010": "Unknown openId",
  "5016": "Workout detail not found",
  "30009": "No permission",
};

/** Success and refusal alike come with a 200. */
export function envelope(result: keyof typeof MESSAGES, data?: unknown): SimReply {
  return json(200, { result, message: MESSAGES[result], data });
}

/** `code` is `mode/subMode`. */
export function modesOf({ sport, indoor }: Summary | LegSummary, code?: string): { mode: number; subMode: number } {
  if (code) return { mode: Number.parseInt(code, 10), subMode: Number(code.split("/")[1]) };
  const [mode, outdoors, indoors] = MODES[sport];
  return { mode, subMode: indoor ? indoors : outdoors };
}

function figures(summary: Summary | LegSummary, code?: string): object {
  const calorie = (summary.calories ?? 0) * 1000;
  return { ...modesOf(summary, code), distance: summary.distanceM ?? 0, duration: summary.activeS, calorie };
}

export function described(stage: Stage, files: string, workout: SimWorkout): object {
  const { id, summary } = workout;
  const speedMps = averageSpeedMps(summary);
  const quarterHours = Math.round(summary.utcOffsetS / 900);
  const fitUrl = (query = ""): string | undefined =>
    workout.manual ? undefined : `${files}/oss/${id}.fit?expires=${stage.now() + LINK_LIFE_MS}${query}`;
  const legs = summary.legs.flatMap((leg, index) =>
    leg.sport === "transition" ? [] : { ...figures(leg), fitUrl: fitUrl(`&leg=${index}`) },
  );
  return {
    labelId: id,
    planWorkoutId: int64(workout.followed ?? id),
    deviceName: workout.device,
    ...figures(summary, workout.sportCode),
    startTime: unixS(summary.start),
    endTime: unixS(summary.start + summary.elapsedS * 1000),
    startTimezone: quarterHours,
    endTimezone: quarterHours,
    avgSpeed: speedMps ? Math.round(1000 / speedMps) : 0,
    avgFrequency: (summary.avgCadence ?? 0) * 2,
    elevGain: summary.ascentM,
    ...(legs.length > 0 ? { triathlonItemList: legs } : { fitUrl: fitUrl() }),
  };
}

export function push(stage: Stage, { signs }: { signs: boolean }, body: object): Webhook {
  const { clientId, clientSecret, webhookSecret } = stage.app;
  const [timestamp, nonce] = [String(unixS(stage.now())), stage.random.text(6, "0123456789")];
  const digest = createHash("sha1");
  for (const part of [nonce, timestamp, webhookSecret].sort()) digest.update(part);
  const signature = new URLSearchParams({ signature: digest.digest("hex"), timestamp, nonce });
  return {
    path: `/webhooks/coros${signs ? `?${signature}` : ""}`,
    headers: { "content-type": "application/json", client: clientId, secret: clientSecret },
    body: toJson(body),
  };
}
