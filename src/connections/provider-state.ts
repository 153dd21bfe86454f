import { type Selectable, sql } from "kysely";
import { replayNow } from "../jobs/queries.ts";
import { wakeParked } from "../jobs/requeue.ts";
import { MINUTE } from "../platform/clock.ts";
import type { Queries } from "../platform/db/database.ts";
import { prepared } from "../platform/db/prepared.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import type { Platform } from "../platform/platform.ts";

export type ProviderState = Selectable<Tables["providerStates"]> & {
  /** The file store's trouble, which holds up every provider's workouts. */
  storageFailingSince: number | null;
};
type Failing = Pick<ProviderState, "failure" | "failingSince" | "failedAt">;

/** Failures with no success between them are an outage once they span this long. One bad workout's retries do not. */
const OUTAGE_MS = 10 * MINUTE;

/** What live work is parked on while the operator's settings are at fault. */
export function recoveryOf(provider: string): string {
  return `provider:${provider}`;
}

/** A person's key has limits of its own, and so a row of its own, under its id. Only its budget is filled in. */
const OF_A_KEY = "%/%";

export async function pruneKeyBudgets({ db }: Platform): Promise<void> {
  const inUse = db.selectFrom("connections").select("keyId").where("keyId", "is not", null);
  await db
    .deleteFrom("providerStates")
    .where("provider", "like", OF_A_KEY)
    .where("provider", "not in", inUse)
    .execute();
}

const readStates = prepared((db) => {
  const storage = db.selectFrom("troubles").select("since").where("kind", "=", "fileStore").limit(sql.lit(1));
  return db
    .selectFrom("providerStates")
    .selectAll()
    .select(storage.as("storageFailingSince"))
    .where("provider", "not like", sql.lit(OF_A_KEY));
});

export async function providerStates(db: Queries): Promise<Map<string, ProviderState>> {
  return new Map((await readStates(db, {})).map((row) => [row.provider, row]));
}

export async function saveProviderState(db: Queries, provider: string, changes: Partial<ProviderState>): Promise<void> {
  await db
    .insertInto("providerStates")
    .values({ provider, ...changes })
    .onConflict((row) => row.column("provider").doUpdateSet(changes))
    .execute();
}

export function isDown({ failure, failingSince, failedAt }: Failing): boolean {
  return failure === "transient" && (failedAt ?? 0) - (failingSince ?? 0) >= OUTAGE_MS;
}

/** `known` is the state as read before the call. In an outage, one failure a minute is written. */
export async function noteFailure(
  { db, clock, log }: Platform,
  known: Failing & { provider: string },
  { failure, note }: { failure: NonNullable<Failing["failure"]>; note: string },
): Promise<void> {
  const { provider } = known;
  const now = clock.now();
  if (known.failure === failure && now - (known.failedAt ?? 0) < MINUTE) return;
  if (failure === "misconfigured" && known.failure !== failure) log.error({ provider }, note);
  const failingSince = known.failingSince ?? now;
  await saveProviderState(db, provider, { failure, failureNote: note, failingSince, failedAt: now });
}

/** A call has worked, so what was waiting for the provider need wait no longer. */
export function noteRecovery(deps: Platform, known: Failing & { provider: string }): Promise<void> {
  const { provider } = known;
  return deps.db.transact(async (tx) => {
    const first = await tx
      .updateTable("providerStates")
      .set({ failure: null, failureNote: null, failingSince: null, failedAt: null })
      .where("provider", "=", provider)
      .where("failure", "is not", null)
      .returning("provider")
      .executeTakeFirst();
    if (!first) return;
    await wakeParked(deps, tx, recoveryOf(provider));
    if (isDown(known)) await replayNow(deps, tx, { source: provider });
  });
}
