import type { Sport } from "./terms.ts";

/** One second of a workout. What the device did not measure is NaN. */
export interface Sample {
  /** Seconds since the workout began, pauses included. */
  atS: number;
  lat: number;
  lon: number;
  altitudeM: number;
  /** Since the workout began, across legs. */
  distanceM: number;
  speedMps: number;
  heartRate: number;
  /** Turns of the crank, strokes, or steps of one foot, a minute. */
  cadence: number;
  powerW: number;
}

/** The samples of one leg. Two samples more than a second apart have a pause between them. */
export interface Track {
  sport: Sport;
  indoor: boolean;
  samples: Sample[];
  /** The index of each lap's first sample. */
  lapStarts: number[];
  /** The step of a guide that each lap belongs to. */
  lapSteps?: number[];
}

export interface Totals {
  /** Unix milliseconds. */
  start: number;
  elapsedS: number;
  activeS: number;
  distanceM?: number;
  ascentM?: number;
  descentM?: number;
  maxSpeedMps?: number;
  avgHr?: number;
  maxHr?: number;
  avgCadence?: number;
  avgPowerW?: number;
  maxPowerW?: number;
  calories?: number;
}

export interface LegSummary extends Totals {
  sport: Sport;
  indoor: boolean;
}

export interface Summary extends Totals {
  sport: Sport | "multisport";
  indoor: boolean;
  utcOffsetS: number;
  /** Empty unless the sport is multisport. */
  legs: LegSummary[];
}

/** Totals of consecutive samples, each standing for the second that follows it. `start` is the workout's. */
export function totalsOf(samples: Sample[], start: number): Totals {
  const first = samples[0];
  const last = samples.at(-1);
  if (!first || !last) return { start, elapsedS: 0, activeS: 0 };
  let [hr, cadence, power, maxHr, maxPower, maxSpeed, ascent, descent] = [0, 0, 0, 0, 0, 0, 0, 0];
  let altitudeM = first.altitudeM;
  for (const sample of samples) {
    hr += sample.heartRate;
    cadence += sample.cadence;
    power += sample.powerW;
    maxHr = Math.max(maxHr, sample.heartRate);
    maxPower = Math.max(maxPower, sample.powerW);
    maxSpeed = Math.max(maxSpeed, sample.speedMps);
    ascent += Math.max(0, sample.altitudeM - altitudeM);
    descent += Math.max(0, altitudeM - sample.altitudeM);
    altitudeM = sample.altitudeM;
  }
  const activeS = samples.length;
  return {
    start: start + first.atS * 1000,
    elapsedS: last.atS + 1 - first.atS,
    activeS,
    distanceM: measured(last.distanceM + last.speedMps - first.distanceM, 100),
    ascentM: measured(ascent),
    descentM: measured(descent),
    maxSpeedMps: measured(maxSpeed, 1000),
    avgHr: measured(hr / activeS),
    maxHr: measured(maxHr),
    avgCadence: measured(cadence / activeS),
    avgPowerW: measured(power / activeS),
    maxPowerW: measured(maxPower),
    // A kilojoule at the pedals costs about a kilocalorie; without power, a rough figure from heart rate.
    calories: measured(power / 1000) ?? measured((hr - 50 * activeS) / 500),
  };
}

export function lapsOf(track: Track): Sample[][] {
  return track.lapStarts.map((from, i) => track.samples.slice(from, track.lapStarts[i + 1]));
}

export function summaryOf(legs: LegSummary[], utcOffsetS: number): Summary | undefined {
  const first = legs[0];
  const last = legs.at(-1);
  if (!first || !last) return undefined;
  if (legs.length === 1) return { ...first, utcOffsetS, legs: [] };
  const sum = (of: (leg: LegSummary) => number | undefined): number => legs.reduce((s, leg) => s + (of(leg) ?? 0), 0);
  const activeS = sum((leg) => leg.activeS);
  return {
    sport: "multisport",
    indoor: false,
    start: first.start,
    elapsedS: (last.start - first.start) / 1000 + last.elapsedS,
    activeS,
    distanceM: measured(
      sum((leg) => leg.distanceM),
      100,
    ),
    ascentM: sum((leg) => leg.ascentM),
    descentM: sum((leg) => leg.descentM),
    avgHr: Math.round(sum((leg) => (leg.avgHr ?? 0) * leg.activeS) / activeS) || undefined,
    maxHr: Math.max(...legs.map((leg) => leg.maxHr ?? 0)) || undefined,
    calories: sum((leg) => leg.calories) || undefined,
    utcOffsetS,
    legs,
  };
}

export function averageSpeedMps(totals: Totals): number | undefined {
  return measured((totals.distanceM ?? Number.NaN) / totals.activeS, 1000);
}

/** Rounded to 1/`scale`, or undefined for NaN. */
export function measured(value: number, scale = 1): number | undefined {
  return Number.isFinite(value) ? Math.round(value * scale) / scale : undefined;
}
