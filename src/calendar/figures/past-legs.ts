import { setImmediate as nextTurn } from "node:timers/promises";
import type { Queries } from "../../platform/db/database.ts";
import { hasOwnSpeeds } from "../../training/bests.ts";
import type { PastLeg } from "../../training/suggestions.ts";
import type { ActivityView, LegView } from "../../vocabulary/activity.ts";
import { isExcluded } from "../../vocabulary/bests.ts";
import type { DeviceSettings } from "../../vocabulary/workout.ts";
import { digestOf, type Recording } from "../recording.ts";
import { type ActivityFilter, listActivities } from "../search.ts";
import { recordingsOfActivities } from "../stored-recordings.ts";

const AT_ONCE = 100;

type DigestedLeg = PastLeg & { device: DeviceSettings | null };

/** The activities with their recordings, newest first, a few at a time so that years of them hold up nothing else. */
export async function* pastActivities(
  db: Queries,
  athleteId: string,
  range: ActivityFilter,
): AsyncGenerator<[ActivityView, Recording[]]> {
  let cursor: string | undefined;
  do {
    const { items, nextCursor } = await listActivities(db, athleteId, { ...range, limit: AT_ONCE, cursor });
    const ids = items.map(({ id }) => id);
    const recordings = ids.length > 0 ? await recordingsOfActivities(db, ids) : [];
    for (const activity of items) yield [activity, recordings];
    cursor = nextCursor ?? undefined;
    await nextTurn();
  } while (cursor);
}

/** The legs that count, newest first, without the efforts that were called false. */
export async function pastLegs(db: Queries, athleteId: string, range: ActivityFilter): Promise<DigestedLeg[]> {
  const legs: DigestedLeg[] = [];
  for await (const [activity, recordings] of pastActivities(db, athleteId, range)) {
    legs.push(...activity.legs.map((leg) => digestedLeg(activity, leg, recordings)));
  }
  return legs;
}

function digestedLeg(
  { id, localDate, excludedBests }: ActivityView,
  leg: LegView,
  recordings: Recording[],
): DigestedLeg {
  const device = recordings.find((one) => one.id === leg.recordingId)?.parts.file?.workout?.settings ?? null;
  const { sport, indoor } = leg;
  const past = { activityId: id, date: localDate, sport, indoor, device, deviceFtpW: device?.ftpW ?? null };
  const digested = digestOf(leg, recordings);
  if (!digested) return { ...past, digest: null };

  const { power, heartRate, distances } = digested.digest.best;
  const best = {
    power: power.filter(({ durationS }) => !isExcluded(excludedBests, "power", durationS)),
    heartRate: heartRate.filter(({ durationS }) => !isExcluded(excludedBests, "heartRate", durationS)),
    distances: distances.filter(({ timeS }) => hasOwnSpeeds(digested) && !isExcluded(excludedBests, "speed", timeS)),
  };
  return { ...past, digest: { ...digested.digest, best } };
}
