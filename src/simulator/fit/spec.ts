import { type Guide, stintsOf } from "./guide.ts";
import type { Physiology, Sport } from "./terms.ts";

/** Unix milliseconds, a date, or ISO 8601 text. */
export type Instant = number | Date | string;

interface LegSpec {
  sport?: Sport;
  /** Time on the timer, pauses excluded. An hour by default. */
  durationS?: number;
  /** Effort as a share of threshold: 0.65 is easy, 1 is an hour's race. */
  intensity?: number;
  /** Placed in the middle of the leg, with a lap for each effort and each rest. */
  intervals?: { count: number; workS: number; restS: number; intensity: number };
  /** Steps to follow, which set the duration and the effort. */
  guide?: Guide;
  /** `atS` is on the timer. */
  pauses?: { atS: number; forS: number }[];
  /** Laps by time. By default they are by distance. */
  lapS?: number;
  /** Treadmill, trainer or pool: no route. */
  indoor?: boolean;
  /** Rides have a power meter by default, runs do not. */
  power?: boolean;
}

export interface WorkoutSpec extends Omit<LegSpec, "sport"> {
  /** A triathlon shares `durationS` among five legs. */
  sport?: Sport | "triathlon";
  /** Any other multisport workout. */
  legs?: LegSpec[];
  start: Instant;
  utcOffsetS?: number;
  /** Its first word names the maker. */
  device?: string;
  heartRate?: boolean;
  athlete?: Partial<Physiology>;
  /** Where the route begins and ends. */
  home?: { lat: number; lon: number };
  seed?: number;
}

export type Leg = LegSpec & Required<Pick<LegSpec, "sport" | "durationS">>;

export const TYPICAL_ATHLETE: Physiology = {
  ftpW: 250,
  restHr: 52,
  thresholdHr: 168,
  maxHr: 188,
  runPaceSPerKm: 270,
  swimPaceSPer100m: 105,
  weightKg: 70,
};

const LONGEST_S = 48 * 3600;
const TRIATHLON: [Sport, number][] = [
  ["swim", 0.17],
  ["transition", 0.02],
  ["ride", 0.49],
  ["transition", 0.01],
  ["run", 0.31],
];

export function legsOf(spec: Omit<WorkoutSpec, "start">): Leg[] {
  const { sport = "run", durationS = 3600, intensity } = spec;
  const given: LegSpec[] =
    spec.legs ??
    (sport === "triathlon"
      ? TRIATHLON.map(([sport, share]) => ({ sport, intensity, durationS: Math.max(1, durationS * share) }))
      : [{ ...spec, sport }]);
  const legs = given.map(({ sport = "run", durationS = 3600, ...leg }) => {
    const stints = leg.guide && stintsOf(leg.guide, sport, { ...TYPICAL_ATHLETE, ...spec.athlete });
    return {
      ...leg,
      sport,
      durationS: stints?.reduce((sum, { seconds }) => sum + seconds, 0) ?? Math.round(durationS),
    };
  });
  if (legs.length === 0 || !legs.every((leg) => leg.durationS >= 1 && leg.durationS <= LONGEST_S)) {
    throw new RangeError("A workout needs at least one leg, each lasting from 1 second to 48 hours.");
  }
  return legs;
}

/** Pauses that fall inside the leg, in order. */
export function pausesOf(leg: Leg): { atS: number; forS: number }[] {
  return (leg.pauses ?? [])
    .map(({ atS, forS }) => ({ atS: Math.round(atS), forS: Math.round(forS) }))
    .filter(({ atS, forS }) => atS > 0 && atS < leg.durationS && forS > 0)
    .sort((a, b) => a.atS - b.atS);
}

export function elapsedSOf(spec: Omit<WorkoutSpec, "start">): number {
  return legsOf(spec).reduce((sum, leg) => pausesOf(leg).reduce((s, p) => s + p.forS, sum + leg.durationS), 0);
}

/** Devices record whole seconds. */
export function wholeSecondMs(instant: Instant): number {
  const ms = new Date(instant).getTime();
  if (Number.isNaN(ms)) throw new RangeError(`"${instant}" is not a time. Use ISO 8601 or Unix milliseconds.`);
  return Math.floor(ms / 1000) * 1000;
}
