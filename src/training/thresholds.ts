import type { Sport } from "../vocabulary/sport.ts";
import type { DeviceSettings } from "../vocabulary/workout.ts";
import { addDays, type DateRange } from "./dates.ts";
import { type OwnZones, ZONE_SETS } from "./zone-sets.ts";

export interface Thresholds {
  ftpW: number | null;
  restHr: number | null;
  maxHr: number | null;
  thresholdHr: number | null;
  runPaceSPerKm: number | null;
  swimPaceSPer100m: number | null;
}

/** In its own sport, each takes the place of `thresholdHr`. */
export const SPORT_HEART_RATES = ["runThresholdHr", "rideThresholdHr", "swimThresholdHr"] as const;
export type SportHeartRate = (typeof SPORT_HEART_RATES)[number];

/** A null field says nothing: the value of an earlier entry carries on. So does each set of zones. */
export type ThresholdEntry = Thresholds & Record<SportHeartRate, number | null> & { zones: OwnZones | null };
export type DatedThresholds = ThresholdEntry & { date: string };

export const EMPTY_ENTRY: ThresholdEntry = {
  ftpW: null,
  restHr: null,
  maxHr: null,
  thresholdHr: null,
  runPaceSPerKm: null,
  swimPaceSPer100m: null,
  runThresholdHr: null,
  rideThresholdHr: null,
  swimThresholdHr: null,
  zones: null,
};

export type Sex = "male" | "female";

/** `device` is the recording's own file. `derived` is worked out from the other heart rates. */
type ThresholdSource = "entered" | "device" | "age" | "derived" | "default";

export interface Threshold {
  value: number;
  source: ThresholdSource;
}

/** The values in force on one day. Always `restHr < thresholdHr < maxHr`. */
export interface ResolvedThresholds extends Record<SportHeartRate, Threshold | null> {
  ftpW: Threshold | null;
  restHr: Threshold;
  maxHr: Threshold;
  thresholdHr: Threshold;
  runPaceSPerKm: Threshold | null;
  swimPaceSPer100m: Threshold | null;
  zones: OwnZones;
  sex: Sex | null;
}

export interface ThresholdSources {
  entered: readonly DatedThresholds[];
  date: string;
  device: DeviceSettings | null;
  sex: Sex | null;
  birthYear: number | null;
}

/** What a person can have. A value outside is a slip of the keyboard or a device's placeholder. */
export const THRESHOLD_LIMITS: Record<keyof Thresholds | SportHeartRate, { min: number; max: number }> = {
  ftpW: { min: 30, max: 700 },
  restHr: { min: 25, max: 120 },
  maxHr: { min: 100, max: 230 },
  thresholdHr: { min: 80, max: 220 },
  runPaceSPerKm: { min: 140, max: 1200 },
  swimPaceSPer100m: { min: 45, max: 400 },
  runThresholdHr: { min: 80, max: 220 },
  rideThresholdHr: { min: 80, max: 220 },
  swimThresholdHr: { min: 80, max: 220 },
};

export function isWithinLimits(field: keyof Thresholds, value: number): boolean {
  return value >= THRESHOLD_LIMITS[field].min && value <= THRESHOLD_LIMITS[field].max;
}

const HEART_RATES = ["restHr", "thresholdHr", "maxHr"] as const;
type HeartRate = (typeof HEART_RATES)[number];
type HeartRates = Partial<Record<HeartRate, Threshold>>;

const DEFAULT_REST_HR = 60;
const DEFAULT_MAX_HR = 190;
/** Where threshold lies between rest and maximum. */
const THRESHOLD_SHARE = 0.85;
/** A guessed maximum this close to a known threshold is too low. */
const LEAST_HEADROOM_BPM = 5;

export function resolveThresholds({ entered, date, device, sex, birthYear }: ThresholdSources): ResolvedThresholds {
  const { heartRates, ...others } = enteredOn(entered, date);
  for (const field of ["maxHr", "restHr", "thresholdHr"] as const) {
    const value = device?.[field] ?? null;
    if (value !== null && isWithinLimits(field, value)) offer(heartRates, field, { value, source: "device" });
  }

  const ceiling = (heartRates.thresholdHr ?? heartRates.maxHr)?.value ?? DEFAULT_MAX_HR;
  const restHr: Threshold = heartRates.restHr ?? {
    value: ceiling > DEFAULT_REST_HR ? DEFAULT_REST_HR : ceiling / 2,
    source: "default",
  };
  const maxHr = heartRates.maxHr ?? guessMaxHr(restHr.value, heartRates.thresholdHr?.value, date, birthYear);
  const thresholdHr: Threshold = heartRates.thresholdHr ?? {
    value: restHr.value + THRESHOLD_SHARE * (maxHr.value - restHr.value),
    source: "derived",
  };
  return { ...others, restHr, maxHr, thresholdHr, sex };
}

