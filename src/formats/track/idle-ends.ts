import { isJourney } from "../../vocabulary/sport.ts";
import type { DraftLeg, Stated } from "../draft.ts";
import { metresMoved, type Samples, sliceSamples } from "../samples.ts";

const MOST_IDLE_POINTS = 3;
const SHORTEST_WAIT_S = 900;
const FASTEST_IDLE_MPS = 0.05;

/**
 * Google Fit opens a workout with a point hours before anything moves, and counts the wait in its timer. Other apps
 * begin with yesterday's fix, or add a point when the workout is saved. This cuts off such points, and their time.
 */
export function withoutWaiting(legs: DraftLeg[]): DraftLeg[] {
  const moved = legs.filter((leg) => !onlyWaits(leg));
  return (moved.length > 0 ? moved : legs).map(withoutIdleEnds);
}

/** The wait may also be an activity of its own. */
function onlyWaits({ sport, samples, stated: { activeS = 0, distanceM = 0 } }: DraftLeg): boolean {
  const bare = samples.time.length <= 2 && samples.columns.has("distanceM");
  return bare && isJourney(sport) && activeS >= SHORTEST_WAIT_S && distanceM < FASTEST_IDLE_MPS * activeS;
}

function withoutIdleEnds(leg: DraftLeg): DraftLeg {
  const { time } = leg.samples;
  const last = time.length - 1;
  // A timer that was stopped and started says itself where the pauses are.
  if (leg.timer.length > 1 || last < 2) return leg;
  const ends = Array.from({ length: Math.min(MOST_IDLE_POINTS, last - 1) }, (_, index) => index + 1);
  const from = ends.findLast((row) => isWait(leg.samples, row)) ?? 0;
  const to = ends.map((back) => last + 1 - back).findLast((row) => row > from + 1 && isWait(leg.samples, row));
  if (from === 0 && to === undefined) return leg;

  const samples = sliceSamples(leg.samples, from, to ?? last + 1);
  const [start = 0, end = 0] = [samples.time[0], samples.time.at(-1)];
  const cut = (stated: Stated, toEnd: number): Stated => {
    const startTime = Math.max(start, stated.startTime ?? start);
    const fits = (stated.activeS ?? 0) <= (toEnd - startTime) / 1000 + SHORTEST_WAIT_S / 2;
    return { ...stated, startTime, elapsedS: undefined, activeS: fits ? stated.activeS : undefined };
  };
  const laps = leg.laps
    .map((lap, index) => ({ lap, lapEnd: Math.min(end, leg.laps[index + 1]?.startTime ?? end) }))
    .flatMap(({ lap, lapEnd }) => (lapEnd > start ? cut(lap, lapEnd) : []));
  return { ...leg, samples, laps, stated: cut(leg.stated, end) };
}

/** Whether a long time, and next to no ground, lies between a row and the one before. */
function isWait(samples: Samples, row: number): boolean {
  const seconds = ((samples.time[row] ?? 0) - (samples.time[row - 1] ?? 0)) / 1000;
  return seconds >= SHORTEST_WAIT_S && metresMoved(samples, row - 1, row) < FASTEST_IDLE_MPS * seconds;
}
