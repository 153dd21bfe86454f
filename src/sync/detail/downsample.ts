import { z } from "zod";
import { SECOND } from "../../platform/clock.ts";
import { CHANNELS, type Channel, type RecordedLeg } from "../../vocabulary/workout.ts";

const column = z.array(z.number().nullable()).nullable();
const mean = z.number().nullable();

export const StreamsView = z
  .object({
    samples: z.int().describe("How many the device took in this range while its timer ran."),
    pauses: z.array(z.object({ fromS: z.number(), toS: z.number() })).describe("Each has one row of nulls."),
    averages: z
      .object({ heartRate: mean, powerW: mean, speedMps: mean })
      .describe("Of every sample in this range, weighted by time. The columns keep peaks, so they do not give these."),
    timeS: z.array(z.number()).describe("From the leg's start."),
    heartRate: column,
    powerW: column,
    speedMps: column,
    distanceM: column,
    altitudeM: column,
    cadence: column,
    latitude: column,
    longitude: column,
    temperatureC: column,
  })
  .meta({ id: "Streams", description: "Columns of equal length. One that was never recorded is null." });
export type StreamsView = z.infer<typeof StreamsView>;

export interface Window {
  points: number;
  fromS?: number | undefined;
  toS?: number | undefined;
}

/** Indexes of samples, both ends included. */
type Range = [first: number, last: number];
type Pause = StreamsView["pauses"][number];

/** These say where the athlete was, so each value has to stay with its own time. */
const PLACE: Channel[] = ["distanceM", "latitude", "longitude"];
/** A pause costs up to three rows. Past this share of the rows, only the longest pauses are shown. */
const ROWS_FOR_EACH_PAUSE = 8;

/**
 * At most `points` rows. Each bucket of samples gives two, holding its lowest and highest values in the order they
 * came, so no peak is averaged away. No bucket reaches across a pause that is shown.
 */
export function downsample(leg: Pick<RecordedLeg, "startTime" | "spans" | "streams">, window: Window): StreamsView {
  const { timeS } = leg.streams;
  const { kept, breaks } = whileRunning(leg, window);
  const shown = breaks
    .toSorted((a, b) => b.toS - b.fromS - (a.toS - a.fromS))
    .slice(0, kept.length + breaks.length <= window.points ? undefined : window.points / ROWS_FOR_EACH_PAUSE)
    .sort((a, b) => a.before - b.before);
  const buckets = Math.max(1, Math.floor((window.points - 3 * shown.length) / 2));
  const size = kept.length + shown.length <= window.points ? 1 : Math.ceil(kept.length / buckets);

  const rows: (Range | Pause)[] = [];
  let first = 0;
  for (const pause of [...shown, null]) {
    const end = pause?.before ?? kept.length;
    for (; first < end; first += size) rows.push([first, Math.min(first + size, end) - 1]);
    first = end;
    if (pause) rows.push(pause);
  }

  const ends = (values: Float64Array, [first, last]: Range): number[] =>
    [...new Set([first, last])].map((at) => values[kept[at] ?? 0] ?? Number.NaN);
  const columnOf = (channel: Channel): (number | null)[] | null => {
    const values = leg.streams[channel];
    if (!values) return null;
    const scale = channel === "latitude" || channel === "longitude" ? 1e6 : 1e3;
    const valuesOf = (row: Range): number[] =>
      PLACE.includes(channel) || row[0] === row[1] ? ends(values, row) : extremes(values, kept, row);
    return rows
      .flatMap((row) => (Array.isArray(row) ? valuesOf(row) : Number.NaN))
      .map((value) => (Number.isFinite(value) ? Math.round(value * scale) / scale : null));
  };
  const afterPause = new Set(breaks.map(({ before }) => before));
  const meanOf = (channel: Channel): number | null => {
    let [sum, seconds] = [0, 0];
    for (let at = 1; at < kept.length; at++) {
      const [sample = 0, previous = 0] = [kept[at], kept[at - 1]];
      const value = leg.streams[channel]?.[sample] ?? Number.NaN;
      if (afterPause.has(at) || !Number.isFinite(value)) continue;
      const stepS = (timeS[sample] ?? 0) - (timeS[previous] ?? 0);
      sum += value * stepS;
      seconds += stepS;
    }
    return seconds > 0 ? Math.round((sum / seconds) * 1e3) / 1e3 : null;
  };
  return {
    samples: kept.length,
    averages: { heartRate: meanOf("heartRate"), powerW: meanOf("powerW"), speedMps: meanOf("speedMps") },
    pauses: shown.map(({ fromS, toS }) => ({ fromS, toS })),
    timeS: rows.flatMap((row) => (Array.isArray(row) ? ends(timeS, row) : (row.fromS + row.toS) / 2)),
    ...(Object.fromEntries(CHANNELS.map((channel) => [channel, columnOf(channel)])) as Pick<StreamsView, Channel>),
  };
}

/** The samples in the window that were taken while the timer ran, and before which of them each pause falls. */
function whileRunning(
  { startTime, spans, streams: { timeS } }: Pick<RecordedLeg, "startTime" | "spans" | "streams">,
  { fromS = Number.NEGATIVE_INFINITY, toS = Number.POSITIVE_INFINITY }: Window,
): { kept: Uint32Array; breaks: (Pause & { before: number })[] } {
  const kept = new Uint32Array(timeS.length);
  const breaks: (Pause & { before: number })[] = [];
  let count = 0;
  let at = 0;
  let stoppedS = 0;
  for (const span of spans) {
    const [startS, endS] = [(span[0] - startTime) / SECOND, (span[1] - startTime) / SECOND];
    const before = count;
    for (let time = timeS[at]; time !== undefined && time <= endS; time = timeS[++at]) {
      if (time >= startS && time >= fromS && time <= toS) kept[count++] = at;
    }
    if (count === before) continue;
    if (before > 0 && startS > stoppedS) breaks.push({ fromS: stoppedS, toS: startS, before });
    stoppedS = endS;
  }
  return { kept: kept.subarray(0, count), breaks };
}

function extremes(values: Float64Array, kept: Uint32Array, [first, last]: Range): number[] {
  let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  let rising = true;
  for (let at = first; at <= last; at++) {
    const value = values[kept[at] ?? 0] ?? Number.NaN;
    if (value < low) [low, rising] = [value, false];
    if (value > high) [high, rising] = [value, true];
  }
  return rising ? [low, high] : [high, low];
}
