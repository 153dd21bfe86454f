import type { Sport } from "./sport.ts";

export const CURVE_KINDS = ["power", "speed", "heartRate"] as const;
export type CurveKind = (typeof CURVE_KINDS)[number];

/** What is worth comparing in each sport. A ride's speed is the wind's and the hill's, and a gym's pulse is no feat. */
export const MEANINGFUL: Partial<Record<Sport, CurveKind[]>> = {
  run: ["speed", "power", "heartRate"],
  ride: ["power", "heartRate"],
  swim: ["speed", "heartRate"],
  row: ["power", "heartRate"],
  ski: ["heartRate"],
};

/** A best time over a distance is a matter of speed. */
export function curveKindOf({ kind }: { kind: "distance" | "power" | "heartRate" }): CurveKind {
  return kind === "distance" ? "speed" : kind;
}

export type ExcludedBests = { kind: CurveKind; upToS: number | null }[];

export function isExcluded(excluded: ExcludedBests, kind: CurveKind, durationS: number): boolean {
  return excluded.some((one) => one.kind === kind && (one.upToS === null || durationS <= one.upToS));
}
