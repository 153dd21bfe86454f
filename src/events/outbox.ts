import { sql } from "kysely";
import type { Tx, Write } from "../platform/db/database.ts";
import { preparedInsert, preparedWrite } from "../platform/db/prepared.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import type { Platform } from "../platform/platform.ts";

export const EVENT_TYPES = [
  "activity.created",
  "activity.updated",
  "activity.deleted",
  "athlete.merged",
  "comment.created",
  "comment.deleted",
  "training.updated",
  "plan.created",
  "plan.updated",
  "plan.deleted",
  "connection.created",
  "connection.updated",
  "connection.needsAttention",
  "connection.deleted",
  "import.updated",
] as const;

export type EventType = (typeof EVENT_TYPES)[number];

export interface NewEvent {
  type: EventType;
  athleteId: string;
  /** Sent as it is to everyone who may see the athlete. */
  data: Record<string, unknown>;
  /** The recordings that `data` describes. The event is erased when one of them is. */
  mentions?: Mention[];
}

export type Mention = [source: string, itemId: string];

export const EVENTS_TOPIC = "events";

type Unplaced = Omit<Tables["events"], "position">;

const advanceHead = preparedWrite((db, { by }: { by: number }) =>
  db
    .updateTable("eventCursors")
    .set((eb) => ({ position: eb("position", "+", by) }))
    .where("name", "=", "head"),
);

/** Each row gives its position as a distance from the head. */
const insertEvents = preparedInsert("events", {
  derive: { position: (fromHead) => sql`${fromHead} + (select position from event_cursors where name = 'head')` },
});

/** Writes events in the transaction of the change they tell of, so that what is stored is always announced. */
export function announce(deps: Platform, tx: Tx, events: NewEvent[]): void {
  if (events.length === 0) return;
  const createdAt = deps.clock.now();
  const rows = events.map(({ type, athleteId, data, mentions }) => ({
    type,
    athleteId,
    data: JSON.stringify(data),
    mentions: mentions ? JSON.stringify(mentions) : null,
    createdAt,
  }));
  tx.beforeCommit(appendToLog, rows);
  tx.afterCommit(() => deps.bus.publish(EVENTS_TOPIC));
}

/**
 * The head stays locked until the commit, so positions become readable in order. These statements travel with that
 * commit, so the lock is never held across a round trip.
 */
function appendToLog(events: Unplaced[]): Write[] {
  const rows = events.map((event, index) => ({ ...event, position: index + 1 - events.length }));
  return [advanceHead({ by: events.length }), insertEvents(rows)];
}
