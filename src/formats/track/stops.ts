import type { Span } from "../../vocabulary/workout.ts";
import type { Pace } from "./pace.ts";
import { lengthOf, metresBetween, type Path, secondsBetween } from "./path.ts";
import type { Steps } from "./surges.ts";

/** The small one finds a short stop under a clear sky. The large one finds a long stop where the fix drifts. */
const RADII_M = [5, 20];
/** Under a roof the fix drifts further still. Laps of a pitch fit in such a circle too, but are not this slow. */
const INDOORS = { radiusM: 50, ofPace: 0.5 };
/** Standing is crossing such a circle slower than both of these. */
const SLOWEST = { mps: 0.45, ofPace: 0.15 };
/** Drift leaves a circle now and then. Two stops are one if the fix strays no longer and no further between them. */
const SAME_STOP = { seconds: 180, radii: 4 };

const SHORTEST_GAP_S = 30;
/** A straight line is shorter than the way taken, so a gap crossed at half the usual pace was all spent moving. */
const GAP_OF_PACE = 0.5;
/** A slow gap this long is a night or a journey home, and none of it is training. */
const LONGEST_SLOW_GAP_S = 3 * 3600;

/** Where the athlete stayed in one place while points kept coming. The stops may overlap. */
export function findStops(path: Path, stepM: Float64Array, pace: Pace): Steps[] {
  const slowestMps = Math.min(SLOWEST.mps, SLOWEST.ofPace * pace.usualMps);
  const stopsWithin = (radiusM: number): Steps[] =>
    joinNear(path, staysWithin(path, stepM, radiusM, (2 * radiusM) / slowestMps), radiusM).map((stay) =>
      withoutApproaches(path, stay, pace.usualMps, radiusM),
    );
  const isSlow = ([first, last]: Steps): boolean =>
    lengthOf(stepM.subarray(first, last + 1)) < INDOORS.ofPace * pace.usualMps * secondsBetween(path, first - 1, last);
  return [...RADII_M.flatMap(stopsWithin), ...stopsWithin(INDOORS.radiusM).filter(isSlow)];
}

/** Runs of points that each lie within the radius of the mean of those before. */
function staysWithin(path: Path, stepM: Float64Array, radiusM: number, shortestS: number): Steps[] {
  const { xyz } = path;
  const stays: Steps[] = [];
  const endAt = (from: number, to: number): void => {
    if (secondsBetween(path, from, to) >= shortestS) stays.push([from + 1, to]);
  };
  let from = 0;
  let x = 0;
  let y = 0;
  let z = 0;
  for (let point = 0; point < stepM.length; point++) {
    const dx = (xyz[3 * point] ?? 0) - x;
    const dy = (xyz[3 * point + 1] ?? 0) - y;
    const dz = (xyz[3 * point + 2] ?? 0) - z;
    // A stuck fix stays in one place too, but has been given its distance back.
    const wasStuck = point > 0 && stepM[point] !== 0 && metresBetween(path, point - 1, point) === 0;
    if (point > 0 && (wasStuck || dx * dx + dy * dy + dz * dz > radiusM * radiusM)) {
      endAt(from, point - 1);
      from = point;
    }
    const share = 1 / (point - from + 1);
    x += dx * share;
    y += dy * share;
    z += dz * share;
  }
  endAt(from, stepM.length - 1);
  return stays;
}

function joinNear(path: Path, stays: Steps[], radiusM: number): Steps[] {
  const joined: Steps[] = [];
  for (const [first, last] of stays) {
    const before = joined.at(-1);
    const soon = before && secondsBetween(path, before[1], first - 1) <= SAME_STOP.seconds;
    if (soon && staysNear(path, [before[1], first], SAME_STOP.radii * radiusM)) before[1] = last;
    else joined.push([first, last]);
  }
  return joined;
}

function staysNear(path: Path, [from, to]: Steps, reachM: number): boolean {
  for (let point = from; point <= to; point++) if (metresBetween(path, from, point) > reachM) return false;
  return true;
}

/** The circle also holds the last steps towards the stop and the first away from it. */
function withoutApproaches(path: Path, [first, last]: Steps, paceMps: number, radiusM: number): Steps {
  const isBrisk = (point: number): boolean =>
    metresBetween(path, point - 1, point) > (paceMps / 3) * secondsBetween(path, point - 1, point);
  const longestS = (2 * radiusM) / paceMps;
  let [from, to] = [first, last];
  while (from < to && isBrisk(from) && secondsBetween(path, first - 1, from) <= longestS) from++;
  while (to > from && isBrisk(to) && secondsBetween(path, to - 1, last) <= longestS) to--;
  return [from, to];
}

/**
 * Tells a lost signal from a pause by the ground covered. Returns the time in gaps that was not spent moving, in the
 * leg's seconds, and takes out of `stepM` what was covered by other means.
 */
export function settleGaps(path: Path, stepM: Float64Array, { usualMps, freeMps, near }: Pace): Span[] {
  const pauses: Span[] = [];
  for (let point = 1; point < stepM.length; point++) {
    const gapS = secondsBetween(path, point - 1, point);
    if (gapS <= SHORTEST_GAP_S) continue;
    const speedMps = (stepM[point] ?? 0) / gapS;
    const slow = speedMps < GAP_OF_PACE * usualMps;
    const carried = speedMps > 0.7 * freeMps && speedMps > 2.5 * near(point);
    if (carried || (slow && gapS > LONGEST_SLOW_GAP_S)) stepM[point] = 0;
    else if (!slow) continue;
    const endS = path.timeS[point] ?? 0;
    pauses.push([endS - gapS + Math.round((stepM[point] ?? 0) / (GAP_OF_PACE * usualMps)), endS]);
  }
  return pauses;
}
