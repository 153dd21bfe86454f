import type { Athlete } from "../athletes/athletes.ts";
import type { NewEvent } from "../events/outbox.ts";
import { datesToRelink, relink } from "../plans/relink.ts";
import { planEvent } from "../plans/stored-plans.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import type { ActivityView } from "../vocabulary/activity.ts";
import type { Cause } from "../vocabulary/notice.ts";

/** An activity before and after a change. A missing side is an activity that is new, or gone. */
export interface Revision {
  before?: ActivityView | undefined;
  after?: ActivityView | undefined;
}

/** What follows, in the same transaction, from a change to some activities. Returns the events that tell of it. */
export async function daysChanged(
  deps: Platform,
  tx: Tx,
  athlete: Athlete,
  revisions: Revision[],
  origin: Cause,
): Promise<NewEvent[]> {
  const relinked = await relink(deps, tx, athlete.id, await datesToRelink(tx, athlete.id, revisions.flatMap(sidesOf)));
  const events = relinked.map((plan) => planEvent("plan.updated", plan, origin));
  const [from] = revisions
    .filter(({ before, after }) => weightOf(before) !== weightOf(after))
    .flatMap(sidesOf)
    .map(({ localDate }) => localDate)
    .sort();
  return from ? [...events, { type: "training.updated", athleteId: athlete.id, data: { origin, from } }] : events;
}

function sidesOf({ before, after }: Revision): ActivityView[] {
  return [before ?? [], after ?? []].flat();
}

/** All that the daily figures take from an activity. */
function weightOf(activity: ActivityView | undefined): string {
  if (!activity || activity.deleted) return "";
  const runsM = activity.legs.flatMap(({ sport, distanceM }) => (sport === "run" ? [distanceM] : []));
  return [activity.localDate, activity.load, ...runsM].join();
}
