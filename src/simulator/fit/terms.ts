export const SPORTS = ["run", "ride", "swim", "walk", "strength", "transition", "other"] as const;
export type Sport = (typeof SPORTS)[number];

export interface Physiology {
  ftpW: number;
  restHr: number;
  thresholdHr: number;
  maxHr: number;
  runPaceSPerKm: number;
  swimPaceSPer100m: number;
  weightKg: number;
}
