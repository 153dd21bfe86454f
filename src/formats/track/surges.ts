import type { Pace } from "./pace.ts";
import { lengthOf, type Path, secondsBetween } from "./path.ts";

/** How far from a surge the distance may have been held back, apart from time in which the fix was stuck. */
const REACH_S = 60;
const REACH_STEPS = 3600;
const SHORTEST_STUCK_S = 10;
/** After a stuck fix, steps this many times the pace are taken for catching up, if they make up just what was lost. */
const CATCHING_UP = 1.4;
const LEFT_OVER = 0.2;

/** The steps that end at `first` to `last`, both included. */
export type Steps = [first: number, last: number];

export interface Surges {
  /** How long the stretches last that were evened out. */
  evenedS: number;
  /** Surges that nothing around them makes up for: ground that was never covered. */
  jumps: Steps[];
}

/**
 * A fix that sticks or lags, and times that jitter, give the right distance at the wrong moment. This spreads each
 * surge, in place, over the slow steps beside it. An odometer that stands still means a real stop, whereas a position
 * that stays exactly the same seldom does: `fixesStick` tells which it is.
 */
export function evenOutSurges(path: Path, stepM: Float64Array, pace: Pace, fixesStick: boolean): Surges {
  const found: Surges = { evenedS: 0, jumps: [] };
  const secondsOf = (point: number): number => secondsBetween(path, point - 1, point);
  const isTooFast = (point: number): boolean => pace.isTooFast(point, stepM[point] ?? 0, secondsOf(point));
  for (let point = 1, moved = 0; point < stepM.length; point++) {
    if (!stepM[point]) continue;
    const wasStuck = fixesStick && secondsBetween(path, moved, point - 1) >= SHORTEST_STUCK_S;
    let even = wasStuck ? catchUp(path, stepM, pace.near(moved), [moved + 1, point]) : null;
    if (!even && isTooFast(point)) {
      const first = point;
      while (point + 1 < stepM.length && isTooFast(point + 1)) point++;
      even = widen(path, stepM, pace.near(first), [first, point]);
      if (!even) found.jumps.push([first, point]);
    }
    if (even) {
      const [first, last] = even;
      const seconds = secondsBetween(path, first - 1, last);
      setSpeed(path, stepM, even, metresOf(stepM, even) / seconds);
      found.evenedS += seconds;
      point = last;
    }
    moved = point;
  }
  return found;
}

export function setSpeed(path: Path, stepM: Float64Array, [first, last]: Steps, speedMps: number): void {
  for (let point = first; point <= last; point++) stepM[point] = speedMps * secondsBetween(path, point - 1, point);
}

function metresOf(stepM: Float64Array, [first, last]: Steps): number {
  return lengthOf(stepM.subarray(first, last + 1));
}

/** From where the fix stuck to the end of the fast steps after it, if together they come to the pace. */
function catchUp(path: Path, stepM: Float64Array, paceMps: number, [stuck, freed]: Steps): Steps | null {
  let last = freed - 1;
  while (
    last + 1 < stepM.length &&
    (stepM[last + 1] ?? 0) > CATCHING_UP * paceMps * secondsBetween(path, last, last + 1)
  )
    last++;
  const surplusM = metresOf(stepM, [stuck, last]) - paceMps * secondsBetween(path, stuck - 1, last);
  const lostM = paceMps * secondsBetween(path, stuck - 1, freed - 1);
  return last >= freed && Math.abs(surplusM) <= LEFT_OVER * lostM ? [stuck, last] : null;
}

/** Takes in the slower neighbour, again and again, until little is left of what the surge covered beyond the pace. */
function widen(path: Path, stepM: Float64Array, paceMps: number, surge: Steps): Steps | null {
  const secondsOf = (point: number): number => secondsBetween(path, point - 1, point);
  const speedOf = (point: number): number =>
    point >= 1 && point < stepM.length ? (stepM[point] ?? 0) / secondsOf(point) : Number.POSITIVE_INFINITY;
  let [first, last] = surge;
  let surplusM = metresOf(stepM, surge) - paceMps * secondsBetween(path, first - 1, last);
  const allowedM = LEFT_OVER * surplusM;
  const besideStuck = (): boolean => Math.min(speedOf(first - 1), speedOf(last + 1)) === 0;
  for (let reachedS = 0, steps = 0; surplusM > (besideStuck() ? 0 : allowedM); steps++) {
    if (reachedS > REACH_S || steps > (reachedS > 0 ? 4 * REACH_S : REACH_STEPS)) return null;
    if (first === 1 && last === stepM.length - 1) return null;
    const point = speedOf(first - 1) <= speedOf(last + 1) ? --first : ++last;
    surplusM += (stepM[point] ?? 0) - paceMps * secondsOf(point);
    if (stepM[point]) reachedS += secondsOf(point);
  }
  return [first, last];
}
