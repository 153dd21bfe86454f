import type { Sport } from "../../vocabulary/sport.ts";
import { CHANNELS, type Channel, type RecordedLeg, type Streams, UNKNOWN_DETAILS } from "../../vocabulary/workout.ts";
import { digestLeg } from "../digest.ts";
import type { ScorableLeg } from "../load.ts";
import {
  type DatedThresholds,
  EMPTY_ENTRY,
  type ResolvedThresholds,
  resolveThresholds,
  type Sex,
} from "../thresholds.ts";

export const START = Date.UTC(2025, 5, 1, 8);

export function times(count: number, everyS = 1, fromS = 0): number[] {
  return Array.from({ length: count }, (_, i) => fromS + i * everyS);
}

/** A made-up leg with a sample at each of `timeS`, whose timer never stopped. */
export function legOf(
  sport: Sport,
  timeS: number[],
  channels: Partial<Record<Channel, (timeS: number) => number>>,
  overrides: Partial<RecordedLeg> = {},
): RecordedLeg {
  const streams: Streams = { timeS: Float64Array.from(timeS) };
  for (const channel of CHANNELS) {
    const valueAt = channels[channel];
    if (valueAt) streams[channel] = Float64Array.from(timeS, valueAt);
  }
  const elapsedS = (timeS.at(-1) ?? 0) + 1;
  const unknown = { distanceM: null, ascentM: null, avgHr: null, maxHr: null, avgPowerW: null, weightedPowerW: null };
  return {
    ...unknown,
    ...UNKNOWN_DETAILS,
    sportInferred: false,
    sport,
    indoor: false,
    startTime: START,
    elapsedS,
    activeS: elapsedS,
    spans: [[START, START + elapsedS * 1000]],
    streams,
    jumpsS: [],
    noise: 0,
    laps: [],
    lengths: [],
    derived: [],
    ...overrides,
  };
}

/** The timer ran for these stretches, in the leg's seconds. */
export function timed(...stretches: [number, number][]): Pick<RecordedLeg, "spans" | "activeS"> {
  return {
    spans: stretches.map(([from, to]) => [START + from * 1000, START + to * 1000]),
    activeS: stretches.reduce((sum, [from, to]) => sum + to - from, 0),
  };
}

/** As it is read back from the database. */
export function scorable(leg: RecordedLeg): ScorableLeg {
  return { ...leg, digest: JSON.parse(JSON.stringify(digestLeg(leg))), rpe: null };
}

export function summaryOf(sport: Sport, known: Partial<ScorableLeg>): ScorableLeg {
  const unknown = { activeS: null, distanceM: null, avgHr: null, avgPowerW: null, weightedPowerW: null };
  return { ...unknown, sport, indoor: false, digest: null, rpe: null, ...known };
}

export function entry(date: string, values: Partial<DatedThresholds>): DatedThresholds {
  return { date, ...EMPTY_ENTRY, ...values };
}

export function thresholdsOf(values: Partial<DatedThresholds>, sex: Sex | null = null): ResolvedThresholds {
  const date = "2025-06-01";
  return resolveThresholds({ entered: [entry(date, values)], date, device: null, sex, birthYear: null });
}
