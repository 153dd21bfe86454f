import type { WindowState } from "../core/rate-windows.ts";
import type { Stage } from "../core/stage.ts";
import { type Headers, int64, toJson, type Webhook } from "../core/wire.ts";
import type { SimWorkout } from "../core/workout.ts";
import { averageSpeedMps, type Summary } from "../fit/track.ts";

/** Outdoors and indoors. */
const WORKOUT_TYPES: Record<Summary["sport"], [number, number]> = {
  ride: [0, 12],
  run: [1, 5],
  swim: [26, 25],
  walk: [6, 6],
  strength: [42, 42],
  multisport: [62, 62],
  transition: [63, 63],
  other: [47, 47],
};

const twoPlaces = (value: number | undefined): string | null => value?.toFixed(2) ?? null;
const iso = (ms: number): string => new Date(ms).toISOString();

function outline({ id, name, summary, sportCode, followed }: SimWorkout): object {
  return {
    id: int64(id),
    starts: iso(summary.start),
    minutes: Math.round(summary.elapsedS / 60),
    name,
    workout_token: followed ?? `simulated:${id}`,
    workout_type_id: Number(sportCode ?? WORKOUT_TYPES[summary.sport][summary.indoor ? 1 : 0]),
    plan_id: null,
  };
}

function totals(files: string, workout: SimWorkout): object {
  const { summary } = workout;
  return {
    // Not the workout's id, which a careless client takes it for.
    id: Number(workout.id) + 100_000_000,
    distance_accum: twoPlaces(summary.distanceM),
    ascent_accum: twoPlaces(summary.ascentM),
    calories_accum: twoPlaces(summary.calories),
    duration_active_accum: twoPlaces(summary.activeS),
    duration_paused_accum: twoPlaces(Math.max(summary.elapsedS - summary.activeS, 0)),
    duration_total_accum: twoPlaces(summary.elapsedS),
    heart_rate_avg: twoPlaces(summary.avgHr),
    cadence_avg: twoPlaces(summary.avgCadence),
    speed_avg: twoPlaces(averageSpeedMps(summary)),
    power_avg: twoPlaces(summary.avgPowerW),
    power_bike_np_last: null,
    power_bike_tss_last: null,
    created_at: iso(workout.uploadedAt),
    updated_at: iso(workout.modifiedAt),
    manual: workout.manual,
    edited: workout.modifiedAt > workout.uploadedAt,
    file: workout.manual ? undefined : { url: `${files}/cdn/${workout.id}/workout.fit` },
  };
}

export function stored(files: string, workout: SimWorkout): object {
  return { ...outline(workout), workout_summary: totals(files, workout) };
}

/** Listed among the finished ones, though nothing was recorded. */
export function planned(serial: number, starts: number): object {
  const id = 900_000_000 + serial;
  return {
    id,
    starts: iso(starts),
    minutes: 60,
    name: "Planned ride",
    workout_type_id: 0,
    plan_id: id,
    workout_summary: null,
  };
}

export function summaryEvent(stage: Stage, files: string, workout: SimWorkout): Webhook {
  const event = {
    event_type: "workout_summary",
    webhook_token: stage.app.webhookSecret,
    user: { id: int64(workout.providerUserId) },
    workout_summary: { ...totals(files, workout), workout: outline(workout) },
  };
  return { path: "/webhooks/wahoo", headers: { "content-type": "application/json" }, body: toJson(event) };
}

/** The windows come shortest first, and the headers list them longest first. */
export function rateHeaders(windows: WindowState[]): Headers {
  const longestFirst = windows.toReversed();
  return {
    "x-ratelimit-limit": longestFirst.map(({ limit }) => limit).join(", "),
    "x-ratelimit-remaining": longestFirst.map(({ limit, used }) => Math.max(limit - used, 0)).join(", "),
    "x-ratelimit-reset": String(longestFirst.find(({ limit, used }) => used > limit)?.resetS ?? 0),
  };
}
