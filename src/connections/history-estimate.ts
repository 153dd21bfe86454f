import { SECOND } from "../platform/clock.ts";
import type { Queries } from "../platform/db/database.ts";
import type { Provider } from "../providers/provider.ts";
import { type Budget, whenHistoryCanSpend } from "./budget.ts";

/** A download and its decoding, where no limit is in the way. */
const WORKOUT_MS = SECOND;

/** How many workouts each history that is under way has yet to queue. Those of one provider, or of one key, share a budget. */
export type Backlogs = { connectionId: string; provider: string; keyId: string | null; unqueued: number }[];

export function historyBacklogs(db: Queries): Promise<Backlogs> {
  return db
    .selectFrom("capabilities")
    .innerJoin("connections", "connections.id", "capabilities.connectionId")
    .select(["connectionId", "provider", "keyId", "unqueued"])
    .where((eb) => eb.and({ name: "history", progress: "importing" }).and("trouble", "is", null))
    .execute();
}

interface Standing {
  connectionId: string;
  remaining: number;
  budget: Budget;
  backlogs: Backlogs;
  now: number;
}

/** It takes no new workouts or later histories into account, and those can only make it later. */
export function estimateEnd(provider: Provider, { connectionId, remaining, budget, backlogs, now }: Standing): number {
  // Histories take turns, so each of the others gets as far as this one does.
  const workouts = backlogs
    .filter((other) => other.provider === provider.name && other.keyId === budget.keyId)
    .filter((other) => other.connectionId !== connectionId)
    .reduce((sum, other) => sum + Math.min(other.unqueued, remaining), remaining);
  const calls = workouts * (provider.history.callsPerWorkout ?? 1);
  return Math.max(now + remaining * WORKOUT_MS, whenHistoryCanSpend(provider, budget, calls, now));
}
