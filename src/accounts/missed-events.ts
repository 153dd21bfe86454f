import { eventsAfter, type LoggedEvent, lastPosition } from "../events/log.ts";
import type { Queries } from "../platform/db/database.ts";
import { currentEpoch } from "../platform/installation.ts";
import { athletesSeenBy, type Viewer } from "./access.ts";

const AT_ONCE = 200;

/** The log from the viewer's next event on. Skipping to it spares an athlete from paging through everyone else's. */
export async function missedEvents(db: Queries, viewer: Viewer, after: number): Promise<LoggedEvent[]> {
  if (viewer.kind === "key") return eventsAfter(db, after, AT_ONCE);
  const { next } = await db
    .selectFrom("events")
    .select(({ fn }) => fn.min("position").as("next"))
    .where("position", ">", after)
    .where("athleteId", "in", athletesSeenBy(db, viewer))
    .executeTakeFirstOrThrow();
  return next === null ? [] : eventsAfter(db, next - 1, AT_ONCE);
}

/** False if events after this position have been pruned, or if the position is from before a restore. */
export async function canResumeFrom(db: Queries, position: number): Promise<boolean> {
  const head = await lastPosition(db);
  if (position >= head) return position === head;
  if (position < (await currentEpoch(db)).epochFrom) return false;
  const { oldest } = await db
    .selectFrom("events")
    .select(({ fn }) => fn.min("position").as("oldest"))
    .executeTakeFirstOrThrow();
  return oldest !== null && oldest <= position + 1;
}
