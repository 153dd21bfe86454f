import type { Instant } from "../../vocabulary/workout.ts";
import { limitCount } from "../limits.ts";

const DAY_S = 86_400;
/** Twice what an export of 2.5 GB can hold. */
const MOST_READINGS = 12_000_000;
/** Any more count as one. */
const SOURCES = 32;
/** Outside a workout a watch reads the pulse every few minutes, which says nothing of how hard one was. */
const SPARSEST_S = 120;

export interface HeartRates {
  add(time: Instant, source: string, bpm: number): void;
  /** Each time and its rate in turn, from the named source or else the fullest, since several may have been worn. */
  between(start: Instant, end: Instant, source: string): number[];
}

/** Heart rates come before the workouts that they belong to, so all must be held: each as one small integer. */
export function holdHeartRates(): HeartRates {
  const days = new Map<number, number[]>();
  const sources = new Map<string, number>();
  let count = 0;
  return {
    add(time, source, bpm) {
      if (!(bpm >= 1 && bpm < 255 && time > 0 && time < 2 ** 42)) return;
      limitCount(++count, MOST_READINGS, "heart rates");
      if (!sources.has(source) && sources.size < SOURCES - 1) sources.set(source, sources.size);
      const day = Math.floor(time / 1000 / DAY_S);
      const readings = days.get(day) ?? [];
      if (readings.length === 0) days.set(day, readings);
      const second = Math.floor(time / 1000) - day * DAY_S;
      readings.push((second << 13) | ((sources.get(source) ?? SOURCES - 1) << 8) | Math.round(bpm));
    },
    between(start, end, source) {
      const bySource: number[][] = Array.from({ length: SOURCES }, () => []);
      for (let day = Math.floor(start / 1000 / DAY_S); day * DAY_S * 1000 <= end; day++) {
        for (const packed of days.get(day) ?? []) {
          const time = (day * DAY_S + (packed >> 13)) * 1000;
          if (time >= start && time <= end) bySource[(packed >> 8) % SOURCES]?.push(time, packed & 255);
        }
      }
      const fullest = bySource.reduce((a, b) => (b.length > a.length ? b : a));
      const own = bySource[sources.get(source) ?? -1] ?? [];
      return [own, fullest].find(({ length }) => (length / 2) * SPARSEST_S * 1000 >= end - start) ?? [];
    },
  };
}
