import { sql } from "kysely";
import type { Tx, Write } from "../platform/db/database.ts";
import { preparedInsert, preparedWrite } from "../platform/db/prepared.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import type { Platform } from "../platform/platform.ts";
import { deleteAll, HEAD, listAgain, moveAll, recordChanges } from "./changes.ts";
import { type Change, changeToldBy, type EventType } from "./kinds.ts";

export interface NewEvent {
  type: EventType;
  athleteId: string;
  /** Sent as it is to everyone who may see the athlete. `http/event-schemas.ts` describes it. */
  data: Record<string, unknown>;
  /** The recordings that `data` describes. The event is erased when one of them is. */
  mentions?: Mention[];
  /** Keys may not know of this change, so it stays out of the change feed. */
  unlisted?: boolean;
}

export type Mention = [source: string, itemId: string];

export const EVENTS_TOPIC = "events";

/** What takes one position in the log. */
interface Entry {
  event?: Omit<Tables["events"], "position">;
  change?: Change | undefined;
  /** For an event that changes all of an athlete's objects. */
  sweep?: Write | undefined;
}

const advanceHead = preparedWrite((db, { by }: { by: number }) =>
  db
    .updateTable("eventCursors")
    .set((eb) => ({ position: eb("position", "+", by) }))
    .where("name", "=", "head"),
);

const insertEvents = preparedInsert("events", { derive: { position: (fromHead) => sql`${fromHead} + ${HEAD}` } });

/**
 * Writes events in the transaction of the change they tell of, so that what is stored is always announced. The objects
 * that they name get new versions, and so come next in the change feed.
 */
export function announce(deps: Platform, tx: Tx, events: NewEvent[]): void {
  if (events.length === 0) return;
  const createdAt = deps.clock.now();
  tx.beforeCommit(
    appendToLog,
    events.map((event) => ({ event: rowOf(event, createdAt), change: changeOf(event), sweep: sweepOf(event) })),
  );
  tx.afterCommit(() => deps.bus.publish(EVENTS_TOPIC));
}

/** For the change feed alone: a change to objects that deserves no event for each. */
export function noteChanges(tx: Tx, changes: Change[]): void {
  const entries = changes.map((change) => ({ change }));
  if (entries.length > 0) tx.beforeCommit(appendToLog, entries);
}

/** For when keys may see less of an athlete's recovery than they did. The feed gives a tombstone for all that is hidden. */
export function reviewRecovery(tx: Tx, athleteId: string): void {
  const sweeps = (["night", "checkIn"] as const).map((kind) => ({ sweep: listAgain({ athleteId, kind }) }));
  tx.beforeCommit(appendToLog, sweeps);
}

function rowOf({ type, athleteId, data, mentions }: NewEvent, createdAt: number): Entry["event"] {
  // An event goes with its athlete, except for the one that says they have gone.
  const outlives = type === "athlete.deleted";
  return {
    type,
    athleteId: outlives ? null : athleteId,
    data: JSON.stringify(outlives ? { ...data, athleteId } : data),
    mentions: mentions ? JSON.stringify(mentions) : null,
    createdAt,
  };
}

function changeOf({ type, athleteId, data, unlisted }: NewEvent): Change | undefined {
  const told = changeToldBy(type);
  if (!told || unlisted) return undefined;
  const id = told.kind === "athlete" ? athleteId : data[`${told.kind}Id`];
  if (typeof id !== "string") throw new Error(`The data of ${type} must have ${told.kind}Id.`);
  return { ...told, id, athleteId };
}

function sweepOf({ type, athleteId, data }: NewEvent): Write | undefined {
  if (type === "athlete.merged") return moveAll({ from: String(data.mergedId), into: athleteId });
  return type === "athlete.deleted" ? deleteAll({ athleteId }) : undefined;
}

/**
 * The head stays locked until the commit, so positions become readable in order. These statements travel with that
 * commit, so the lock is never held across a round trip.
 */
function appendToLog(entries: Entry[]): Write[] {
  const placed = entries.map((entry, index) => ({ ...entry, position: index + 1 - entries.length }));
  return [
    advanceHead({ by: entries.length }),
    insertEvents(placed.flatMap(({ event, position }) => (event ? { ...event, position } : []))),
    recordChanges(placed.flatMap(({ change, position }) => (change ? { ...change, position } : []))),
    ...entries.flatMap(({ sweep }) => sweep ?? []),
  ];
}
