export const EVENT_TYPES = [
  "activity.created",
  "activity.updated",
  "activity.deleted",
  "athlete.created",
  "athlete.updated",
  "athlete.merged",
  "athlete.deleted",
  "comment.created",
  "comment.updated",
  "comment.deleted",
  "training.updated",
  "plan.created",
  "plan.updated",
  "plan.deleted",
  "race.created",
  "race.updated",
  "race.deleted",
  "mark.created",
  "mark.updated",
  "mark.deleted",
  "connection.created",
  "connection.updated",
  "connection.needsAttention",
  "connection.deleted",
  "import.updated",
  "night.updated",
  "recovery.updated",
  "checkIn.updated",
  "checkIn.deleted",
] as const;

export type EventType = (typeof EVENT_TYPES)[number];

/** These reach only those who may see the athlete's recovery. They hold ids and dates, and never a value. */
export const RECOVERY_EVENTS: readonly EventType[] = [
  "night.updated",
  "recovery.updated",
  "checkIn.updated",
  "checkIn.deleted",
];

/** What the change feed follows. `KIND.created`, `.updated` and `.deleted` name their object in `KINDId`. */
const KINDS = ["athlete", "connection", "activity", "plan", "race", "mark", "comment", "night", "checkIn"] as const;

export type Kind = (typeof KINDS)[number];

export interface Change {
  kind: Kind;
  id: string;
  athleteId: string;
  deleted: boolean;
}

const CHANGING = new Map<string, Pick<Change, "kind" | "deleted">>(
  KINDS.flatMap((kind) =>
    ["created", "updated", "deleted"].map((verb) => [`${kind}.${verb}`, { kind, deleted: verb === "deleted" }]),
  ),
);

/** Undefined for an event that tells of no change to one object. */
export function changeToldBy(type: EventType): Pick<Change, "kind" | "deleted"> | undefined {
  return CHANGING.get(type);
}
