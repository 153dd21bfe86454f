import type { WindowState } from "../core/rate-windows.ts";
import type { Account, Stage } from "../core/stage.ts";
import { type Headers, isoSecond, type Webhook } from "../core/wire.ts";
import type { SimWorkout } from "../core/workout.ts";
import type { Summary } from "../fit/track.ts";

/** Outdoors and indoors. */
const TYPES: Record<Summary["sport"], [string, string]> = {
  ride: ["Ride", "VirtualRide"],
  run: ["Run", "VirtualRun"],
  swim: ["OpenWaterSwim", "Swim"],
  walk: ["Walk", "Walk"],
  strength: ["WeightTraining", "WeightTraining"],
  multisport: ["Other", "Other"],
  transition: ["Transition", "Transition"],
  other: ["Workout", "Workout"],
};

const stamp = (ms: number): string => new Date(ms).toISOString().replace("Z", "+00:00");

/** A workout's device says which feed brought it. Give the device `Strava` for one that came from there. */
export function sourceOf({ manual, device }: SimWorkout): string {
  const maker = device.split(" ")[0]?.toUpperCase() ?? "";
  if (manual) return "MANUAL";
  if (maker === "GARMIN") return "GARMIN_CONNECT";
  return ["STRAVA", "POLAR", "SUUNTO", "COROS", "WAHOO", "ZWIFT"].includes(maker) ? maker : "UPLOAD";
}

export function localStartOf({ summary }: SimWorkout): string {
  return isoSecond(summary.start + summary.utcOffsetS * 1000).slice(0, -1);
}

export function stub(workout: SimWorkout): object {
  const source = sourceOf(workout);
  return {
    id: workout.id,
    icu_athlete_id: workout.providerUserId,
    start_date_local: localStartOf(workout),
    source,
    _note: `${source} activities are not available via the API`,
  };
}

export function activity(workout: SimWorkout, syncedAt: number): object {
  const { summary, manual } = workout;
  return {
    id: workout.id,
    icu_athlete_id: workout.providerUserId,
    type: workout.sportCode ?? TYPES[summary.sport][summary.indoor ? 1 : 0],
    name: workout.name,
    description: null,
    source: sourceOf(workout),
    device_name: manual ? null : workout.device,
    file_type: manual ? null : workout.fileType.toLowerCase(),
    start_date: isoSecond(summary.start),
    start_date_local: localStartOf(workout),
    timezone: null,
    elapsed_time: summary.elapsedS,
    moving_time: summary.activeS,
    distance: summary.distanceM ?? null,
    total_elevation_gain: summary.ascentM ?? null,
    average_heartrate: summary.avgHr ?? null,
    max_heartrate: summary.maxHr ?? null,
    icu_average_watts: summary.avgPowerW ?? null,
    strava_id: null,
    created: stamp(workout.uploadedAt),
    icu_sync_date: stamp(syncedAt),
  };
}

/** What `fields` leaves of a row: those named, less the nulls. */
export function only(fields: string | null, row: object): object {
  const names = fields?.split(",");
  if (!names) return row;
  return Object.fromEntries(Object.entries(row).filter(([name, value]) => names.includes(name) && value !== null));
}

export function event(stage: Stage, account: Pick<Account, "id">, type: string, rest: object): Webhook {
  const events = [{ athlete_id: account.id, type, timestamp: stamp(stage.now()), ...rest }];
  const body = JSON.stringify({ secret: stage.app.webhookSecret, events });
  return { path: "/webhooks/intervals", headers: { "content-type": "application/json" }, body };
}

export function rateHeaders(windows: WindowState[]): Headers {
  const spent = windows.findLast(({ used, limit }) => used > limit);
  return {
    "x-ratelimit-limit": windows.map(({ limit }) => limit).join(","),
    "x-ratelimit-remaining": windows.map(({ limit, used }) => Math.max(limit - used, 0)).join(","),
    ...(spent && { "retry-after": String(spent.resetS) }),
  };
}
