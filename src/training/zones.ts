import type { Sport } from "../vocabulary/sport.ts";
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

/** Exact for power too, for a caller that has the samples at hand. */
export function timeInZonesOfStreams(leg: Recorded & { sport: Sport }, thresholds: ResolvedThresholds): TimeInZones {
  const [beats, watts] = [heartRateSeries(leg), powerSeries(leg)];
  const heartRate = beats && histogram(beats.values, 1, HEART_RATE_MONITOR.highest);
  const power = watts && histogram(watts.values, 1, POWER_METER.highest);
  return timeInZones(leg.sport, { heartRate, power }, thresholds);
}

function split(spent: Histogram | null, threshold: Threshold | null, percents: number[]): TimeInZones["power"] {
  if (!spent?.seconds.length || !threshold) return null;
  const starts = [0, ...percents.map((percent) => Math.ceil((percent * threshold.value) / 100))];
  // Rounding the running total, not each zone, keeps the zones adding up to the whole.
  const secondsBelow = (bound: number): number =>
    Math.round(
      spent.seconds.reduce((sum, seconds, i) => {
        return sum + seconds * Math.max(0, Math.min(1, (bound - spent.from) / spent.step - i));
      }, 0),
    );
  const zones = starts.map((from, i) => {
    const next = starts[i + 1];
    const seconds = secondsBelow(next ?? Number.POSITIVE_INFINITY) - secondsBelow(from);
    return { zone: i + 1, from, to: next === undefined ? null : next - 1, seconds };
  });
  return { threshold, zones };
}
