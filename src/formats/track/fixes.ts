import { isSudden, type Pace } from "./pace.ts";
import { metresBetween, type Path, secondsBetween } from "./path.ts";

/** Less than this off the route is noise, which smoothing deals with. */
const SMALLEST_JUMP_M = 25;
const LONGEST_EXCURSION = { seconds: 120, points: 120 };
/** A receiver may begin with the last place that it knew. */
const STALE_FIXES = 5;
const SMALLEST_STALE_M = 200;

const BLOCK_POINTS = 32;
const CHORD_STEPS = 4;
/** A real route bends little within a few steps, provided that those are no longer than this. */
const LONGEST_SMOOTHED_STEP_S = 12;
/** A block's length over the length of its chords. */
const ZIGZAG = { begins: 1.2, ends: 1.005 };
const MOST_PASSES = 12;
/** Bends lengthen a block this little too, so most of the track must also swerve back at each step. */
const SLIGHT_ZIGZAG = { begins: 1.02, reversal: 0.4, ofBlocks: 0.7, passes: 3 };

interface Block {
  from: number;
  to: number;
  zigzag: number;
}

/** The points that leave the route at a speed nobody reaches, and come back to where the athlete could be. */
export function strayPoints(path: Path, pace: Pace): number[] {
  const count = path.rows.length;
  const strays: number[] = [];
  const dropRange = (from: number, to: number): void => {
    for (let point = from; point < to; point++) strays.push(point);
  };
  for (let point = 1; point < count; point++) {
    const jumpM = metresBetween(path, point - 1, point);
    if (jumpM < SMALLEST_JUMP_M || !isSudden(jumpM, secondsBetween(path, point - 1, point))) continue;
    const back = returnAfter(path, pace, point);
    if (back !== null) {
      dropRange(point, back);
      point = back;
    } else if (jumpM > SMALLEST_STALE_M && pace.isTooFast(point, jumpM, secondsBetween(path, point - 1, point))) {
      if (point <= STALE_FIXES && count > 4 * STALE_FIXES) dropRange(0, point);
      else if (count - point <= STALE_FIXES) dropRange(point, count);
    }
  }
  return strays;
}

/** The first point that a second jump brings back, such that going straight there is far shorter than the detour. */
function returnAfter(path: Path, pace: Pace, jump: number): number | null {
  const isJump = (point: number): boolean => {
    const [metres, seconds] = [metresBetween(path, point - 1, point), secondsBetween(path, point - 1, point)];
    return isSudden(metres, seconds) && isSudden(metres, seconds, 2 * pace.near(jump));
  };
  if (!isJump(jump)) return null;
  const outM = metresBetween(path, jump - 1, jump);
  let detourM = outM;
  for (let point = jump + 1; point < Math.min(path.rows.length, jump + LONGEST_EXCURSION.points); point++) {
    if (secondsBetween(path, jump, point) > LONGEST_EXCURSION.seconds) break;
    detourM += metresBetween(path, point - 1, point);
    if (!isJump(point)) continue;
    const directM = metresBetween(path, jump - 1, point);
    const reachable = !pace.isTooFast(jump, directM, secondsBetween(path, jump - 1, point));
    if (reachable && detourM - directM > outM / 2) return point;
  }
  return null;
}

/** A late time stamp puts a fix after its successor, so that the track doubles back. This swaps such pairs in place. */
export function untangle(path: Path): void {
  const { xyz } = path;
  for (let point = 1; point + 2 < path.rows.length; point++) {
    const asWrittenM = metresBetween(path, point - 1, point) + metresBetween(path, point + 1, point + 2);
    const swappedM = metresBetween(path, point - 1, point + 1) + metresBetween(path, point, point + 2);
    if (swappedM >= 0.75 * asWrittenM || secondsBetween(path, point, point + 1) > LONGEST_SMOOTHED_STEP_S) continue;
    const held = xyz.slice(3 * point, 3 * point + 3);
    xyz.copyWithin(3 * point, 3 * point + 3, 3 * point + 6).set(held, 3 * point + 3);
  }
}

/** Averages, in place, the stretches where fixes scatter to both sides of the route. Returns how long they last. */
export function smoothZigzags(path: Path): number {
  const blocks: Block[] = [];
  for (let from = 0; from + 2 * CHORD_STEPS < path.rows.length; from += BLOCK_POINTS) {
    const to = Math.min(from + BLOCK_POINTS, path.rows.length - 1);
    blocks.push({ from, to, zigzag: zigzagOf(path, from, to) });
  }
  const leastPasses = scattersThroughout(path, blocks) ? SLIGHT_ZIGZAG.passes : 0;
  let smoothedS = 0;
  for (const { from, to, zigzag } of blocks) {
    const passes = zigzag >= ZIGZAG.begins ? MOST_PASSES : leastPasses;
    for (let pass = 0; pass < passes && zigzagOf(path, from, to) > ZIGZAG.ends; pass++) smooth(path, from, to);
    if (passes > 0 && metresBetween(path, from, to) > SMALLEST_JUMP_M) smoothedS += secondsBetween(path, from, to);
  }
  return smoothedS;
}

function scattersThroughout(path: Path, blocks: Block[]): boolean {
  const mild = blocks.filter(({ zigzag }) => zigzag < ZIGZAG.begins);
  const scattered = mild.filter(
    ({ from, to, zigzag }) => zigzag >= SLIGHT_ZIGZAG.begins && reversalOf(path, from, to) >= SLIGHT_ZIGZAG.reversal,
  );
  return scattered.length > SLIGHT_ZIGZAG.ofBlocks * mild.length;
}

/** How much of each change of velocity the next one undoes: a half or more for noise, and none or less in a bend. */
function reversalOf(path: Path, from: number, to: number): number {
  const { xyz } = path;
  let undone = 0;
  let changed = 0;
  for (let axis = 0; axis < 3; axis++) {
    const velocityTo = (point: number): number =>
      ((xyz[3 * point + axis] ?? 0) - (xyz[3 * point - 3 + axis] ?? 0)) / secondsBetween(path, point - 1, point);
    for (let point = from + 1, before = 0; point < to; point++) {
      const change = velocityTo(point + 1) - velocityTo(point);
      undone -= change * before;
      changed += change * change;
      before = change;
    }
  }
  return undone / changed;
}

function zigzagOf(path: Path, from: number, to: number): number {
  let lengthM = 0;
  let chordsM = 0;
  for (let start = from; start < to; start += CHORD_STEPS) {
    const end = Math.min(start + CHORD_STEPS, to);
    if (secondsBetween(path, start, end) > CHORD_STEPS * LONGEST_SMOOTHED_STEP_S) continue;
    chordsM += metresBetween(path, start, end);
    for (let point = start; point < end; point++) lengthM += metresBetween(path, point, point + 1);
  }
  return lengthM > 0 ? lengthM / chordsM : 1;
}

/** Moves each point half way to where its neighbours would put it at that time. */
function smooth(path: Path, from: number, to: number): void {
  const { xyz } = path;
  for (let point = Math.max(from, 1); point <= Math.min(to, path.rows.length - 2); point++) {
    const acrossS = secondsBetween(path, point - 1, point + 1);
    if (acrossS > 2 * LONGEST_SMOOTHED_STEP_S) continue;
    const share = secondsBetween(path, point - 1, point) / acrossS;
    for (let at = 3 * point; at < 3 * point + 3; at++) {
      xyz[at] = ((xyz[at] ?? 0) + (1 - share) * (xyz[at - 3] ?? 0) + share * (xyz[at + 3] ?? 0)) / 2;
    }
  }
}