/** With the sport's own threshold heart rate, where it has one. A maximum that is not above it gives way. */
export function forSport(thresholds: ResolvedThresholds, sport: Sport): ResolvedThresholds {
  const thresholdHr =
    sport === "run" || sport === "ride" || sport === "swim" ? thresholds[`${sport}ThresholdHr`] : null;
  const { restHr, maxHr } = thresholds;
  if (!thresholdHr || thresholdHr.value <= restHr.value) return thresholds;
  if (maxHr.value >= thresholdHr.value + (maxHr.source === "entered" ? 1 : LEAST_HEADROOM_BPM)) {
    return { ...thresholds, thresholdHr };
  }
  const value = restHr.value + (thresholdHr.value - restHr.value) / THRESHOLD_SHARE;
  return { ...thresholds, thresholdHr, maxHr: { value, source: "derived" } };
}

function guessMaxHr(rest: number, threshold: number | undefined, date: string, birthYear: number | null): Threshold {
  const age = birthYear === null ? 0 : Number(date.slice(0, 4)) - birthYear;
  const guess: Threshold =
    age >= 5 && age <= 110
      ? { value: (2080 - 7 * age) / 10, source: "age" }
      : { value: DEFAULT_MAX_HR, source: "default" };
  if (guess.value >= (threshold ?? rest) + LEAST_HEADROOM_BPM) return guess;
  return { value: rest + ((threshold ?? guess.value + rest) - rest) / THRESHOLD_SHARE, source: "derived" };
}

/** Takes the value unless the field is settled or the value contradicts one taken before it. */
function offer(taken: HeartRates, field: HeartRate, threshold: Threshold): void {
  const rank = HEART_RATES.indexOf(field);
  const fits = HEART_RATES.every((other, otherRank) => {
    const value = taken[other]?.value;
    return value === undefined || (otherRank < rank ? value < threshold.value : value > threshold.value);
  });
  if (fits) taken[field] ??= threshold;
}

type Entered = Omit<ResolvedThresholds, HeartRate | "sex"> & { heartRates: HeartRates };

function enteredOn(entered: readonly DatedThresholds[], date: string): Entered {
  const oldestFirst = entered.toSorted((a, b) => (a.date < b.date ? -1 : 1));
  // The latest entry on or before the day has the first say; failing those, the earliest after it.
  const bySay = [
    ...oldestFirst.filter((entry) => entry.date <= date).reverse(),
    ...oldestFirst.filter((entry) => entry.date > date),
  ];
  type Field = keyof typeof THRESHOLD_LIMITS;
  const entryFor = (field: Field): DatedThresholds | undefined => bySay.find((entry) => entry[field]);
  const inForce = (field: Field): Threshold | null => {
    const value = entryFor(field)?.[field];
    return value ? { value, source: "entered" } : null;
  };

  // Heart rates from different entries may contradict each other. The entry with the earlier say wins.
  const heartRates: HeartRates = {};
  for (const entry of bySay) {
    for (const field of HEART_RATES) {
      const value = entry[field];
      if (value && entry === entryFor(field)) offer(heartRates, field, { value, source: "entered" });
    }
  }
  const zones: OwnZones = {};
  for (const set of ZONE_SETS) {
    // Unlike a threshold, a set of zones has a default for the days before it.
    const starts = bySay.find((entry) => entry.date <= date && entry.zones?.[set])?.zones?.[set];
    if (starts) zones[set] = starts;
  }
  return {
    ftpW: inForce("ftpW"),
    runPaceSPerKm: inForce("runPaceSPerKm"),
    swimPaceSPer100m: inForce("swimPaceSPer100m"),
    runThresholdHr: inForce("runThresholdHr"),
    rideThresholdHr: inForce("rideThresholdHr"),
    swimThresholdHr: inForce("swimThresholdHr"),
    zones,
    heartRates,
  };
}

/** The shortest range that holds every day whose thresholds differ between two lists of entries; null if none do. */
export function changedRange(
  before: readonly DatedThresholds[],
  after: readonly DatedThresholds[],
): DateRange<string | null> | null {
  const valuesOn = (entries: readonly DatedThresholds[], date: string | null): string => {
    const { heartRates, ...others } = enteredOn(entries, date ?? "");
    return JSON.stringify([others, HEART_RATES.map((field) => heartRates[field])]);
  };
  // Values change only on an entry's date. Null stands for all the days before the first.
  const starts = [null, ...new Set([...before, ...after].map((entry) => entry.date).sort())];
  const differs = starts.map((start) => valuesOn(before, start) !== valuesOn(after, start));
  if (!differs.includes(true)) return null;
  const end = starts[differs.lastIndexOf(true) + 1];
  return { from: starts[differs.indexOf(true)] ?? null, to: end ? addDays(end, -1) : null };
}

/** For a workout that is for nobody in particular. */
export const NO_THRESHOLDS = resolveThresholds({ entered: [], date: "", device: null, sex: null, birthYear: null });
