import type { Sport } from "../../../vocabulary/sport.ts";

export const MILE_M = 1609.344;
export const YARD_M = 0.9144;

/** What a pace may be timed over, in metres. */
export const PACE_UNITS = { km: 1000, mi: MILE_M, "100m": 100, "100yd": 100 * YARD_M, "500m": 500, "400m": 400 };
export type PaceUnit = keyof typeof PACE_UNITS;

/** In metres a second. */
export const SPEED_UNITS = { "km/h": 1000 / 3600, mph: MILE_M / 3600 };

export function usualPaceUnit(sport: Sport, imperial = false): PaceUnit {
  if (sport === "row") return "500m";
  if (sport === "swim") return imperial ? "100yd" : "100m";
  return imperial ? "mi" : "km";
}

export function rounded(value: number, decimals: number): number {
  return Math.round(value * 10 ** decimals) / 10 ** decimals;
}
