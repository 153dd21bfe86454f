import { byAthlete } from "../athletes/by-athlete.ts";
import { dateInZone } from "../athletes/local-time.ts";
import type { ConnectionDeps } from "../connections/deps.ts";
import { connectionsOf } from "../connections/health.ts";
import type { KnownDays } from "../connections/known-days.ts";
import type { ConnectionView } from "../connections/view.ts";
import { addDays, dayNumber } from "../training/dates.ts";
import type { Knowledge } from "../training/plans.ts";

/** So long without a workout suggests a watch that is not being synced. */
export const SILENT_DAYS = 7;

/** Which days are known, and whether the athlete has gone quiet on those that are. */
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
  return everyone.map((known) => ({ ...known, contact: contactOf(known, connections(known.athlete.id)) }));
}

function contactOf({ athlete, today, lastActivity, unknown }: KnownDays, connections: ConnectionView[]): Contact {
  const quietDays =
    dayNumber(today) - dayNumber(lastActivity?.localDate ?? dateInZone(athlete.createdAt, athlete.timeZone));
  const quietSince = lastActivity ? addDays(lastActivity.localDate, 1) : "0000-01-01";
  // Without a connection, nothing arrives until the athlete gets round to uploading it.
  const silent = quietDays >= SILENT_DAYS || connections.length === 0;
  return { today, unknown, silentSince: silent ? quietSince : null, connections, quietDays };
}
