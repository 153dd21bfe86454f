import { iso } from "../platform/clock.ts";
import type { Queries } from "../platform/db/database.ts";
import { mostOf, prepared, preparedWrite } from "../platform/db/prepared.ts";
import type { EventType } from "./outbox.ts";

export interface LoggedEvent {
  /** Rises in the order that events become readable, so "after N" never skips one. */
  position: number;
  type: EventType;
  athleteId: string;
  externalId: string | null;
  time: string;
  /** The data as it was stored, which a stream passes on unread. */
  json: string;
  mentions: string | null;
}

export type OpenedEvent = LoggedEvent & { data: Record<string, unknown> };

export function opened(event: LoggedEvent): OpenedEvent {
  return { ...event, data: JSON.parse(event.json) };
}

export const moveCursor = preparedWrite((db, { name, position }: { name: string; position: number }) =>
  db.updateTable("eventCursors").set({ position }).where("name", "=", name),
);

const readAfter = prepared((db, { position, most }: { position: number; most: number }) =>
  db
    .selectFrom("events")
    .innerJoin("athletes", "athletes.id", "events.athleteId")
    .select(["position", "type", "athleteId", "externalId", "data", "mentions", "events.createdAt"])
    .where("position", ">", position)
    .$narrowType<{ type: EventType }>()
    .orderBy("position")
    .limit(mostOf(most)),
);

export async function lastPosition(db: Queries): Promise<number> {
  const head = await db
    .selectFrom("eventCursors")
    .select("position")
    .where("name", "=", "head")
    .executeTakeFirstOrThrow();
  return head.position;
}

export async function eventsAfter(db: Queries, position: number, most: number): Promise<LoggedEvent[]> {
  const rows = await readAfter(db, { position, most });
  return rows.map(({ position, type, athleteId, externalId, createdAt, data, mentions }) => {
    return { position, type, athleteId, externalId, time: iso(createdAt), json: data, mentions };
  });
}
