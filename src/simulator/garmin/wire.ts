import type { Stage } from "../core/stage.ts";
import { int64, json, type SimReply, toJson, unixS, type Webhook } from "../core/wire.ts";
import type { SimWorkout } from "../core/workout.ts";
import { averageSpeedMps, type LegSummary, lapsOf, measured, type Summary } from "../fit/track.ts";

/** Outdoors and indoors. */
const ACTIVITY_TYPES: Record<Summary["sport"], [string, string]> = {
  run: ["RUNNING", "TREADMILL_RUNNING"],
  ride: ["ROAD_BIKING", "INDOOR_CYCLING"],
  swim: ["OPEN_WATER_SWIMMING", "LAP_SWIMMING"],
  walk: ["WALKING", "WALKING"],
  strength: ["STRENGTH_TRAINING", "STRENGTH_TRAINING"],
  multisport: ["MULTI_SPORT", "MULTI_SPORT"],
  transition: ["TRANSITION_V2", "TRANSITION_V2"],
  other: ["OTHER", "OTHER"],
};

function activityType({ sport, indoor }: Summary | LegSummary): string {
  return ACTIVITY_TYPES[sport][indoor ? 1 : 0];
}

function summaryItem(workout: SimWorkout, id: string, part: Summary | LegSummary): object {
  return {
    userId: workout.providerUserId,
    summaryId: id,
    activityId: int64(id),
    activityType: workout.sportCode ?? activityType(part),
    activityName: workout.name,
    startTimeInSeconds: unixS(part.start),
    startTimeOffsetInSeconds: workout.summary.utcOffsetS,
    durationInSeconds: Math.round(part.activeS),
    distanceInMeters: part.distanceM,
    averageSpeedInMetersPerSecond: averageSpeedMps(part),
    maxSpeedInMetersPerSecond: part.maxSpeedMps,
    activeKilocalories: part.calories,
    averageHeartRateInBeatsPerMinute: part.avgHr,
    maxHeartRateInBeatsPerMinute: part.maxHr,
    averageRunCadenceInStepsPerMinute: part.sport === "run" ? part.avgCadence && part.avgCadence * 2 : undefined,
    averageBikeCadenceInRoundsPerMinute: part.sport === "ride" ? part.avgCadence : undefined,
    totalElevationGainInMeters: part.ascentM,
    totalElevationLossInMeters: part.descentM,
    deviceName: workout.manual ? "unknown" : workout.device,
    manual: workout.manual,
    isWebUpload: false,
  };
}

/** A multisport workout is a parent and a child for each leg. */
export function summaryItems(workout: SimWorkout): object[] {
  const { id, summary } = workout;
  const whole = summaryItem(workout, id, summary);
  if (summary.legs.length === 0) return [whole];
  const children = summary.legs.map((leg, i) => ({
    ...summaryItem(workout, String(BigInt(id) + BigInt(i + 1)), leg),
    parentSummaryId: id,
  }));
  return [{ ...whole, isParent: true }, ...children];
}

export function editItem(workout: SimWorkout): object {
  const isParent = workout.summary.legs.length > 0 || undefined;
  return { ...summaryItem(workout, workout.id, workout.summary), isParent, activityId: undefined, manual: true };
}

export function detailItem(workout: SimWorkout): object {
  const { id, summary } = workout;
  const tracks = workout.manual ? [] : workout.tracks();
  const startS = unixS(summary.start);
  let timerS = 0;
  return {
    userId: workout.providerUserId,
    summaryId: `${id}-detail`,
    activityId: int64(id),
    summary: { ...summaryItem(workout, id, summary), userId: undefined, summaryId: undefined },
    laps: tracks.flatMap(lapsOf).map(([first]) => ({ startTimeInSeconds: startS + (first?.atS ?? 0) })),
    samples: tracks.flatMap(({ sport, samples }) =>
      samples.map((sample) => ({
        startTimeInSeconds: startS + sample.atS,
        latitudeInDegree: measured(sample.lat, 1e6),
        longitudeInDegree: measured(sample.lon, 1e6),
        elevationInMeters: measured(sample.altitudeM, 10),
        heartRate: measured(sample.heartRate),
        speedMetersPerSecond: measured(sample.speedMps, 1000),
        totalDistanceInMeters: measured(sample.distanceM, 100),
        powerInWatts: measured(sample.powerW),
        stepsPerMinute: sport === "run" ? measured(sample.cadence * 2) : undefined,
        bikeCadenceInRPM: sport === "ride" ? measured(sample.cadence) : undefined,
        timerDurationInSeconds: timerS++,
        clockDurationInSeconds: sample.atS,
      })),
    ),
  };
}

/** Not the activity's id, as at Garmin. */
export function fileId(workout: SimWorkout): string {
  return String(BigInt(workout.id) + 7_000_000_000n);
}

export function fileItem(workout: SimWorkout, callbackURL: string): object {
  return {
    userId: workout.providerUserId,
    summaryId: `${fileId(workout)}-file`,
    fileType: workout.fileType,
    callbackURL,
    activityId: int64(workout.id),
    activityType: workout.sportCode ?? activityType(workout.summary),
    activityName: workout.name,
    deviceName: workout.device,
    startTimeInSeconds: unixS(workout.summary.start),
    manual: false,
  };
}

/** One request for all the items, whoever they belong to; none if there are no items. */
export function notification({ app }: Stage, type: string, items: object[]): Webhook[] {
  if (items.length === 0) return [];
  const headers = {
    "content-type": "application/json;charset=UTF-8",
    "user-agent": "Garmin Health API",
    "garmin-client-id": app.clientId,
  };
  return [{ path: `/webhooks/garmin/${app.webhookSecret}`, headers, body: toJson({ [type]: items }) }];
}

export function garminError(stage: Stage, status: number, message: string): SimReply {
  return json(status, { errorMessage: `[${stage.random.uuid()}]${message}` });
}
