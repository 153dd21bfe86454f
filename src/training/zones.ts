import type { Sport } from "../vocabulary/sport.ts";
import type { ZonedMeasure } from "../vocabulary/step-terms.ts";
import type { RecordedLeg } from "../vocabulary/workout.ts";
import type { LegDigest } from "./digest.ts";
import {
  HEART_RATE_MONITOR,
  type Histogram,
  heartRateSeries,
  histogram,
  POWER_METER,
  powerSeries,
  type Recorded,
} from "./series.ts";
import { forSport, type ResolvedThresholds, type Threshold } from "./thresholds.ts";
import { flatSpeeds, LONGEST_LENGTH_S, runTrack } from "./track.ts";
import { zoneStarts } from "./zone-sets.ts";

interface Zone {
  /** Counted from 1. */
  zone: number;
  /** Whole beats a minute or watts, both ends included. The top zone has no end. */
  from: number;
  to: number | null;
  seconds: number;
}

/** Null without the samples or the threshold. Power zones are for rides: an FTP says nothing about run power. */
export type TimeInZones = Record<"heartRate" | "power", { threshold: Threshold; zones: Zone[] } | null>;

export type ZoneSeconds = Record<ZonedMeasure, number[] | null>;

type PaceZones = { sport: "run" | "swim"; threshold: Threshold; zones: Zone[] } | null;
type Sampled = Recorded & Pick<RecordedLeg, "sport" | "lengths"> & Partial<Pick<RecordedLeg, "jumpsS">>;

/** Exact for heart rate. A digest counts power in steps of 10 W, and a step that spans two zones is shared out. */
export function timeInZones(
  sport: Sport,
  { heartRate, power }: Pick<LegDigest, "heartRate" | "power">,
  thresholds: ResolvedThresholds,
): TimeInZones {
  const { thresholdHr, ftpW, zones } = forSport(thresholds, sport);
  return {
    heartRate: split(heartRate, thresholdHr, zoneStarts("heartRate", sport, zones)),
    power: sport === "ride" ? split(power, ftpW, zoneStarts("power", sport, zones)) : null,
  };
}

/** Exact for power too, and with pace, for a caller that has the samples at hand. */
export function timeInZonesOfStreams(leg: Sampled, thresholds: ResolvedThresholds): TimeInZones & { pace: PaceZones } {
  const [beats, watts] = [heartRateSeries(leg), powerSeries(leg)];
  const heartRate = beats && histogram(beats.values, 1, HEART_RATE_MONITOR.highest);
  const power = watts && histogram(watts.values, 1, POWER_METER.highest);
  return { ...timeInZones(leg.sport, { heartRate, power }, thresholds), pace: timeInPaceZones(leg, thresholds) };
}

function split(spent: Histogram | null, threshold: Threshold | null, percents: number[]): TimeInZones["power"] {
  if (!spent?.seconds.length || !threshold) return null;
  const starts = [0, ...percents.map((percent) => Math.ceil((percent * threshold.value) / 100))];
  let earlier = 0;
  const zones = starts.map((from, i) => {
    const next = starts[i + 1];
    // Rounding the running total, not each zone, keeps the zones adding up to the whole.
    const seconds = Math.round(secondsBelow(spent, next ?? Number.POSITIVE_INFINITY)) - earlier;
    earlier += seconds;
    return { zone: i + 1, from, to: next === undefined ? null : next - 1, seconds };
  });
  return { threshold, zones };
}

function secondsBelow({ from, step, seconds }: Histogram, bound: number): number {
  const steps = Math.min(seconds.length, (bound - from) / step);
  let sum = 0;
  for (let i = 0; i < steps; i++) sum += (seconds[i] ?? 0) * Math.min(1, steps - i);
  return sum;
}

/** Speeds are counted in centimetres a second, up to this many. */
const FASTEST_CM_PER_S = 1200;

/** As a speed in centimetres a second. Null for a sport that has no pace zones. */
export function paceThreshold(sport: Sport, { runPaceSPerKm, swimPaceSPer100m }: ResolvedThresholds): Threshold | null {
  const pace = sport === "swim" ? swimPaceSPer100m : sport === "run" ? runPaceSPerKm : null;
  return pace && { ...pace, value: (sport === "swim" ? 10_000 : 100_000) / pace.value };
}

/** The seconds in each zone, from the first. A measure is null without its samples or its threshold. */
export function secondsInZones(sport: Sport, digest: LegDigest, thresholds: ResolvedThresholds): ZoneSeconds {
  const { heartRate, power } = timeInZones(sport, digest, thresholds);
  const pace = split(
    digest.pace ?? null,
    paceThreshold(sport, thresholds),
    zoneStarts("pace", sport, thresholds.zones),
  );
  const secondsOf = (found: TimeInZones["power"]): number[] | null =>
    found?.zones.map(({ seconds }) => seconds) ?? null;
  return { heartRate: secondsOf(heartRate), power: secondsOf(power), pace: secondsOf(pace) };
}

/** In metres a second, with the threshold as it was entered. A run's speeds allow for the grade, as its load does. */
function timeInPaceZones(leg: Sampled, thresholds: ResolvedThresholds): PaceZones {
  const isSwim = leg.sport === "swim";
  const threshold = isSwim ? thresholds.swimPaceSPer100m : thresholds.runPaceSPerKm;
  const speed = paceThreshold(leg.sport, thresholds);
  if (!threshold || !speed) return null;
  const track = isSwim ? null : runTrack({ jumpsS: [], ...leg });
  const swum = leg.lengths.flatMap(({ distanceM, elapsedS }) =>
    distanceM && elapsedS < LONGEST_LENGTH_S ? Array<number>(Math.round(elapsedS)).fill(distanceM / elapsedS) : [],
  );
  const speeds = Float64Array.from(track ? flatSpeeds(track) : swum, (speed) => Math.max(0, speed * 100));
  const found = split(histogram(speeds, 1, FASTEST_CM_PER_S), speed, zoneStarts("pace", leg.sport, thresholds.zones));
  return (
    found && {
      sport: isSwim ? "swim" : "run",
      threshold,
      zones: found.zones.map((zone) => ({ ...zone, from: zone.from / 100, to: zone.to && zone.to / 100 })),
    }
  );
}
