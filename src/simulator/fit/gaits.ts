import type { Physiology, Sport } from "./terms.ts";

/** How a sport turns effort (1 is threshold) into movement. */
interface Gait {
  intensity: number;
  /** The next second's speed. */
  speed(effort: number, grade: number, current: number, athlete: Physiology): number;
  cadence(effort: number): number;
  /** How far effort strays from its target. */
  unevenness: number;
  /** Hill height for each metre of loop. */
  hilliness: number;
  lapM: number;
}

const ease = (current: number, target: number): number => current + (target - current) * 0.3;

const ON_FOOT: Gait = {
  intensity: 0.8,
  speed: (effort, grade, current, athlete) => ease(current, (effort * 1000) / athlete.runPaceSPerKm / (1 + 3 * grade)),
  cadence: (effort) => 72 + 17 * effort,
  unevenness: 0.02,
  hilliness: 0.004,
  lapM: 1000,
};

export const STATIONARY: Gait = {
  intensity: 0.5,
  speed: () => Number.NaN,
  cadence: () => Number.NaN,
  unevenness: 0.15,
  hilliness: 0,
  lapM: Number.POSITIVE_INFINITY,
};

export const GAITS: Record<Sport, Gait> = {
  run: ON_FOOT,
  walk: { ...ON_FOOT, intensity: 0.38, cadence: (effort) => 45 + 30 * effort },
  transition: { ...ON_FOOT, intensity: 0.55, hilliness: 0 },
  ride: {
    intensity: 0.72,
    speed(effort, grade, current, athlete) {
      const massKg = athlete.weightKg + 9;
      const pushN = (effort * athlete.ftpW) / Math.max(current, 2);
      const resistanceN = 0.21 * current * current + massKg * 9.81 * (0.005 + grade);
      return Math.min(19, Math.max(1.5, current + (pushN - resistanceN) / massKg));
    },
    cadence: (effort) => 70 + 22 * effort,
    unevenness: 0.09,
    hilliness: 0.003,
    lapM: 5000,
  },
  swim: {
    ...ON_FOOT,
    // Drag makes a swimmer's speed the cube root of effort.
    speed: (effort, _, current, athlete) => ease(current, (Math.cbrt(effort) * 100) / athlete.swimPaceSPer100m),
    cadence: (effort) => 20 + 12 * effort,
    hilliness: 0,
    lapM: 500,
  },
  strength: STATIONARY,
  other: STATIONARY,
};

/** On the flat, once it has settled. */
export function steadySpeed(gait: Gait, effort: number, athlete: Physiology): number {
  let speedMps = 0;
  for (let second = 0; second < 60; second++) speedMps = gait.speed(effort, 0, speedMps, athlete);
  return speedMps;
}
