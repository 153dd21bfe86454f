import { readWorkout } from "../../formats/read.ts";
import { entry } from "../../training/testing/legs.ts";
import type { ActivityView } from "../../vocabulary/activity.ts";
import { composeActivity } from "../compose.ts";
import { digestWorkouts, legsOf, type Parts, type Recording } from "../recording.ts";

export function recordingWith(id: string, parts: Parts, source = "upload"): Recording {
  return { activityId: null, pin: null, edits: {}, id, source, itemId: id, parts, legs: legsOf(parts) };
}

export async function recordingOfFile(id: string, bytes: Uint8Array): Promise<Recording> {
  const workout = digestWorkouts([await readWorkout(bytes)]);
  return recordingWith(id, { file: { originals: [], workout, summary: null, missing: null } });
}

/** For an athlete in Zurich with an FTP of 250 W and threshold paces of 280 s/km and 105 s/100 m. */
export function composed(...recordings: Recording[]): ActivityView {
  const athlete = { id: "athlete", timeZone: "Europe/Zurich", sex: null, birthYear: null } as never;
  const thresholds = [entry("2000-01-01", { ftpW: 250, runPaceSPerKm: 280, swimPaceSPer100m: 105 })];
  return composeActivity("id", recordings, { athlete, thresholds });
}

/** What the calendar shows for a file alone, with its best 400 m. */
export async function shownFor(
  bytes: Uint8Array,
): Promise<ActivityView & { indoor: boolean; best400mS: number | null }> {
  const recording = await recordingOfFile("file", bytes);
  const activity = composed(recording);
  const best400mS = recording.legs[0]?.digest?.best.distances.find(({ distanceM }) => distanceM === 400)?.timeS ?? null;
  return { ...activity, indoor: activity.legs.every((leg) => leg.indoor), best400mS };
}
