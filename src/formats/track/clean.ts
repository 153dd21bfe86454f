import type { Sport } from "../../vocabulary/sport.ts";
import type { Span, Streams } from "../../vocabulary/workout.ts";
import type { Breathe } from "../breathe.ts";
import { blankColumn } from "../samples.ts";
import { mendAltitude, smoothAltitude } from "./altitude.ts";
import { smoothZigzags, strayPoints, untangle } from "./fixes.ts";
import { isSudden, type Pace, paceOf } from "./pace.ts";
import { lengthOf, type Path, pathOfFixes, pathOfOdometer, secondsBetween, stepsAlong } from "./path.ts";
import { findStops, settleGaps } from "./stops.ts";
import { evenOutSurges, type Steps, setSpeed } from "./surges.ts";

/** A track shorter than this, or that mostly stands, went nowhere: the work was done on the spot. */
const SHORTEST_JOURNEY = { metres: 100, ofTime: 0.1 };
const ON_THE_SPOT: Sport[] = ["swim", "strength", "yoga", "transition"];
/** At a walker's pace a short rest is part of the outing, and hard to tell from a slow scramble. */
const WALKING = { mps: 1.9, restS: 300 };
const SPEED_REACH_S = 5;
const LEAST_WORKING_W = 30;
/** What an altitude that had to be smoothed adds to `noise`. */
const NOISY_ALTITUDE = 0.02;
/** No receiver measures a length this closely, so a smaller correction cannot be known to be one. */
const LEAST_CORRECTION = 0.002;

export interface Recorded {
  sport: Sport;
  streams: Streams;
  /** When the timer ran, in the leg's seconds. Empty if the file does not say. */
  timerS: Span[];
  /** The totals that the device stated, which cleaning must leave as they are. */
  states: { time: boolean; ascent: boolean };
}

export interface Cleaned {
  /** When the athlete was not moving, in the leg's seconds and in order of start. Null if the track cannot tell. */
  pausesS: Span[] | null;
  /** Where an odometer, whose total stands, gained ground that was never covered. */
  jumpsS: Span[];
  /** The share of the time that had to be mended. */
  noise: number;
}

interface Progress {
  path: Path;
  stepM: Float64Array;
  pace: Pace;
  jumps: Steps[];
  mendedS: number;
  /** The length of the fixes as they were written, less any strays. An odometer has none. */
  recordedM?: number;
}

/**
 * The one stage between reading and totals. It mends the positions, distance and altitude in place, so that totals,
 * laps, streams, load and best efforts all read the same track.
 */
export async function cleanTrack(leg: Recorded, breathe: Breathe): Promise<Cleaned> {
  const { streams, states } = leg;
  const { timeS, altitudeM } = streams;
  const progress = streams.distanceM ? byOdometer(leg, streams.distanceM) : await byFixes(leg, breathe);
  await breathe();
  const cleaned = progress ? settleProgress(leg, progress) : { pausesS: null, jumpsS: [], noise: 0 };
  await breathe();
  // A run's load depends on the grade, whoever stated its ascent.
  if (altitudeM && (!states.ascent || leg.sport === "run")) {
    if (!states.ascent) mendAltitude(altitudeM, timeS, streams.distanceM);
    if (smoothAltitude(altitudeM, timeS)) cleaned.noise += NOISY_ALTITUDE;
  }
  return { ...cleaned, noise: Math.round(Math.min(1, cleaned.noise) * 1000) / 1000 };
}

