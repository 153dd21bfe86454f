import type { EventType } from "../../../src/events/kinds.ts";

const OF_MORNINGS = ["night", "checkIn"];

/** For the lists of a whole team, the kinds of event that cannot change them. Any other kind may. */
const UNTOUCHED_BY: Record<string, string[]> = {
  "GET /v1/athletes": [...OF_MORNINGS, "comment", "activity", "training", "plan", "race", "mark"],
  "GET /v1/roster": ["comment"],
  "GET /v1/attention": ["comment"],
  "GET /v1/plans": [...OF_MORNINGS, "comment", "race"],
  "GET /v1/activities": [...OF_MORNINGS, "comment", "race", "mark"],
  "GET /v1/me/inbox": [...OF_MORNINGS, "race", "mark"],
};

/** Whether an operation's reply may have changed with any of these events. */
export function mayHaveChanged(operation: string, types: EventType[]): boolean {
  return types.some((type) => !UNTOUCHED_BY[operation]?.some((kind) => type.startsWith(`${kind}.`)));
}
