import { int64, isoSecond, json, type SimReply } from "../core/wire.ts";
import type { SimWorkout } from "../core/workout.ts";
import { averageSpeedMps, lapsOf, measured, type Sample, type Summary, totalsOf } from "../fit/track.ts";

/** Strava has no multisport or treadmill type. */
export const SPORT_TYPES: Record<Summary["sport"], string> = {
  run: "Run",
  ride: "Ride",
  swim: "Swim",
  walk: "Walk",
  strength: "WeightTraining",
  multisport: "Workout",
  transition: "Workout",
  other: "Workout",
};

export function activity(workout: SimWorkout): object {
  const { summary } = workout;
  const { start, utcOffsetS, avgPowerW } = summary;
  const zone = new Date(Math.abs(utcOffsetS) * 1000).toISOString().slice(11, 16);
  return {
    id: int64(workout.id),
    resource_state: 2,
    athlete: { id: int64(workout.providerUserId), resource_state: 1 },
    name: workout.name,
    type: SPORT_TYPES[summary.sport],
    sport_type: workout.sportCode ?? SPORT_TYPES[summary.sport],
    start_date: isoSecond(start),
    // Wall-clock time, although it ends in Z.
    start_date_local: isoSecond(start + utcOffsetS * 1000),
    timezone: `(GMT${utcOffsetS < 0 ? "-" : "+"}${zone}) Etc/Unknown`,
    utc_offset: utcOffsetS,
    distance: summary.distanceM ?? 0,
    moving_time: Math.round(summary.activeS),
    elapsed_time: Math.round(summary.elapsedS),
    total_elevation_gain: summary.ascentM ?? 0,
    average_speed: averageSpeedMps(summary) ?? 0,
    max_speed: summary.maxSpeedMps ?? 0,
    has_heartrate: summary.avgHr !== undefined,
    average_heartrate: summary.avgHr,
    max_heartrate: summary.maxHr,
    average_cadence: summary.avgCadence,
    average_watts: avgPowerW,
    max_watts: summary.maxPowerW,
    kilojoules: avgPowerW && Math.round((avgPowerW * summary.activeS) / 1000),
    device_watts: avgPowerW === undefined ? undefined : true,
    suffer_score: null,
    manual: workout.manual,
    trainer: summary.indoor,
    private: workout.private,
    device_name: workout.manual ? undefined : workout.device,
    map: { id: `a${workout.id}`, summary_polyline: null, resource_state: 2 },
  };
}

export function detailedActivity(workout: SimWorkout): object {
  const calories = workout.summary.calories ?? 0;
  return { ...activity(workout), resource_state: 3, description: null, calories, laps: laps(workout) };
}

export function laps(workout: SimWorkout): object[] {
  let position = 0;
  const recorded = workout.manual
    ? []
    : workout
        .tracks()
        .flatMap(lapsOf)
        .filter((lap) => lap.length > 0);
  return recorded.map((samples, i) => {
    // A given file is one lap, and its samples may be sparse.
    const totals = recorded.length === 1 ? workout.summary : totalsOf(samples, workout.summary.start);
    position += samples.length;
    return {
      id: int64(String(BigInt(workout.id) * 100n + BigInt(i))),
      name: `Lap ${i + 1}`,
      lap_index: i + 1,
      start_date: isoSecond(totals.start),
      elapsed_time: Math.round(totals.elapsedS),
      moving_time: Math.round(totals.activeS),
      distance: totals.distanceM ?? 0,
      start_index: position - samples.length,
      end_index: position - 1,
      average_speed: averageSpeedMps(totals) ?? 0,
      max_speed: totals.maxSpeedMps ?? 0,
      total_elevation_gain: totals.ascentM ?? 0,
    };
  });
}

const STREAMS: Record<string, (sample: Sample, previous: Sample) => unknown> = {
  time: (sample) => sample.atS,
  distance: (sample) => measured(sample.distanceM, 10),
  latlng: ({ lat, lon }) => (Number.isNaN(lat) ? undefined : [measured(lat, 1e6), measured(lon, 1e6)]),
  altitude: (sample) => measured(sample.altitudeM, 10),
  velocity_smooth: (sample) => measured(sample.speedMps, 1000),
  heartrate: (sample) => measured(sample.heartRate),
  cadence: (sample) => measured(sample.cadence),
  watts: (sample) => measured(sample.powerW),
  moving: (sample, previous) => sample.atS - previous.atS <= 10 && !(sample.speedMps < 0.3),
  grade_smooth: (sample, previous) =>
    measured((100 * (sample.altitudeM - previous.altitudeM)) / Math.max(1, sample.distanceM - previous.distanceM), 10),
};

/** Distance comes unasked. What was never recorded is left out, and a gap in a stream is null. */
export function streams(workout: SimWorkout, keys: string[]): object {
  const samples = workout.tracks().flatMap((track) => track.samples);
  const wanted = Object.entries(STREAMS).filter(([key]) => key === "distance" || keys.includes(key));
  return Object.fromEntries(
    wanted.flatMap(([key, read]) => {
      const data = samples.map((sample, i) => read(sample, samples[i - 1] ?? sample));
      if (data.every((value) => value === undefined)) return [];
      return [[key, { data, series_type: "distance", original_size: data.length, resolution: "high" }]];
    }),
  );
}

const MESSAGES: Record<number, string> = {
  400: "Bad Request",
  401: "Authorization Error",
  403: "Forbidden",
  404: "Record Not Found",
  429: "Rate Limit Exceeded",
};

export function stravaError(status: number, resource: string, field: string, code: string): SimReply {
  return json(status, { message: MESSAGES[status] ?? "Error", errors: [{ resource, field, code }] });
}

export function unknownApp(): SimReply {
  return stravaError(400, "Application", "client_id", "invalid");
}
