import type { Instant, Span } from "../../vocabulary/workout.ts";

/** Smart recording leaves up to about 25 seconds between samples while the timer runs. */
const SHORTEST_SURE_PAUSE_MS = 30_000;

export function secondsIn(spans: Span[]): number {
  return spans.reduce((sum, [start, end]) => sum + end - start, 0) / 1000;
}

/** Both lists are in order. */
export function sharedMs(ours: Span[], theirs: Span[]): number {
  let shared = 0;
  for (let i = 0, j = 0, a = ours[0], b = theirs[0]; a && b; a = ours[i], b = theirs[j]) {
    shared += Math.max(0, Math.min(a[1], b[1]) - Math.max(a[0], b[0]));
    if (a[1] < b[1]) i++;
    else j++;
  }
  return shared;
}

export function clip(spans: Span[], [start, end]: Span): Span[] {
  const clipped: Span[] = [];
  for (const span of spans) {
    const from = Math.max(span[0], start);
    const to = Math.min(span[1], end);
    if (to > from) clipped.push([from, to]);
  }
  return clipped;
}

/**
 * When the timer ran, by the best evidence: the timer's own events or, where they are missing or do not explain the
 * stated active time, the gaps between samples.
 */
export function findSpans(whole: Span, timer: Span[], time: Float64Array, activeS: number | undefined): Span[] {
  const timed = clip(timer, whole);
  const missS = (spans: Span[]): number => Math.abs(secondsIn(spans) - (activeS ?? 0));
  if (activeS !== undefined && timed.length > 0 && missS(timed) <= 5 + timed.length) return timed;

  const gaps = findGaps(time, activeS === undefined ? SHORTEST_SURE_PAUSE_MS : 0, activeS === undefined ? 10 : 2);
  if (activeS === undefined) return without(timed.length > 0 ? timed : [whole], gaps);

  const guessed = without([whole], longestWithin(clip(gaps, whole), secondsIn([whole]) - activeS));
  return timed.length > 0 && missS(timed) <= missS(guessed) ? timed : guessed;
}

/** Gaps longer than both `atLeastMs` and `steps` usual steps. The sample before a gap still covers its own step. */
function findGaps(time: Float64Array, atLeastMs: number, steps: number): Span[] {
  const step = usualStep(time);
  const longest = Math.max(atLeastMs, steps * step);
  const gaps: Span[] = [];
  for (let row = 1; row < time.length; row++) {
    const from: Instant = time[row - 1] ?? 0;
    const to: Instant = time[row] ?? 0;
    if (to - from > longest) gaps.push([from + step, to]);
  }
  return gaps;
}

/** The median of up to 101 steps, spread over the recording. */
function usualStep(time: Float64Array): number {
  const count = Math.min(101, Math.max(0, time.length - 1));
  const steps = new Float64Array(count).map((_, index) => {
    const row = Math.floor((index * (time.length - 1)) / count);
    return (time[row + 1] ?? 0) - (time[row] ?? 0);
  });
  return steps.sort()[(count - 1) >> 1] ?? 0;
}

/** The longest gaps that together come nearest to the time that the device says it was paused. */
function longestWithin(gaps: Span[], pausedS: number): Span[] {
  let leftMs = pausedS * 1000;
  const pauses: Span[] = [];
  for (const [from, to] of gaps.toSorted((a, b) => b[1] - b[0] - (a[1] - a[0]))) {
    if (to - from >= 2 * leftMs) continue;
    pauses.push([from, to]);
    leftMs -= to - from;
  }
  return pauses.sort((a, b) => a[0] - b[0]);
}

/** Both lists are in order. If the pauses would leave nothing, they were no pauses. */
export function without(spans: Span[], pauses: Span[]): Span[] {
  const kept: Span[] = [];
  let next = 0;
  for (const [start, end] of spans) {
    let from = start;
    for (let pause = pauses[next]; pause && pause[0] < end; pause = pauses[++next]) {
      if (pause[0] > from) kept.push([from, pause[0]]);
      from = Math.max(from, pause[1]);
      if (pause[1] > end) break;
    }
    if (from < end) kept.push([from, end]);
  }
  return kept.length > 0 ? kept : spans;
}
