import type { TFunction } from "i18next";
import type { ReplyOf } from "../api/api.ts";
import type { Format } from "../format/format.ts";
import { goesBySpeed } from "../format/format.ts";
import type { Band, Drawing, Line, Track } from "./drawing.ts";
import type { Interval } from "./intervals.ts";
import { beats, type Leg, watts } from "./measures.ts";

export type Streams = ReplyOf<"GET /v1/activities/{id}/legs/{leg}/streams">;
/** Of the stretch that is drawn. */
type Totals = Pick<Leg, "sport" | "avgHr" | "avgPowerW" | "ascentM"> & { speedMps: number | null };
type Column = (number | null)[];

const HEIGHT = 92;
/** A chart with targets on it is the one that is read closely. */
const TARGETED_HEIGHT = 170;
export const CLOCK_STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14_400, 36_000, 86_400];
const ON_FOOT = ["run", "walk", "hike"];

/** Time on the watch's timer. On the clock, a ride that was paused overnight would be two slivers. */
export function timerTimes(timeS: number[], pauses: Streams["pauses"]): number[] {
  return timeS.map((time) =>
    pauses.reduce((left, { fromS, toS }) => left - Math.max(0, Math.min(time, toS) - fromS), time),
  );
}

const scaled = (column: Column, by: number): Column => column.map((value) => (value === null ? null : value * by));

/** The targets in one measure, within what is drawn. */
function bandsOf(measure: string, steps: Interval[], { timeS }: Streams, pauses: Streams["pauses"]): Band[] {
  return steps.flatMap(({ startS, elapsedS, target }) => {
    if (startS === null || target?.measure !== measure) return [];
    if (startS >= (timeS.at(-1) ?? 0) || startS + elapsedS <= (timeS[0] ?? 0)) return [];
    const [from = 0, to = 0] = timerTimes([startS, startS + elapsedS], pauses);
    return { from, to, low: target.low, high: target.high };
  });
}

const converted = (bands: Band[], convert: (value: number) => number): Band[] =>
  bands.map((band) => ({ ...band, low: convert(band.low), high: convert(band.high) }));

const edgesOf = (bands: Band[]): number[] => bands.flatMap(({ low, high }) => [low, high]);

function paceTrack(speedMps: Column, targets: Band[], totals: Totals, t: TFunction<"activity">, format: Format): Track {
  const { sport, speedMps: mean } = totals;
  const summary = mean ? t("charts.average", { value: format.pace(mean, sport) }) : "";
  const { metres } = format.paceUnit(sport);
  const line = { colour: "series-blue", summary };
  const height = targets.length > 0 ? TARGETED_HEIGHT : HEIGHT;
  if (goesBySpeed(sport)) {
    const values = scaled(speedMps, 3600 / metres);
    const show = (speed: number): string => format.pace((speed * metres) / 3600, sport);
    const bands = converted(targets, (speed) => (speed * 3600) / metres);
    return { height, bands, lines: [{ ...line, label: t("measure.speed"), values, show }] };
  }
  const values = speedMps.map((speed) => (speed ? metres / speed : null));
  const sorted = values.filter((pace) => pace !== null).sort((a, b) => a - b);
  // Standing still is an endless pace, which would flatten everything else.
  const [fast = 0, slow = 1] = [0.005, 0.96].map((share) => sorted[Math.floor(share * sorted.length)]);
  const bands = converted(targets, (speed) => metres / speed);
  return {
    height,
    bands,
    lines: [{ ...line, label: t("measure.pace"), values, show: (pace) => format.pace(metres / pace, sport) }],
    scale: { dir: -1, range: [Math.min(fast, ...edgesOf(bands)) * 0.93, slow * 1.1] },
    axis: { incrs: CLOCK_STEPS_S, values: (_, paces) => paces.map(format.clock) },
  };
}

export function sampleDrawing(
  streams: Streams,
  pauses: Streams["pauses"],
  { totals, steps, t, format }: { totals: Totals; steps: Interval[]; t: TFunction<"activity">; format: Format },
): Drawing {
  const { speedMps, heartRate, powerW, altitudeM, cadence } = streams;
  const onFoot = ON_FOOT.includes(totals.sport);
  const { metres } = format.heightUnit;
  const average = (value: number | null, show: typeof beats): string =>
    value ? t("charts.average", { value: show(value, format) }) : "";
  const targets = (measure: string): Band[] => bandsOf(measure, steps, streams, pauses);
  const lines: ((Line & { bands?: Band[] }) | null | false)[] = [
    heartRate && {
      bands: targets("heartRate"),
      label: t("measure.heartRate"),
      colour: "series-chestnut",
      values: heartRate,
      show: (value) => beats(value, format),
      summary: average(totals.avgHr, beats),
    },
    powerW && {
      bands: targets("power"),
      label: t("measure.power"),
      colour: "series-violet",
      values: powerW,
      show: (value) => watts(value, format),
      summary: average(totals.avgPowerW, watts),
    },
    cadence && {
      bands: targets("cadence"),
      label: t("measure.cadence"),
      colour: "series-gold",
      // A watch counts the steps of one foot, and runners count both.
      values: scaled(cadence, onFoot ? 2 : 1),
      show: (value) => `${format.number(value)}\u00a0${t(onFoot ? "unit.steps" : "unit.turns")}`,
    },
    altitudeM &&
      new Set(altitudeM).size > 2 && {
        label: t("measure.altitude"),
        colour: "series-green",
        shape: "area",
        values: scaled(altitudeM, 1 / metres),
        show: (value) => format.height(value * metres),
        summary: totals.ascentM ? `+${format.height(totals.ascentM)}` : "",
      },
  ];
  const axis: Track["axis"] = { incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000] };
  axis.values = (_, values) => values.map((value) => format.number(value));
  function trackOf({ bands = [], ...line }: Line & { bands?: Band[] }): Track {
    const scale: Track["scale"] = {
      range: (_, least, most) => {
        const [min, max] = [Math.min(least, ...edgesOf(bands)), Math.max(most, ...edgesOf(bands))];
        // Without a least span, a steady cadence or a flat road would fill its chart with noise.
        return [min > 0 ? Math.max(0, min - 8) : min, max + 8];
      },
    };
    return { height: bands.length > 0 ? TARGETED_HEIGHT : HEIGHT, lines: [line], bands, axis, scale };
  }
  return {
    xs: timerTimes(streams.timeS, pauses),
    xAxis: { incrs: CLOCK_STEPS_S, space: 64, values: (_, times) => times.map(format.clock) },
    showX: format.clock,
    tracks: [
      ...(speedMps ? [paceTrack(speedMps, targets("pace"), totals, t, format)] : []),
      ...lines.flatMap((line) => (line ? trackOf(line) : [])),
    ],
  };
}
