import type { Sport } from "./sport.ts";

/** Milliseconds since the Unix epoch. Only the API and the command line turn these into ISO 8601. */
export type Instant = number;

/** A stretch during which the timer ran. */
export type Span = readonly [start: Instant, end: Instant];

/** What a leg or a lap adds up to. An unknown value is `null`, never 0. */
export interface Totals {
  startTime: Instant;
  elapsedS: number;
  /** Time with pauses left out. */
  activeS: number;
  distanceM: number | null;
  ascentM: number | null;
  avgHr: number | null;
  maxHr: number | null;
  avgPowerW: number | null;
}

export const CHANNELS = [
  "heartRate",
  "powerW",
  "speedMps",
  "distanceM",
  "altitudeM",
  "cadence",
  "latitude",
  "longitude",
  "temperatureC",
] as const;

export type Channel = (typeof CHANNELS)[number];

/**
 * Samples as columns of equal length. `timeS` counts from the leg's start and strictly rises. A channel that was
 * never recorded is absent; a missing sample is NaN. Samples taken while paused may be present: see `spans`.
 * `distanceM` is cumulative from the leg's start.
 */
export type Streams = { timeS: Float64Array } & { [C in Channel]?: Float64Array };

export interface PoolLength {
  startTime: Instant;
  elapsedS: number;
  /** Null for a rest at the wall. */
  distanceM: number | null;
  strokes: number | null;
}

/** One sport inside a workout, as one source recorded it. */
export interface RecordedLeg extends Totals {
  sport: Sport;
  /** On a treadmill, a trainer or in a virtual world, where pace and grade say little about effort. */
  indoor: boolean;
  /** The device's own figure, if it gave one. */
  weightedPowerW: number | null;
  /** In order, disjoint and never empty. */
  spans: Span[];
  streams: Streams;
  laps: Totals[];
  lengths: PoolLength[];
  /** The totals that were worked out from the samples, because the device's were missing or impossible. */
  derived: (keyof Totals)[];
}

/** The athlete's settings, as the device held them that day. */
export interface DeviceSettings {
  maxHr: number | null;
  restHr: number | null;
  thresholdHr: number | null;
  ftpW: number | null;
}

/** What one original holds, whatever its format. */
export interface Workout {
  /** `fit`, `tcx`, `gpx`, or `json` for a provider that has no files. */
  format: string;
  /** Cut short or corrupt: the legs cover the readable part. */
  damaged: boolean;
  warnings: string[];
  name: string | null;
  /** Maker and model, such as "Garmin Edge 810". */
  device: string | null;
  /** Local time minus UTC as the device stated it, which may be wrong. */
  utcOffsetS: number | null;
  /** The device knew no time zone, so the times are what its face showed, given as UTC. */
  wallClock?: true | undefined;
  settings: DeviceSettings;
  /** In order and never empty. */
  legs: RecordedLeg[];
}

/** What a provider or a person says about a workout, apart from any file. It is stored as JSON. */
export interface Summary {
  name: string | null;
  device: string | null;
  sport: Sport;
  indoor: boolean;
  startTime: Instant;
  utcOffsetS: number | null;
  elapsedS: number | null;
  activeS: number | null;
  distanceM: number | null;
  ascentM: number | null;
  avgHr: number | null;
  maxHr: number | null;
  avgPowerW: number | null;
  weightedPowerW: number | null;
}

/** What a summary holds where its source says nothing. */
export const UNKNOWN_TOTALS = {
  name: null,
  device: null,
  utcOffsetS: null,
  elapsedS: null,
  activeS: null,
  distanceM: null,
  ascentM: null,
  avgHr: null,
  maxHr: null,
  avgPowerW: null,
  weightedPowerW: null,
} satisfies Partial<Summary>;
