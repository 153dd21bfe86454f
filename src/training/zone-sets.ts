import type { Sport } from "../vocabulary/sport.ts";
import type { ZonedMeasure } from "../vocabulary/step-terms.ts";

/**
 * Where zone 2 and each later one start, in percent of threshold: for pace, of its speed. Those for heart rate in
 * runs and rides are Joe Friel's, and those for power Andrew Coggan's.
 */
export const DEFAULT_ZONES = {
  runPace: [78, 88, 95, 101, 110],
  runHeartRate: [85, 90, 95, 100],
  ridePower: [55, 75, 90, 105, 120, 150],
  rideHeartRate: [81, 90, 94, 100],
  swimPace: [87, 94, 98, 103],
  otherHeartRate: [68, 83, 94, 105],
};
export type ZoneSet = keyof typeof DEFAULT_ZONES;
export const ZONE_SETS = Object.keys(DEFAULT_ZONES) as ZoneSet[];

/** The sets that someone has changed for an athlete. */
export type OwnZones = { [Set in ZoneSet]?: number[] | undefined };

function zoneSetOf(measure: ZonedMeasure, sport: Sport): ZoneSet {
  if (measure === "power") return "ridePower";
  if (measure === "pace") return sport === "swim" ? "swimPace" : "runPace";
  return sport === "run" || sport === "ride" ? `${sport}HeartRate` : "otherHeartRate";
}

export function zoneStarts(measure: ZonedMeasure, sport: Sport, own: OwnZones): number[] {
  const set = zoneSetOf(measure, sport);
  return own[set] ?? DEFAULT_ZONES[set];
}

/** How far a target in the top zone reaches, over that zone's start. */
const TOP_ZONE_WIDTH: Record<ZonedMeasure, number> = { pace: 1.15, power: 1.35, heartRate: 1.08 };
const FIRST_ZONE_WIDTH = 0.75;

/** Every zone's bounds. The first and the last are open, but a target needs both its ends. */
export function zonePercents(measure: ZonedMeasure, sport: Sport, own: OwnZones): number[] {
  const starts = zoneStarts(measure, sport, own);
  return [Math.min(...starts) * FIRST_ZONE_WIDTH, ...starts, Math.max(...starts) * TOP_ZONE_WIDTH[measure]];
}
