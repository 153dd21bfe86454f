import { iso } from "../platform/clock.ts";
import type { Queries } from "../platform/db/database.ts";
import { mostOf, prepared, preparedWrite } from "../platform/db/prepared.ts";
import { changeToldBy, type EventType } from "./kinds.ts";

export interface LoggedEvent {
  /** Rises in the order that events become readable, so "after N" never skips one. */
  position: number;
  type: EventType;
  athleteId: string;
  externalId: string | null;
  time: string;
  /** The data as it was stored. Read it with `opened`. */
  json: string;
  mentions: string | null;
}

export type OpenedEvent = LoggedEvent & { data: Record<string, unknown> };

/** An object's version is the position of its event, which is not known yet when the data is written. */
export function opened(event: LoggedEvent): OpenedEvent {
  const data = JSON.parse(event.json);
  const kind = changeToldBy(event.type)?.kind;
  if (kind) data.version = event.position;
  if (kind && data[kind]) data[kind].version = event.position;
  return { ...event, data };
}

export const moveCursor = preparedWrite((db, { name, position }: { name: string; position: number }) =>
  db.updateTable("eventCursors").set({ position }).where("name", "=", name),
);

const readAfter = prepared((db, { position, most }: { position: number; most: number }) =>
  db
    .selectFrom("events")
    .leftJoin("athletes", "athletes.id", "events.athleteId")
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

/** One athlete's events of these types, from a time on, oldest first. */
export async function eventsSince(
  db: Queries,
  { athleteId, externalId }: Pick<LoggedEvent, "athleteId" | "externalId">,
  types: EventType[],
  since: number,
): Promise<LoggedEvent[]> {
  const rows = await db
    .selectFrom("events")
    .select(["position", "type", "data as json", "mentions", "createdAt"])
    .where((eb) => eb("athleteId", "=", athleteId).and("type", "in", types).and("createdAt", ">=", since))
    .$narrowType<{ type: EventType }>()
    .orderBy("position")
    .execute();
  return rows.map(({ createdAt, ...row }) => ({ ...row, athleteId, externalId, time: iso(createdAt) }));
}

export async function eventsAfter(db: Queries, position: number, most: number): Promise<LoggedEvent[]> {
  const rows = await readAfter(db, { position, most });
  return rows.map(({ position, type, externalId, createdAt, data, mentions, ...row }) => {
    const athleteId: string = row.athleteId ?? JSON.parse(data).athleteId;
    return { position, type, athleteId, externalId, time: iso(createdAt), json: data, mentions };
  });
}
