import type { RecordedLeg } from "../../vocabulary/workout.ts";
import { bisect, cadenceSeries, heartRateSeries, powerSeries, type Series, spanBounds } from "../series.ts";
import { poolTrack, runTrack, type Track } from "../track.ts";

export type Done = Pick<
  RecordedLeg,
  "sport" | "indoor" | "startTime" | "spans" | "streams" | "jumpsS" | "laps" | "lengths" | "guide"
>;

/** Seconds of a timeline: the first, and the one after the last. */
export interface Stretch {
  from: number;
  to: number;
}

export type Gauge = "pace" | "power" | "heartRate" | "cadence";

/** A leg second by second on its timer's clock, which is the one that steps are timed by. */
export interface Timeline {
  length: number;
  /** The leg's own second, pauses counted, for each of these. */
  legS: Int32Array;
  /** Null unless most of the stretch was measured. Pace and climb are in metres a second. */
  mean(gauge: Gauge | "climb", stretch: Stretch): number | null;
  /** The best sign of how hard the athlete went. On a bike, speed follows the hills and is none. */
  effort: Gauge | null;
}

const LEAST_MEASURED = 0.8;
/** Bounds the memory that one request takes. No session of steps is longer. */
const LONGEST_S = 172_800;

export function timelineOf(leg: Done): Timeline {
  const legS = timedSeconds(leg);
  const track = trackOf(leg);
  const sums = {
    pace: runningSums(legS, track?.distanceM.at(-1) ? rateSeries(track.timeS, track.distanceM, legS) : null),
    climb: runningSums(legS, track?.riseM ? rateSeries(track.timeS, track.riseM, legS) : null),
    power: runningSums(legS, powerSeries(leg)),
    heartRate: runningSums(legS, heartRateSeries(leg)),
    cadence: runningSums(legS, cadenceSeries(leg)),
  };
  function mean(gauge: Gauge | "climb", { from, to }: Stretch): number | null {
    const { total, count } = sums[gauge];
    const seconds = (count[to] ?? 0) - (count[from] ?? 0);
    return seconds > 0 && seconds >= LEAST_MEASURED * (to - from)
      ? ((total[to] ?? 0) - (total[from] ?? 0)) / seconds
      : null;
  }
  const signs: Gauge[] = leg.sport === "ride" ? ["power", "heartRate"] : ["pace", "power", "heartRate"];
  const effort = signs.find((gauge) => (sums[gauge].count.at(-1) ?? 0) > legS.length / 2 && sums[gauge].total.at(-1));
  return { length: legS.length, legS, mean, effort: effort ?? null };
}

/** Where one of the leg's own seconds falls on the timeline. */
export function placeOf({ legS }: Timeline, second: number): number {
  return bisect(legS.length, (at) => (legS[at] ?? 0) >= Math.round(second));
}

/** How long the timer stood just before this second. */
export function pauseBefore({ legS }: Timeline, at: number): number {
  return at > 0 && at < legS.length ? (legS[at] ?? 0) - (legS[at - 1] ?? 0) - 1 : 0;
}

function timedSeconds(leg: Done): Int32Array {
  const bounds = spanBounds(leg).map(Math.round);
  const seconds: number[] = [];
  for (let span = 0; span < bounds.length; span += 2) {
    for (let at = bounds[span] ?? 0; at < (bounds[span + 1] ?? 0) && seconds.length < LONGEST_S; at++) seconds.push(at);
  }
  return Int32Array.from(seconds);
}

function runningSums(legS: Int32Array, series: Series | null): { total: Float64Array; count: Int32Array } {
  const size = series ? legS.length + 1 : 0;
  const [total, count] = [new Float64Array(size), new Int32Array(size)];
  for (let at = 0, next = 0; series && at < legS.length; at++) {
    while ((series.seconds[next] ?? Number.POSITIVE_INFINITY) < (legS[at] ?? 0)) next++;
    const isMeasured = series.seconds[next] === legS[at];
    total[at + 1] = (total[at] ?? 0) + (isMeasured ? (series.values[next] ?? 0) : 0);
    count[at + 1] = (count[at] ?? 0) + Number(isMeasured);
  }
  return { total, count };
}

/** The rate of something that adds up, as distance does, which stays true however seldom it was sampled. */
function rateSeries(timeS: Float64Array, totals: Float64Array, legS: Int32Array): Series {
  function reached(second: number): number {
    const next = bisect(timeS.length - 1, (row) => (timeS[row] ?? 0) > second);
    const [fromS = 0, toS = 0, from = 0, to = 0] = [timeS[next - 1], timeS[next], totals[next - 1], totals[next]];
    return second >= toS ? to : from + ((to - from) * (second - fromS)) / (toS - fromS);
  }
  return { seconds: legS, values: Float64Array.from(legS, (second) => reached(second + 1) - reached(second)) };
}

function trackOf(leg: Done): (Track & { riseM?: Float64Array }) | null {
  const [first] = leg.lengths;
  if (first) {
    const { timeS, distanceM } = poolTrack(leg.lengths);
    return { timeS: timeS.map((second) => second + (first.startTime - leg.startTime) / 1000), distanceM };
  }
  const { timeS, distanceM } = leg.streams;
  // A run's track leaves out whatever is faster than a runner.
  if (leg.sport !== "ride" && leg.sport !== "ski") return runTrack(leg);
  if (!distanceM) return null;
  const isKnown = (_: number, row: number): boolean => !Number.isNaN(distanceM[row]);
  return { timeS: timeS.filter(isKnown), distanceM: distanceM.filter(isKnown) };
}
