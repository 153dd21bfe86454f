import { ok } from "node:assert/strict";
import type { Workout } from "../../vocabulary/workout.ts";

/** Checks every promise that the `Workout` type makes in its comments. The fuzzer uses it too, outside Vitest. */
export function expectWellFormed(workout: Workout): void {
  const rises = (values: ArrayLike<number>, strictly = false): boolean =>
    Array.from(values).every(
      (value, row) => row === 0 || value > (values[row - 1] ?? 0) || (!strictly && value === values[row - 1]),
    );

  ok(workout.legs.length > 0, "There is no leg.");
  ok(rises(workout.legs.map((leg) => leg.startTime)), "The legs are out of order.");
  for (const leg of workout.legs) {
    const { timeS, distanceM = new Float64Array() } = leg.streams;
    const end = leg.startTime + leg.elapsedS * 1000;
    ok(leg.spans.length > 0, "A leg has no span.");
    ok(rises([leg.startTime, ...leg.spans.flat(), end + 1]), "The spans are out of order, or outside their leg.");
    ok(rises([-0.0001, ...timeS], true), "The samples are out of order.");
    ok(rises([0, ...distanceM.filter((metres) => !Number.isNaN(metres))]), "The distance falls.");
    ok(
      Object.values(leg.streams).every((column) => column.length === timeS.length),
      "The streams differ in length.",
    );
    for (const totals of [leg, ...leg.laps]) {
      const { startTime, elapsedS, activeS, distanceM, ascentM, avgHr, maxHr, avgPowerW } = totals;
      for (const [name, figure] of Object.entries({ elapsedS, activeS, distanceM, ascentM, avgHr, maxHr, avgPowerW })) {
        ok(figure === null || (Number.isFinite(figure) && figure >= 0), `${name} is ${figure}.`);
      }
      ok(Number.isSafeInteger(startTime), `A start is ${startTime}.`);
      ok(activeS <= elapsedS, "The active time is longer than the elapsed time.");
    }
  }
}
