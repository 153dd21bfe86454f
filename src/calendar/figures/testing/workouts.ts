import { lockAthlete } from "../../../athletes/athletes.ts";
import { readWorkout } from "../../../formats/read.ts";
import type { Platform } from "../../../platform/platform.ts";
import { generateFit } from "../../../simulator/fit/generate.ts";
import type { WorkoutSpec } from "../../../simulator/fit/spec.ts";
import { addDays } from "../../../training/dates.ts";
import type { ActivityView } from "../../../vocabulary/activity.ts";
import type { DeviceSettings, Summary } from "../../../vocabulary/workout.ts";
import { recordParts, removeRecording } from "../../record.ts";
import { type DigestedWorkout, digestWorkouts, type Parts } from "../../recording.ts";
import { recordingOrBlank } from "../../stored-recordings.ts";
import { summaryParts } from "../../testing/summaries.ts";
import { READING_VERSION } from "../../versions.ts";

export type MadeUpWorkout = Partial<Omit<Summary, "startTime">> & { start: string; source?: string; itemId?: string };

/** Stores a summary as a sync would: by default an hour's run, which scores 50. A date alone means 08:00 UTC. */
export function storeWorkout(deps: Platform, athleteId: string, workout: MadeUpWorkout): Promise<ActivityView> {
  const { start, source = "polar", itemId = start, ...totals } = workout;
  const startTime = Date.parse(start.includes("T") ? start : `${start}T08:00:00Z`);
  const parts = summaryParts({ sport: "run", startTime, activeS: 3600, ...totals });
  return store(deps, athleteId, { source, itemId, parts });
}

/** Stores a generated file, as if its device had these settings. */
export async function storeFile(
  deps: Platform,
  athleteId: string,
  spec: WorkoutSpec,
  settings: Partial<DeviceSettings> = {},
): Promise<ActivityView> {
  const read = await readWorkout(generateFit(spec));
  const workout = digestWorkouts([{ ...read, settings: { ...read.settings, ...settings } }]);
  return storeDigested(deps, athleteId, workout, String(spec.start));
}

export function storeDigested(
  deps: Platform,
  athleteId: string,
  workout: DigestedWorkout,
  itemId = String(workout.legs[0]?.startTime),
): Promise<ActivityView> {
  const file = { originals: [], workout, readBy: READING_VERSION, summary: null, missing: null };
  return store(deps, athleteId, { source: "polar", itemId, parts: { file } });
}

function store(
  deps: Platform,
  athleteId: string,
  item: { source: string; itemId: string; parts: Parts },
): Promise<ActivityView> {
  return deps.db.transact(async (tx) => {
    const athlete = await lockAthlete(tx, athleteId);
    const before = await recordingOrBlank(tx, { athleteId, ...item });
    return recordParts(deps, tx, athlete, { before, parts: item.parts, cause: "live" });
  });
}

/** As when its provider deletes it. */
export async function dropWorkout(deps: Platform, athleteId: string, workout: MadeUpWorkout): Promise<void> {
  const { start, source = "polar", itemId = start } = workout;
  await deps.db.transact(async (tx) =>
    removeRecording(deps, tx, await lockAthlete(tx, athleteId), { source, itemId, cause: "live" }),
  );
}

/** One run a day, ending on `last`, each scoring the load given. A load of 0 is a rest day. */
export async function storeLoads(
  deps: Platform,
  athleteId: string,
  last: string,
  loads: number[],
  more: (load: number) => Partial<MadeUpWorkout> = () => ({}),
): Promise<void> {
  const workouts = loads.flatMap((load, day) =>
    load > 0 ? { start: addDays(last, day + 1 - loads.length), activeS: load * 72, ...more(load) } : [],
  );
  await Promise.all(workouts.map((workout) => storeWorkout(deps, athleteId, workout)));
}

export function steadyWeeks(count: number): number[] {
  return Array.from({ length: count }, () => [0, 50, 40, 60, 0, 40, 90]).flat();
}
