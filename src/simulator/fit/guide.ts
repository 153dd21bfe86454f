import { GAITS, steadySpeed } from "./gaits.ts";
import type { Physiology, Sport } from "./terms.ts";

/** With neither `seconds` nor `meters`, the athlete presses the lap button after two minutes. */
export interface GuideStep {
  intensity: "warmup" | "active" | "rest" | "cooldown";
  seconds?: number | undefined;
  meters?: number | undefined;
  /** In metres a second, watts, beats a minute or turns a minute. */
  target?: { measure: "speed" | "power" | "heartRate" | "cadence"; low: number; high: number } | undefined;
}

export type GuideSteps = (GuideStep | { count: number; steps: GuideSteps })[];

/** A structured workout that the watch leads the athlete through, with a lap for each step. */
export interface Guide {
  steps: GuideSteps;
  name?: string;
  /** What the file keeps of it, besides the laps. By default the steps, and each lap's index into them. */
  keeps?: "steps" | "indexes" | "laps";
  /** By `active` step as they are done, from 1: the share of its target that is held. 0 skips the step. */
  reps?: Record<number, number>;
  /** The athlete gives up after this many steps. */
  stopAfter?: number;
  /** Written as Garmin does, in `training_file`. */
  serial?: number;
  /** Written as Suunto does, in two developer fields of the session. */
  plugin?: { ownerId: string; externalId: string };
}

/** As a FIT file lists them: a repeat follows its block, and names where that starts. */
export type ListedStep = GuideStep | { from: number; count: number };

/** One step as it is done. */
export interface Stint {
  index: number;
  seconds: number;
  meters: number;
  effort: number;
  cadence: number | undefined;
}

const UNTIL_LAP_S = 120;
const SKIPPED_S = 2;
const BY_FEEL = { warmup: 0.7, active: 0.85, rest: 0.55, cooldown: 0.65 };

export function listSteps(steps: GuideSteps, list: ListedStep[] = []): ListedStep[] {
  for (const step of steps) {
    const from = list.length;
    if ("steps" in step) listSteps(step.steps, list).push({ from, count: step.count });
    else list.push(step);
  }
  return list;
}

export function stintsOf({ steps, reps = {}, stopAfter }: Guide, sport: Sport, athlete: Physiology): Stint[] {
  const done: { step: GuideStep; index: number }[] = [];
  for (const [index, step] of listSteps(steps).entries()) {
    if ("intensity" in step) done.push({ step, index });
    else {
      const block = done.filter((one) => one.index >= step.from);
      for (let pass = 1; pass < step.count; pass++) done.push(...block);
    }
  }
  let rep = 0;
  return done.slice(0, stopAfter).map(({ step, index }) => {
    const share = step.intensity === "active" ? (reps[++rep] ?? 1) : 1;
    const { measure, low = 0, high = 0 } = step.target ?? {};
    const aim = ((low + high) / 2) * (share || 1);
    const effort = effortFor(measure, aim, sport, athlete) ?? BY_FEEL[step.intensity] * (share || 1);
    const speedMps = measure === "speed" ? aim : steadySpeed(GAITS[sport], effort, athlete);
    const asked = step.seconds ?? (step.meters && speedMps ? step.meters / speedMps : UNTIL_LAP_S);
    const seconds = share === 0 ? SKIPPED_S : Math.max(1, Math.round(asked));
    const meters = share !== 0 && step.meters ? step.meters : seconds * speedMps;
    return { index, seconds, meters, effort, cadence: measure === "cadence" ? aim : undefined };
  });
}

function effortFor(measure: string | undefined, aim: number, sport: Sport, athlete: Physiology): number | undefined {
  if (measure === "power") return aim / athlete.ftpW;
  if (measure === "heartRate") return ((aim - athlete.restHr) / (athlete.thresholdHr - athlete.restHr) - 0.12) / 0.86;
  if (measure !== "speed" || sport === "ride") return undefined;
  return sport === "swim" ? ((aim * athlete.swimPaceSPer100m) / 100) ** 3 : (aim * athlete.runPaceSPerKm) / 1000;
}
