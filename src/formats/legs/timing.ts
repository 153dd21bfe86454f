import type { Instant, Span } from "../../vocabulary/workout.ts";
import type { DraftLeg } from "../draft.ts";
import { indexFrom } from "../samples.ts";
import { clip, findSpans, secondsIn, without } from "./spans.ts";

const DAY_S = 86_400;
const LONGEST_ELAPSED_S = 366 * DAY_S;
const LONGEST_ACTIVE_S = 42 * DAY_S;
/** Devices round their two durations differently, so the timer may pass the elapsed time by a moment. */
const ROUNDING_S = 5;
/** How long samples may go on after a leg's end and still belong to it. */
export const OVERRUN_S = 60;

export interface Timing {
  startTime: Instant;
  elapsedS: number;
  activeS: number;
  spans: Span[];
  /** The active time is the device's own. */
  timed: boolean;
}

/** A leg's times: the stated ones where they agree with each other and the samples. Null if nothing has a time. */
export function settleTiming(leg: DraftLeg): Timing | null {
  const { time } = leg.samples;
  let elapsedS = between0And(LONGEST_ELAPSED_S, leg.stated.elapsedS);
  let activeS = between0And(LONGEST_ACTIVE_S, leg.stated.activeS);
  const startTime = settleStart(leg, elapsedS);
  if (startTime === undefined) return null;

  const lastSample = time[indexFrom(time, startTime + LONGEST_ELAPSED_S * 1000) - 1] ?? startTime;
  const sampledS = Math.max(0, lastSample - startTime) / 1000;
  const spansOver = (lengthS: number, knownActiveS?: number): Span[] =>
    findSpans([startTime, startTime + Math.round(lengthS * 1000)], leg.timer, time, knownActiveS);

  if (elapsedS !== undefined && activeS !== undefined && activeS > elapsedS) {
    if (activeS - elapsedS <= ROUNDING_S || time.length < 2) {
      elapsedS = activeS;
    } else {
      // One is wrong, or the two are swapped. The samples tell which is nearer the time spent moving.
      const movingS = secondsIn(spansOver(sampledS));
      const swapped = Math.abs(movingS - elapsedS) < Math.abs(movingS - activeS);
      const reached = sampledS >= activeS * 0.95;
      [elapsedS, activeS] = [reached ? Math.max(activeS, sampledS) : undefined, swapped ? elapsedS : activeS];
    }
  }
  if (elapsedS !== undefined && recordsPast(leg, startTime + elapsedS * 1000)) {
    if (activeS !== undefined && elapsedS - activeS <= ROUNDING_S) activeS = undefined;
    elapsedS = undefined;
  }
  if (activeS !== undefined && time.length > 1 && activeS > sampledS + DAY_S) activeS = undefined;
  elapsedS ??= Math.max(sampledS, activeS ?? 0);
  if (elapsedS === 0) return null;
  const tenfoldS = (activeS ?? elapsedS) * 10;
  if (tenfoldS < sampledS && tenfoldS < secondsIn(spansOver(elapsedS))) activeS = undefined;

  const spans = spansOver(elapsedS, activeS);
  const timed = activeS !== undefined;
  activeS ??= Math.min(secondsIn(spans), elapsedS);
  return activeS > LONGEST_ACTIVE_S ? null : { startTime, elapsedS, activeS, spans, timed };
}

/** Where the device kept no time, a track knows the pauses better than the gaps between its samples do. */
export function withPauses(timing: Timing, timer: Span[], pausesS: Span[] | null): Timing {
  if (timing.timed || !pausesS) return timing;
  const { startTime, elapsedS } = timing;
  const instantOf = (seconds: number): Instant => startTime + Math.round(seconds * 1000);
  const whole: Span = [startTime, instantOf(elapsedS)];
  const timed = clip(timer, whole);
  const pauses = pausesS.map(([from, to]): Span => [instantOf(from), instantOf(to)]);
  const spans = without(timed.length > 0 ? timed : [whole], pauses);
  const activeS = Math.min(secondsIn(spans), elapsedS);
  return activeS > LONGEST_ACTIVE_S ? timing : { ...timing, activeS, spans };
}

function between0And(limit: number, value: number | undefined): number | undefined {
  return value !== undefined && value >= 0.001 && value <= limit ? value : undefined;
}

/** The stated start stands unless most samples come before it, or all of them after its end. */
function settleStart({ stated, samples: { time } }: DraftLeg, elapsedS: number | undefined): Instant | undefined {
  const start = stated.startTime;
  const [first, middle] = [time[0], time[(time.length - 1) >> 1]];
  if (first === undefined || middle === undefined) return start;
  if (start === undefined || middle < start - ROUNDING_S * 1000) return first;
  return first > start + (elapsedS ?? stated.activeS ?? 0) * 1000 + OVERRUN_S * 1000 || first > start + DAY_S * 1000
    ? first
    : start;
}

/** Whether a good share of the samples was taken after `end` with the timer, as far as we know, still running. */
function recordsPast({ samples: { time }, timer }: DraftLeg, end: Instant): boolean {
  const late = end + OVERRUN_S * 1000;
  const stopped = timer.at(-1)?.[1] ?? Number.POSITIVE_INFINITY;
  return indexFrom(time, stopped) - indexFrom(time, late) > time.length / 10;
}
