import type { StepEnd } from "../../vocabulary/steps.ts";
import { type Done, pauseBefore, placeOf, type Stretch, type Timeline } from "./timeline.ts";

/** A lap, or a stretch that the samples set apart, or several of those in a row. */
export interface Piece extends Stretch {
  activeS: number;
  distanceM: number | null;
  avgPowerW: number | null;
  avgHr: number | null;
  stepIndex?: number | undefined;
}

/** Where each step was done, in the steps' order, and the efforts that no step asked for. */
export interface Placement {
  placed: (Piece | null)[];
  extra: Piece[];
}

/** Anything shorter is a double press of the button. */
export const BRIEFEST_S = 5;
/** A stop this long is a rest that was taken with the timer off. */
export const RESTING_PAUSE_S = 15;
/** By this factor one piece is clearly harder than another. */
const HARDER = { pace: 1.12, power: 1.15, heartRate: 1.04, cadence: 1.1 };

export function pieceOf(timeline: Timeline, { from, to }: Stretch): Piece {
  const speedMps = timeline.mean("pace", { from, to });
  return {
    from,
    to,
    activeS: to - from,
    distanceM: speedMps === null ? null : speedMps * (to - from),
    avgPowerW: timeline.mean("power", { from, to }),
    avgHr: timeline.mean("heartRate", { from, to }),
  };
}

/** With the device's own figures, which are finer than the samples and are what the athlete saw. */
export function lapPieces({ laps, startTime }: Done, timeline: Timeline): Piece[] {
  const starts = laps.map((lap) => placeOf(timeline, (lap.startTime - startTime) / 1000));
  return laps
    .map(({ activeS, distanceM, avgPowerW, avgHr, stepIndex }, at) => {
      const stretch = { from: starts[at] ?? 0, to: starts[at + 1] ?? timeline.length };
      return { ...stretch, activeS, distanceM, avgPowerW, avgHr, stepIndex };
    })
    .filter(({ activeS }) => activeS > 0);
}

export function joined(pieces: Piece[]): Piece {
  const total = (amount: (piece: Piece) => number | null): number =>
    pieces.reduce((sum, piece) => sum + (amount(piece) ?? 0), 0);
  function mean(field: "avgPowerW" | "avgHr"): number | null {
    const seconds = total((piece) => (piece[field] === null ? 0 : piece.activeS));
    return seconds > 0 ? total((piece) => (piece[field] ?? 0) * piece.activeS) / seconds : null;
  }
  return {
    from: pieces[0]?.from ?? 0,
    to: pieces.at(-1)?.to ?? 0,
    activeS: total(({ activeS }) => activeS),
    distanceM: pieces.some(({ distanceM }) => distanceM !== null) ? total(({ distanceM }) => distanceM) : null,
    avgPowerW: mean("avgPowerW"),
    avgHr: mean("avgHr"),
  };
}

/** Done over asked. Null if the step has no length, or the piece did not measure it. */
export function shareDone(end: StepEnd, { activeS, distanceM }: Pick<Piece, "activeS" | "distanceM">): number | null {
  if (end.by === "time") return activeS / end.seconds;
  return end.by === "distance" && distanceM !== null ? distanceM / end.meters : null;
}

export function isNear(a: number | null, b: number | null, within: number): boolean {
  return a !== null && b !== null && b > 0 && Math.abs(a / b - 1) <= within;
}

/** How hard it was, by the timeline's sign of effort. */
export function levelOf({ effort, mean }: Timeline, piece: Piece): number {
  if (effort === "pace") return (piece.distanceM ?? 0) / piece.activeS;
  if (effort === "power") return piece.avgPowerW ?? 0;
  // Heart rate is still high early in a rest, so only the end of a piece tells.
  return mean("heartRate", { from: Math.floor(piece.to - (piece.to - piece.from) / 3), to: piece.to }) ?? 0;
}

export function isHarder(timeline: Timeline, piece: Piece, than: Piece): boolean {
  return timeline.effort !== null && levelOf(timeline, piece) > HARDER[timeline.effort] * levelOf(timeline, than);
}

/** Groups the pieces that follow each other with no rest and no clear change of effort, as across an automatic lap. */
export function evenRuns(timeline: Timeline, pieces: Piece[]): Piece[][] {
  const runs: Piece[][] = [];
  for (const [at, piece] of pieces.entries()) {
    const before = pieces[at - 1];
    if (before && carriesOn(timeline, before, piece)) runs.at(-1)?.push(piece);
    else runs.push([piece]);
  }
  return runs;
}

function carriesOn(timeline: Timeline, first: Piece, second: Piece): boolean {
  const rested = pauseBefore(timeline, second.from) >= RESTING_PAUSE_S;
  return !rested && !isHarder(timeline, first, second) && !isHarder(timeline, second, first);
}

/** For each piece: 1 if it stands above what is on both sides of it, -1 if below, and otherwise 0. */
export function reliefOf(timeline: Timeline, pieces: Piece[]): number[] {
  const relief = pieces.map((piece, at) => {
    const sides = [
      { other: pieces[at - 1], edge: piece.from },
      { other: pieces[at + 1], edge: piece.to },
    ].flatMap(({ other, edge }) => {
      if (!other) return [];
      if (isHarder(timeline, other, piece)) return -1;
      return Number(isHarder(timeline, piece, other) || pauseBefore(timeline, edge) >= RESTING_PAUSE_S);
    });
    return sides.every((side) => side === sides[0]) ? (sides[0] ?? 0) : 0;
  });
  // The first and last have one neighbour, and a cool-down stands above the rest before it. So they must also be
  // as hard as some piece that stands above two.
  const isEnd = (at: number): boolean => at === 0 || at === pieces.length - 1;
  const peaks = pieces.filter((_, at) => relief[at] === 1 && !isEnd(at));
  return pieces.map((piece, at) =>
    relief[at] === 1 && isEnd(at) && peaks.every((peak) => isHarder(timeline, peak, piece)) ? 0 : (relief[at] ?? 0),
  );
}

/** Laps that the watch took by itself, every kilometre or every few minutes, say nothing of the session. */
export function areAutomatic(timeline: Timeline, laps: Piece[]): boolean {
  const whole = laps.slice(0, -1);
  const middle = whole[whole.length >> 1];
  const most = (test: (lap: Piece) => boolean): boolean => whole.filter(test).length >= 0.8 * whole.length;
  if (!middle) return true;
  if (whole.length < 2 || most(({ to }) => pauseBefore(timeline, to) >= RESTING_PAUSE_S)) return false;
  if (most(({ distanceM }) => isNear(distanceM, middle.distanceM, 0.01))) return true;
  // A minute on and a minute off are equal laps too, but they go up and down.
  const isEven = reliefOf(timeline, laps).filter(Boolean).length < 0.7 * laps.length;
  return isEven && most(({ activeS }) => isNear(activeS, middle.activeS, 0.005));
}
