import type { Sport } from "../vocabulary/sport.ts";
import { addDays } from "./dates.ts";
import type { LegDigest } from "./digest.ts";
import type { BestMean, BestTime } from "./efforts.ts";
import { criticalSwimSpeed, thresholdPaceAt, vdotOf } from "./performance.ts";
import { isWithinLimits, type ResolvedThresholds, type Thresholds } from "./thresholds.ts";

/** A value for a person to accept or ignore. None is ever applied: estimates from easy training inflate load. */
export interface Suggestion {
  field: keyof Thresholds;
  /** Whole, and within the field's limits. */
  value: number;
  basis: "bestEffort" | "race" | "swimTest" | "deviceFtp";
  /** The figures it was worked out from. */
  evidence: Record<string, number>;
  /** The activity that shows it. Null for a result that was typed in. */
  seenIn: { activityId: string; date: string } | null;
}

export interface PastLeg {
  activityId: string;
  date: string;
  sport: Sport;
  indoor: boolean;
  digest: LegDigest | null;
  /** The FTP set on the device that recorded it. */
  deviceFtpW: number | null;
}

/** Older efforts say little about today. */
export const SUGGESTION_DAYS = 90;
/** A smaller gain is not worth a question. */
const LEAST_GAIN = 0.01;

/** An effort shows only that the athlete can do at least that much, so none ever suggests a worse value. */
export function suggestThresholds(legs: readonly PastLeg[], current: ResolvedThresholds, today: string): Suggestion[] {
  const since = addDays(today, 1 - SUGGESTION_DAYS);
  const latestFirst = legs
    .filter(({ date }) => date >= since && date <= today)
    .sort((a, b) => b.date.localeCompare(a.date) || a.activityId.localeCompare(b.activityId));

  const best = new Map<Suggestion["field"], Suggestion>();
  for (const found of [...latestFirst.flatMap(fromEfforts), ...fromBestSwims(latestFirst)]) {
    const rival = best.get(found.field);
    const inForce = current[found.field];
    if (inForce && gain(found, inForce.value) < LEAST_GAIN) continue;
    if (!rival || gain(found, rival.value) > 0) best.set(found.field, found);
  }
  const maxHr = best.get("maxHr")?.value ?? current.maxHr.value;
  if ((best.get("thresholdHr")?.value ?? 0) >= maxHr) best.delete("thresholdHr");

  const ride = latestFirst.find(({ sport, deviceFtpW }) => sport === "ride" && deviceFtpW);
  const ftpW = ride?.deviceFtpW ?? 0;
  const fromDevice = suggestion("ftpW", ftpW, "deviceFtp", { ftpW }, ride);
  return [...best.values(), ...fromDevice.filter(({ value }) => value !== current.ftpW?.value)];
}

/** Threshold pace from a running race. Null unless it took 4 minutes to 4 hours, at a human speed. */
export function suggestFromRace(race: BestTime): Suggestion | null {
  return fromRun(race, "race")[0] ?? null;
}

/** Swim pace from an all-out 400 m and 200 m. Null unless the 400 m took more than twice as long. */
export function suggestFromSwimTest(time400S: number, time200S: number): Suggestion | null {
  return fromSwims(time400S, time200S, "swimTest")[0] ?? null;
}

function gain({ field, value }: Suggestion, over: number): number {
  const isPace = field === "runPaceSPerKm" || field === "swimPaceSPer100m";
  return (isPace ? over / value : value / over) - 1;
}

function fromEfforts(leg: PastLeg): Suggestion[] {
  if (!leg.digest) return [];
  const { power, heartRate, distances } = leg.digest.best;
  const from = (field: Suggestion["field"], means: BestMean[], durationS: number, share = 1): Suggestion[] =>
    means
      .filter((mean) => mean.durationS === durationS)
      .flatMap((mean) => suggestion(field, share * mean.value, "bestEffort", { ...mean }, leg));
  return [
    ...(leg.sport === "ride" ? [...from("ftpW", power, 1200, 0.95), ...from("ftpW", power, 3600)] : []),
    // A whole minute, because a strap's spikes last a few seconds.
    ...from("maxHr", heartRate, 60),
    ...from("thresholdHr", heartRate, 1200),
    ...(leg.sport === "run" && !leg.indoor ? distances.flatMap((effort) => fromRun(effort, "bestEffort", leg)) : []),
  ];
}

function fromRun(effort: BestTime, basis: Suggestion["basis"], leg?: PastLeg): Suggestion[] {
  const vdot = vdotOf(effort);
  return vdot === null ? [] : suggestion("runPaceSPerKm", thresholdPaceAt(vdot), basis, { ...effort, vdot }, leg);
}

function fromBestSwims(legs: readonly PastLeg[]): Suggestion[] {
  const efforts = legs
    .filter(({ sport }) => sport === "swim")
    .flatMap((leg) => leg.digest?.best.distances.map((effort) => ({ ...effort, leg })) ?? [])
    .sort((a, b) => a.timeS - b.timeS);
  const long = efforts.find(({ distanceM }) => distanceM === 400);
  const short = efforts.find(({ distanceM }) => distanceM === 200);
  return long && short ? fromSwims(long.timeS, short.timeS, "bestEffort", long.leg) : [];
}

function fromSwims(time400S: number, time200S: number, basis: Suggestion["basis"], leg?: PastLeg): Suggestion[] {
  const speed = criticalSwimSpeed(time400S, time200S);
  return speed === null ? [] : suggestion("swimPaceSPer100m", 100 / speed, basis, { time400S, time200S }, leg);
}

/** One suggestion, or none if no person has such a value. */
function suggestion(
  field: Suggestion["field"],
  value: number,
  basis: Suggestion["basis"],
  evidence: Suggestion["evidence"],
  leg: PastLeg | undefined,
): Suggestion[] {
  const seenIn = leg ? { activityId: leg.activityId, date: leg.date } : null;
  return isWithinLimits(field, value) ? [{ field, value: Math.round(value), basis, evidence, seenIn }] : [];
}
