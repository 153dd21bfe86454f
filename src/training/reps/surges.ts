import { type Piece, pieceOf, RESTING_PAUSE_S } from "./pieces.ts";
import { pauseBefore, type Timeline } from "./timeline.ts";

/** Effort is evened out over this long to either side, and an edge is then looked for as far. */
const REACH_S = 6;
/** A dip or a spurt that is shorter is a corner or a gust. */
const BLIP_S = 10;
const THRESHOLDS = 7;
const LEAST_CONTRAST = 1.15;

/**
 * Ways to cut the samples into hard and easy pieces by turns: one for each of several thresholds, since which of
 * them parts reps from a brisk warm-up is not known beforehand. Heart rate has no edges to cut at.
 */
export function cutsOf(timeline: Timeline): Piece[][] {
  const { effort, length } = timeline;
  if (effort !== "pace" && effort !== "power") return [];
  const mean = (from: number, to: number): number =>
    timeline.mean(effort, { from: Math.max(0, from), to: Math.min(length, to) }) ?? 0;
  const even = Float64Array.from({ length }, (_, at) => mean(at - REACH_S, at + REACH_S));
  const sorted = even.toSorted();
  const [low = 0, high = 0] = [0.05, 0.98].map((share) => sorted[Math.floor(share * length)]);
  if (high < LEAST_CONTRAST * low) return [];

  function sharpest(near: number, sign: number): number {
    const jump = (at: number): number => sign * (mean(at, at + REACH_S) - mean(at - REACH_S, at));
    const places = Array.from({ length: 2 * REACH_S + 1 }, (_, offset) => near - REACH_S + offset);
    return places.reduce((best, at) => (jump(at) > jump(best) ? at : best), near);
  }

  const pauses = [...even.keys()].filter((at) => pauseBefore(timeline, at) >= RESTING_PAUSE_S);
  return Array.from({ length: THRESHOLDS }, (_, rank) => {
    const threshold = low + ((high - low) * (rank + 1)) / (THRESHOLDS + 1);
    const edges = crossings(even, threshold).map((at) => sharpest(at, (even[at] ?? 0) >= threshold ? 1 : -1));
    const starts = [0];
    for (const at of [...edges, ...pauses].sort((a, b) => a - b)) {
      if (at - (starts.at(-1) ?? 0) >= REACH_S && length - at >= REACH_S) starts.push(at);
    }
    return starts.map((from, at) => pieceOf(timeline, { from, to: starts[at + 1] ?? length }));
  });
}

function crossings(values: Float64Array, threshold: number): number[] {
  const found: number[] = [];
  for (let at = 1; at < values.length; at++) {
    if ((values[at] ?? 0) >= threshold === (values[at - 1] ?? 0) >= threshold) continue;
    if (at - (found.at(-1) ?? -BLIP_S) < BLIP_S) found.pop();
    else found.push(at);
  }
  return found;
}
