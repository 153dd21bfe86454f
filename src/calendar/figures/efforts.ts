import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import type { Queries } from "../../platform/db/database.ts";
import type { PastLeg } from "../../training/suggestions.ts";
import type { ActivityView } from "../../vocabulary/activity.ts";
import { SPORTS } from "../../vocabulary/sport.ts";
import type { DeviceSettings } from "../../vocabulary/workout.ts";
import { type ActivityFilter, getActivity, listActivities } from "../activities.ts";
import { recordingsOfActivities } from "../stored-recordings.ts";

const AT_ONCE = 100;

export const EffortView = z
  .object({
    sport: z.enum(SPORTS),
    kind: z.enum(["distance", "power", "heartRate"]),
    durationS: z.number().describe("The time taken over a distance, or the time for which a mean was held."),
    distanceM: z.number().nullable(),
    avgPowerW: z.number().nullable(),
    avgHr: z.number().nullable(),
    activityId: z.string(),
    date: z.iso.date(),
  })
  .meta({ id: "BestEffort" });
type EffortView = z.infer<typeof EffortView>;

type DigestedLeg = PastLeg & { device: DeviceSettings | null };

/** The legs that count, newest first, a few activities at a time so that years of them hold up nothing else. */
export async function* pastLegs(db: Queries, athleteId: string, range: ActivityFilter): AsyncGenerator<DigestedLeg[]> {
  let cursor: string | undefined;
  do {
    const page = await listActivities(db, athleteId, { ...range, limit: AT_ONCE, cursor });
    yield await digestedLegs(db, page.items);
    cursor = page.nextCursor ?? undefined;
    await nextTurn();
  } while (cursor);
}

/** A treadmill's distances set no record. */
export async function bestEffortsOf(db: Queries, athleteId: string, range: ActivityFilter): Promise<EffortView[]> {
  let best: EffortView[] = [];
  for await (const legs of pastLegs(db, athleteId, range)) {
    const efforts = legs.flatMap((leg) =>
      effortsOf(leg).filter(({ kind }) => !(kind === "distance" && leg.sport === "run" && leg.indoor)),
    );
    best = bestAmong([...best, ...efforts]);
  }
  return best;
}

export async function bestEffortsIn(db: Queries, activityId: string): Promise<EffortView[]> {
  return bestAmong((await digestedLegs(db, [await getActivity(db, activityId)])).flatMap(effortsOf));
}

async function digestedLegs(db: Queries, activities: ActivityView[]): Promise<DigestedLeg[]> {
  if (activities.length === 0) return [];
  const ids = activities.map(({ id }) => id);
  const recordings = new Map((await recordingsOfActivities(db, ids)).map((recording) => [recording.id, recording]));
  return activities.flatMap(({ id, localDate, legs }) =>
    legs.map(({ sport, indoor, recordingId, recordingLeg }) => {
      const workout = recordings.get(recordingId)?.parts.file?.workout;
      const recorded = workout?.legs[recordingLeg];
      const digest = recorded?.digest ?? null;
      // A ride that was recorded as a run must not hold the record for 5 km.
      const measured = sport === "swim" ? recorded?.sport === "swim" : sport === "run" && recorded?.sport !== "swim";
      const best = digest && { ...digest.best, distances: measured ? digest.best.distances : [] };
      const device = workout?.settings ?? null;
      const leg = { activityId: id, date: localDate, sport, indoor, device, deviceFtpW: device?.ftpW ?? null };
      return { ...leg, digest: digest && best && { ...digest, best } };
    }),
  );
}

function effortsOf({ sport, activityId, date, digest }: PastLeg): EffortView[] {
  if (!digest || sport === "transition") return [];
  const blank = { sport, activityId, date, distanceM: null, avgPowerW: null, avgHr: null };
  const { distances, power, heartRate } = digest.best;
  return [
    ...distances.map(({ distanceM, timeS }) => ({ ...blank, kind: "distance" as const, durationS: timeS, distanceM })),
    ...power.map(({ durationS, value }) => ({ ...blank, kind: "power" as const, durationS, avgPowerW: value })),
    ...heartRate.map(({ durationS, value }) => ({ ...blank, kind: "heartRate" as const, durationS, avgHr: value })),
  ];
}

/** A record belongs to whoever set it first. */
function bestAmong(efforts: EffortView[]): EffortView[] {
  const extent = (effort: EffortView): number => effort.distanceM ?? effort.durationS;
  const merit = (effort: EffortView): number => effort.avgPowerW ?? effort.avgHr ?? -effort.durationS;
  const best = new Map<string, EffortView>();
  for (const effort of efforts) {
    const event = `${effort.sport} ${effort.kind} ${extent(effort)}`;
    const held = best.get(event);
    if (!held || merit(effort) > merit(held) || (merit(effort) === merit(held) && effort.date < held.date)) {
      best.set(event, effort);
    }
  }
  return [...best.values()].sort(
    (a, b) =>
      SPORTS.indexOf(a.sport) - SPORTS.indexOf(b.sport) || a.kind.localeCompare(b.kind) || extent(a) - extent(b),
  );
}
