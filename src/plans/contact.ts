import { byAthlete } from "../athletes/by-athlete.ts";
import { dateInZone } from "../athletes/local-time.ts";
import type { ConnectionDeps } from "../connections/deps.ts";
import { connectionsOf } from "../connections/health.ts";
import type { KnownDays } from "../connections/known-days.ts";
import type { ConnectionView } from "../connections/view.ts";
import { type PendingJob, pendingJobs } from "../jobs/queries.ts";
import { addDays, dayNumber } from "../training/dates.ts";
import type { Knowledge } from "../training/plans.ts";

/** So long without a workout suggests a watch that is not being synced. */
export const SILENT_DAYS = 7;

/** Whether we would have heard of a workout, and so how far an empty day can be believed. */
export interface Contact extends Knowledge {
  connections: ConnectionView[];
  /** Since the last workout or, without one, since joining. */
  quietDays: number;
}

export async function withContact<Known extends KnownDays>(
  deps: ConnectionDeps,
  everyone: Known[],
): Promise<(Known & { contact: Contact })[]> {
  const ids = everyone.map(({ athlete }) => athlete.id);
  const connections = byAthlete(await connectionsOf(deps, ids));
  const notices = byAthlete(await stuckNotices(deps, ids));
  return everyone.map((known) => {
    const { id } = known.athlete;
    return { ...known, contact: contactOf(known, connections(id), notices(id)) };
  });
}

type StuckNotice = PendingJob & { athleteId: string };

/** News of recent workouts that later ones have overtaken. When history was asked for says nothing of its dates. */
async function stuckNotices({ db }: ConnectionDeps, athleteIds: string[]): Promise<StuckNotice[]> {
  const jobs = await pendingJobs(db, { groups: athleteIds, lanes: ["live"], source: true, states: ["parked", "dead"] });
  return jobs.filter((job): job is StuckNotice => job.athleteId !== null);
}

function contactOf(known: KnownDays, connections: ConnectionView[], notices: StuckNotice[]): Contact {
  const { athlete, today, lastActivity } = known;
  const quietDays =
    dayNumber(today) - dayNumber(lastActivity?.localDate ?? dateInZone(athlete.createdAt, athlete.timeZone));
  const quietSince = lastActivity ? addDays(lastActivity.localDate, 1) : "0000-01-01";
  const heldUp = connections
    .filter(({ health, waitingWorkouts, failedWorkouts }) => !health.canSync || waitingWorkouts + failedWorkouts > 0)
    .map(({ health: { since, canSync } }) => ({
      from: since && !canSync ? dateInZone(Date.parse(since), athlete.timeZone) : quietSince,
      to: null,
    }));
  // A watch is often synced the morning after.
  const stuck = notices
    .filter(({ source }) => connections.some(({ provider }) => provider === source))
    .map(({ createdAt }) => dateInZone(createdAt, athlete.timeZone))
    .map((date) => ({ from: addDays(date, -1), to: date }));
  const unknown = [...known.unknown, ...heldUp, ...stuck];
  // Without a connection, nothing arrives until the athlete gets round to uploading it.
  const silent = quietDays >= SILENT_DAYS || connections.length === 0;
  return { today, unknown, silentSince: silent ? quietSince : null, connections, quietDays };
}