async function byFixes({ sport, streams, timerS }: Recorded, breathe: Breathe): Promise<Progress | null> {
  const { timeS, latitude, longitude } = streams;
  if (!latitude || !longitude) return null;
  let path = pathOfFixes(timeS, latitude, longitude);
  let mendedS = 0;
  await breathe();
  let recorded = stepsAlong(path);
  const strays = strayPoints(path, paceOf(path, recorded, sport));
  for (const point of strays) {
    const row = path.rows[point] ?? 0;
    latitude[row] = longitude[row] = Number.NaN;
    mendedS += Math.abs(secondsBetween(path, Math.max(0, point - 1), point));
  }
  if (strays.length > 0) {
    path = pathOfFixes(timeS, latitude, longitude);
    recorded = stepsAlong(path);
  }
  dropWhileStopped(path, recorded, timerS);
  await breathe();
  untangle(path);
  mendedS += smoothZigzags(path);
  await breathe();

  const stepM = stepsAlong(path);
  dropWhileStopped(path, stepM, timerS);
  const pace = paceOf(path, stepM, sport);
  const { evenedS, jumps } = evenOutSurges(path, stepM, pace, true);
  return { path, stepM, pace, jumps, mendedS: mendedS + evenedS, recordedM: lengthOf(recorded) };
}

/** Null where there is nothing to do, as in most files from watches: only a run's surges could set a record. */
function byOdometer({ sport, streams: { timeS }, states }: Recorded, distanceM: Float64Array): Progress | null {
  const mayBeRun = sport === "run" || sport === "other";
  if (states.time && !(mayBeRun && surges(timeS, distanceM))) return null;
  const path = pathOfOdometer(timeS, distanceM);
  const stepM = stepsAlong(path);
  stepM[0] = path.xyz[0] ?? 0;
  const pace = paceOf(path, stepM, sport);
  const { evenedS, jumps } = evenOutSurges(path, stepM, pace, false);
  return { path, stepM, pace, jumps, mendedS: evenedS };
}

function surges(timeS: Float64Array, distanceM: Float64Array): boolean {
  for (let row = 1, last = 0; row < timeS.length; row++) {
    const metres = (distanceM[row] ?? 0) - (distanceM[last] ?? 0);
    if (isSudden(metres, (timeS[row] ?? 0) - (timeS[last] ?? 0))) return true;
    if (!Number.isNaN(distanceM[row])) last = row;
  }
  return false;
}

/** What was covered between two runs of the timer does not count. */
function dropWhileStopped({ timeS }: Path, stepM: Float64Array, timerS: Span[]): void {
  for (let point = 1, span = 0; point < stepM.length && timerS.length > 0; point++) {
    while ((timeS[point] ?? 0) > (timerS[span]?.[1] ?? Number.POSITIVE_INFINITY)) span++;
    if ((timeS[point - 1] ?? 0) < (timerS[span]?.[0] ?? 0)) stepM[point] = 0;
  }
}

function settleProgress(leg: Recorded, { path, stepM, pace, jumps, mendedS, recordedM }: Progress): Cleaned {
  const { streams, states } = leg;
  const spanOf = ([first, last]: Steps): Span => [path.timeS[first - 1] ?? 0, path.timeS[last] ?? 0];
  // An odometer's total stands, so the steps that decide the pauses are then a copy.
  const keepsTotal = streams.distanceM !== undefined;
  const covered = keepsTotal && !states.time ? stepM.slice() : stepM;
  let pausesS: Span[] | null = null;
  if (!(keepsTotal && states.time)) {
    const gapsS = settleGaps(path, covered, pace);
    for (const jump of jumps) if (covered[jump[0]]) setSpeed(path, covered, jump, pace.near(jump[0]));
    pausesS = withStops(leg, { path, stepM: covered, pace }, gapsS, spanOf);
  }

  if (recordedM) keepLength(stepM, recordedM);
  const distanceM = streams.distanceM ?? blankColumn(streams.timeS.length);
  fillDistances(distanceM, path, stepM);
  streams.distanceM = distanceM;
  if (!keepsTotal) streams.speedMps ??= speedAlong(path, distanceM);
  const jumpsS = jumps.map(spanOf);
  const jumpedS = jumpsS.reduce((sum, [from, to]) => sum + to - from, 0);
  const noise = (mendedS + jumpedS + unseenS(path, covered)) / (secondsBetween(path, 0, stepM.length - 1) || 1);
  return { pausesS, jumpsS: keepsTotal ? jumpsS : [], noise };
}

