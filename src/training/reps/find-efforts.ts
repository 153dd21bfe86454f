import {
  areAutomatic,
  BRIEFEST_S,
  evenRuns,
  isNear,
  joined,
  levelOf,
  type Piece,
  pieceOf,
  reliefOf,
} from "./pieces.ts";
import { cutsOf } from "./surges.ts";
import type { Done, Timeline } from "./timeline.ts";

/** With no lap to mark it, anything shorter is as likely a hill or a junction. */
const BRIEFEST_UNMARKED_S = 20;
const FEWEST_UNMARKED = 3;
/** From one repeat's start to the next, in lengths of it. */
const LONGEST_CYCLE = 7;
const ABOVE_THE_USUAL = 1.03;

/** The efforts of a workout that has no steps. A steady one has none. */
export function findEfforts(
  leg: Done,
  laps: Piece[],
  timeline: Timeline,
): { efforts: Piece[]; by: "laps" | "samples" } {
  const pressed = laps.filter(({ activeS }) => activeS >= BRIEFEST_S);
  if (leg.sport === "swim" && pressed.some(({ distanceM }) => !distanceM))
    return { efforts: swims(pressed), by: "laps" };
  const marked = areAutomatic(timeline, pressed) ? [] : peaksOf(timeline, evenRuns(timeline, pressed).map(joined));
  if (marked.length > 0) return { efforts: marked, by: "laps" };

  // Hills and traffic make surges too, but not several alike. The cut that explains the most wins.
  const sets = cutsOf(timeline)
    .map((pieces) => peaksOf(timeline, pieces).filter(({ activeS }) => activeS >= BRIEFEST_UNMARKED_S))
    .filter((efforts) => efforts.length >= FEWEST_UNMARKED && areRepeats(efforts));
  return { efforts: sets.sort((a, b) => explained(timeline, b) - explained(timeline, a))[0] ?? [], by: "samples" };
}

export function areAlike(a: Piece, b: Piece): boolean {
  return isNear(a.activeS, b.activeS, 0.12) || isNear(a.distanceM, b.distanceM, 0.05);
}

/** The variance between the efforts and everything else. */
function explained(timeline: Timeline, efforts: Piece[]): number {
  const work = joined(efforts);
  const usual = levelOf(timeline, pieceOf(timeline, { from: 0, to: timeline.length }));
  return ((levelOf(timeline, work) - usual) ** 2 * work.activeS) / (timeline.length - work.activeS);
}

function areRepeats(efforts: Piece[]): boolean {
  const isSoon = (one: Piece, to: Piece): boolean => Math.abs(one.from - to.from) <= LONGEST_CYCLE * one.activeS;
  const repeated = efforts.filter((one, at) =>
    [efforts[at - 1], efforts[at + 1]].some((to) => to && areAlike(one, to) && isSoon(one, to)),
  );
  return repeated.length >= 0.85 * efforts.length;
}

/** Every swim between two rests, but for those at either end whose distance comes only once. */
function swims(laps: Piece[]): Piece[] {
  const swum = laps.filter(({ distanceM }) => distanceM);
  const times = new Map<number | null, number>();
  for (const { distanceM } of swum) times.set(distanceM, (times.get(distanceM) ?? 0) + 1);
  const isRepeated = ({ distanceM }: Piece): boolean => times.get(distanceM) !== 1;
  return swum.some(isRepeated) ? swum.slice(swum.findIndex(isRepeated), swum.findLastIndex(isRepeated) + 1) : swum;
}

function peaksOf(timeline: Timeline, pieces: Piece[]): Piece[] {
  if (timeline.effort === "heartRate" && pieces.length < 5) return [];
  const relief = reliefOf(timeline, pieces);
  const usual = levelOf(timeline, pieceOf(timeline, { from: 0, to: timeline.length }));
  return pieces.filter((piece, at) => relief[at] === 1 && levelOf(timeline, piece) > ABOVE_THE_USUAL * usual);
}
