import type { Sport } from "../vocabulary/sport.ts";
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
import { flatSpeeds, runTrack } from "./track.ts";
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

/** Speeds are counted in centimetres a second, up to this many. */
const FASTEST_CM_PER_S = 1200;
/** A longer one holds a rest that the watch missed. */
const LONGEST_LENGTH_S = 300;

/** In metres a second, with the threshold as it was entered. A run's speeds allow for the grade, as its load does. */
function timeInPaceZones(leg: Sampled, { runPaceSPerKm, swimPaceSPer100m, zones }: ResolvedThresholds): PaceZones {
  const isSwim = leg.sport === "swim";
  const threshold = isSwim ? swimPaceSPer100m : leg.sport === "run" ? runPaceSPerKm : null;
  if (!threshold) return null;
  const track = isSwim ? null : runTrack({ jumpsS: [], ...leg });
  const swum = leg.lengths.flatMap(({ distanceM, elapsedS }) =>
    distanceM && elapsedS < LONGEST_LENGTH_S ? Array<number>(Math.round(elapsedS)).fill(distanceM / elapsedS) : [],
  );
  const speeds = Float64Array.from(track ? flatSpeeds(track) : swum, (speed) => Math.max(0, speed * 100));
  const value = (isSwim ? 10_000 : 100_000) / threshold.value;
  const found = split(
    histogram(speeds, 1, FASTEST_CM_PER_S),
    { ...threshold, value },
    zoneStarts("pace", leg.sport, zones),
  );
  return (
    found && {
      sport: isSwim ? "swim" : "run",
      threshold,
      zones: found.zones.map((zone) => ({ ...zone, from: zone.from / 100, to: zone.to && zone.to / 100 })),
    }
  );
}