function fillDistances(distanceM: Float64Array, path: Path, stepM: Float64Array): void {
  for (let point = 0, total = 0; point < stepM.length; point++) {
    total += stepM[point] ?? 0;
    distanceM[path.rows[point] ?? 0] = total;
  }
}

/** A sound track keeps the length that its app showed. The difference is spread over all of it, so it sets no record. */
function keepLength(stepM: Float64Array, recordedM: number): void {
  const scale = recordedM / lengthOf(stepM);
  if (Math.abs(scale - 1) > LEAST_CORRECTION) return;
  for (let point = 0; point < stepM.length; point++) stepM[point] = (stepM[point] ?? 0) * scale;
}

/** Over a few seconds to each side, since one step between fixes is mostly noise. */
function speedAlong(path: Path, distanceM: Float64Array): Float64Array {
  const { rows } = path;
  const speedMps = blankColumn(distanceM.length);
  for (let point = 0, from = 0, to = 0; point < rows.length; point++) {
    while (from + 1 < point && secondsBetween(path, from + 1, point) >= SPEED_REACH_S) from++;
    while (to + 1 < rows.length && secondsBetween(path, point, to) < SPEED_REACH_S) to++;
    const metres = (distanceM[rows[to] ?? 0] ?? 0) - (distanceM[rows[from] ?? 0] ?? 0);
    speedMps[rows[point] ?? 0] = metres / secondsBetween(path, from, to);
  }
  return speedMps;
}

/** Adds standing to the pauses, and takes its drift out of the steps. */
function withStops(
  { sport, streams }: Recorded,
  { path, stepM, pace }: Pick<Progress, "path" | "stepM" | "pace">,
  gapsS: Span[],
  spanOf: (steps: Steps) => Span,
): Span[] | null {
  if (ON_THE_SPOT.includes(sport) || pace.usualMps === 0) return null;
  const stops = findStops(path, stepM, pace).filter((steps) => !isPedalling(streams, path, steps));
  const moving = stepM.slice();
  for (const [first, last] of stops) moving.fill(0, first, last + 1);
  if (goesNowhere(path, moving)) return null;
  stepM.set(moving);
  const shortestS = pace.usualMps < WALKING.mps ? WALKING.restS : 0;
  return [...gapsS, ...stops.map(spanOf).filter(([from, to]) => to - from >= shortestS)].sort((a, b) => a[0] - b[0]);
}

function goesNowhere(path: Path, stepM: Float64Array): boolean {
  let metres = 0;
  let movingS = 0;
  let sampledS = 0;
  for (let point = 1; point < stepM.length; point++) {
    const seconds = Math.min(secondsBetween(path, point - 1, point), 60);
    metres += stepM[point] ?? 0;
    sampledS += seconds;
    if (stepM[point]) movingS += seconds;
  }
  return metres < SHORTEST_JOURNEY.metres || movingS < SHORTEST_JOURNEY.ofTime * sampledS;
}

/** A warm-up on rollers goes nowhere, and is training. */
function isPedalling({ powerW }: Streams, { rows }: Path, [first, last]: Steps): boolean {
  const watts = powerW?.subarray(rows[first], rows[last]) ?? new Float64Array();
  return watts.filter((value) => value >= LEAST_WORKING_W).length > watts.length / 2;
}

/** The time in which ground was covered with no sample to show how. */
function unseenS(path: Path, stepM: Float64Array): number {
  let total = 0;
  for (let point = 1; point < stepM.length; point++) {
    const seconds = secondsBetween(path, point - 1, point);
    if (seconds > 60 && (stepM[point] ?? 0) > seconds / 2) total += seconds;
  }
  return total;
}
