import type { Line, Track } from "../activity/drawing.ts";
import type { RecoveryDay } from "./days.ts";
import { type Signal, weekOf } from "./weeks.tsx";
import type { Words } from "./words.ts";

const COLOURS = { hrv: "series-blue", restingHr: "series-chestnut" };

/** The week's mean over its normal range, for a chart with one of `days` at each x. `withNights` adds each night. */
export function weekTrack(signal: Signal, days: (RecoveryDay | undefined)[], words: Words, withNights: boolean): Track {
  const weeks = days.map((day) => day && weekOf(day, signal));
  const show = (value: number): string => words.value(signal, value);
  const lines: Line[] = [
    { label: words.t(`week.${signal}`), colour: COLOURS[signal], values: weeks.map((one) => one?.week ?? null), show },
  ];
  if (withNights) {
    const values = days.map((day) => (day ? countedNight(day, signal) : null));
    lines.push({ label: words.t("nights.night"), colour: "series-grey", shape: "scatter", values, show });
  }
  const ranges = weeks.map((one): [number, number] | null => (one?.low && one.high ? [one.low, one.high] : null));
  const drawn = [...lines.flatMap(({ values }) => values), ...ranges.flat()].filter((value) => value !== null);
  return {
    height: withNights ? 150 : 100,
    lines,
    ribbon: { label: words.t("week.band"), ranges, show: (low, high) => words.range(signal, low, high) },
    axis: { incrs: [1, 2, 5, 10, 20, 50, 100] },
    scale: { range: () => [Math.min(...drawn) - 1, Math.max(...drawn) + 1] },
  };
}

/** Another source's value is no part of this week or its range, so it is not drawn against them. */
function countedNight(day: RecoveryDay, signal: Signal): number | null {
  const { baseline } = weekOf(day, signal);
  const counted = day.readings.find(
    ({ source, measure, method }) =>
      source === baseline?.source && measure === baseline.measure && method === baseline.method,
  );
  return counted?.value ?? null;
}
