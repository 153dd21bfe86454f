import { expect } from "vitest";
import type { Workout } from "../../vocabulary/workout.ts";

/** Checks every promise that the `Workout` type makes in its comments. */
export function expectWellFormed(workout: Workout): void {
  const rises = (values: ArrayLike<number>, strictly = false): boolean =>
    Array.from(values).every(
      (value, row) => row === 0 || value > (values[row - 1] ?? 0) || (!strictly && value === values[row - 1]),
    );

  expect(workout.legs.length).toBeGreaterThan(0);
  expect(rises(workout.legs.map((leg) => leg.startTime))).toBe(true);
  for (const leg of workout.legs) {
    const { timeS, distanceM = new Float64Array() } = leg.streams;
    const end = leg.startTime + leg.elapsedS * 1000;
    expect(leg.spans.length).toBeGreaterThan(0);
    expect(rises([leg.startTime, ...leg.spans.flat(), end + 1])).toBe(true);
    expect(rises([-0.0001, ...timeS], true)).toBe(true);
    expect(rises([0, ...distanceM.filter((metres) => !Number.isNaN(metres))])).toBe(true);
    expect(Object.values(leg.streams).every((column) => column.length === timeS.length)).toBe(true);
    for (const totals of [leg, ...leg.laps]) {
      const { startTime, elapsedS, activeS, distanceM, ascentM, avgHr, maxHr, avgPowerW } = totals;
      const figures = [elapsedS, activeS, distanceM, ascentM, avgHr, maxHr, avgPowerW];
      expect(figures.every((figure) => figure === null || (Number.isFinite(figure) && figure >= 0))).toBe(true);
      expect(Number.isSafeInteger(startTime)).toBe(true);
      expect(activeS).toBeLessThanOrEqual(elapsedS);
    }
  }
}
