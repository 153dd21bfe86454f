import { checkMeasures } from "../../calendar/by-hand.ts";
import { calendarRefusal } from "../../calendar/refusals.ts";
import { type AppWorkout, hasDetail } from "../../formats/app/workout.ts";
import type { Platform } from "../../platform/platform.ts";
import { isAppSource } from "../../providers/app-sources.ts";
import { isKindOf } from "../../vocabulary/sport.ts";
import type { Summary } from "../../vocabulary/workout.ts";
import { syncRefusal } from "../refusals.ts";

/** Anything later is a Unix time, or milliseconds. */
const LATEST_SAMPLE_S = 42 * 86_400;

export function checkAppSource(source: string): void {
  if (!isAppSource(source)) throw syncRefusal("notAppSource");
}

/** The rules that hold between a workout's fields. */
export function checkWorkout(deps: Platform, workout: AppWorkout, summary: Summary): void {
  const { sport, kind, activeS, elapsedS } = summary;
  if (kind && !isKindOf(sport, kind)) throw calendarRefusal("kindOfOtherSport");
  if (!activeS && !elapsedS && !hasDetail(workout)) throw syncRefusal("noDuration");
  // A second allows for rounding.
  if (activeS && elapsedS && activeS > elapsedS + 1) throw syncRefusal("activeOverElapsed");
  checkMeasures(deps, { ...summary, activeS: activeS ?? elapsedS ?? Number.POSITIVE_INFINITY });

  for (const name of ["samples", "route"] as const) {
    const table = workout[name];
    const uneven = Object.entries(table ?? {}).find(([, values]) => values && values.length !== table?.timeS.length);
    if (uneven) throw syncRefusal("unevenColumn", { field: `${name}.${uneven[0]}` });
    if (table?.timeS.some((seconds) => Math.abs(seconds) > LATEST_SAMPLE_S)) {
      throw syncRefusal("notFromStart", { field: `${name}.timeS` });
    }
  }
  if (workout.pauses?.some(({ startS, endS }) => endS < startS)) throw syncRefusal("pauseEndsFirst");
}
