import type { Instant } from "./workout.ts";

export const MEASURES = ["sleepS", "hrvRmssdMs", "hrvSdnnMs", "restingHr", "weightKg"] as const;
export type Measure = (typeof MEASURES)[number];

/** What a source is chosen for. RMSSD and SDNN are both HRV, though no factor converts one to the other. */
export const QUANTITIES = ["sleep", "hrv", "restingHr", "weight"] as const;
export type Quantity = (typeof QUANTITIES)[number];

export const QUANTITY_OF: Record<Measure, Quantity> = {
  sleepS: "sleep",
  hrvRmssdMs: "hrv",
  hrvSdnnMs: "hrv",
  restingHr: "restingHr",
  weightKg: "weight",
};

/** The window or way of measuring. With the source and the measure it names a baseline. */
export const METHODS = [
  /** Sleep, without the time awake. */
  "asleep",
  /** Sleep, from its start to its end. */
  "startToEnd",
  /** The mean over the whole sleep. */
  "wholeNight",
  /** The mean over four early hours of the sleep. */
  "firstHours",
  /** The night's lowest. */
  "lowest",
  /** The source's own figure for the day. */
  "daily",
  "unstated",
] as const;
export type Method = (typeof METHODS)[number];

/** One version of what a source says of one measure on one day. A nap is never a reading. */
export interface Reading {
  /** The local date of waking. */
  date: string;
  measure: Measure;
  value: number;
  method: Method;
  /**
   * Of two versions, the one that is higher at the first difference stands, and of equals the one that first arrived
   * later. A missing number is 0. A connection's ranks begin at 0 or above, and an export's below.
   */
  rank: number[];
  /** When the sleep was. Versions that overlap compete by rank. Of sleeps that do not, the longest is the night. */
  span?: Span | undefined;
}

/** The first number of an export's ranks. Whatever a connection to the same source has said stands over it. */
export const EXPORT_RANK = -1;

interface Span {
  start: Instant;
  end: Instant;
}

/** Wide enough for any person. What lies outside is a device's way of saying "none", or is in the wrong unit. */
export const POSSIBLE: Record<Measure, { least: number; most: number }> = {
  sleepS: { least: 60, most: 86_400 },
  hrvRmssdMs: { least: 1, most: 500 },
  hrvSdnnMs: { least: 1, most: 500 },
  restingHr: { least: 20, most: 200 },
  weightKg: { least: 10, most: 500 },
};

export function isPossible({ measure, value }: Pick<Reading, "measure" | "value">): boolean {
  return value >= POSSIBLE[measure].least && value <= POSSIBLE[measure].most;
}

/** An athlete's choice: nothing is collected, it is for them alone, or their coaches see it too. */
export const CONSENTS = ["off", "private", "shared"] as const;
export type Consent = (typeof CONSENTS)[number];
