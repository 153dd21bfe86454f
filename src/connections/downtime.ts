import { type RawBuilder, sql } from "kysely";
import { z } from "zod";
import { CLOCK_SLACK_MS } from "../jobs/trusted-time.ts";
import { chunks } from "../platform/batch.ts";
import { DAY, HOUR, iso } from "../platform/clock.ts";
import type { Queries, Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import { type ProviderState, saveProviderState } from "./provider-state.ts";

/** Providers send a webhook again for at least this long, or are asked what it said, so a restart loses nothing. */
const HARMLESS_MS = HOUR;
/** After this long a period weighs on no figure, and the operator is no longer asked to resend it. */
const WORTH_RESENDING_MS = 60 * DAY;

/**
 * Compares the clock with when this provider was last watched. Time that went by unwatched opens a gap for each of
 * its connections. A clock that jumps ahead looks the same, and is told apart only when it comes back.
 */
export async function accountForClock(deps: Platform, state: ProviderState, now: number): Promise<void> {
  const { provider, watchedAt, downFrom, downUntil, clockBehindMs } = state;
  const stepMs = now - (watchedAt ?? now);
  if (watchedAt === null || (stepMs >= -CLOCK_SLACK_MS && stepMs <= HARMLESS_MS)) return;

  await deps.db.transact(async (tx) => {
    const isOurs = await tx
      .updateTable("providerStates")
      .set({ watchedAt: now })
      .where((eb) => eb.and({ provider, watchedAt }))
      .returning("provider")
      .executeTakeFirst();
    if (!isOurs) return;
    const isInside = downFrom !== null && downUntil !== null && now < downUntil && now >= downFrom - CLOCK_SLACK_MS;
    // A clock that was ahead may come back by way of being behind.
    const backMs = stepMs > 0 ? (clockBehindMs ?? 0) - stepMs : -stepMs;
    if (stepMs > 0 && !(isInside && backMs > 0)) {
      const correctedMs = stepMs + CLOCK_SLACK_MS >= (clockBehindMs ?? 0) ? (clockBehindMs ?? 0) : 0;
      if (correctedMs > 0) await saveProviderState(tx, provider, { clockBehindMs: null });
      return recordDowntime(deps, tx, provider, watchedAt + correctedMs, now);
    }
    if (!isInside) return saveProviderState(tx, provider, { clockBehindMs: (clockBehindMs ?? 0) + backMs });
    await tx
      .deleteFrom("syncGaps")
      .where((eb) => eb.and({ provider, reason: "downtime" }).and("beganAt", ">=", downFrom))
      .execute();
    await saveProviderState(tx, provider, {
      downFrom: null,
      downUntil: null,
      ...(stepMs > 0 && { clockBehindMs: null }),
    });
    await moveTimesBack(tx, provider, downUntil, backMs);
    await recordDowntime(deps, tx, provider, downFrom, downUntil - backMs);
  });
}

async function recordDowntime(deps: Platform, tx: Tx, provider: string, from: number, until: number): Promise<void> {
  if (until - from <= HARMLESS_MS) return;
  await saveProviderState(tx, provider, { downFrom: from, downUntil: until });
  const connections = await tx
    .updateTable("connections")
    .set({ nextCheckAt: deps.clock.now() })
    .where("provider", "=", provider)
    .where("connectedAt", "<", until)
    .returning("athleteId")
    .execute();
  const gap = { provider, reason: "downtime", beganAt: from, endedAt: until, lost: 0 } as const;
  for (const some of chunks(connections)) {
    const gaps = some.map(({ athleteId }) => ({ id: deps.newId(), athleteId, ...gap }));
    await tx.insertInto("syncGaps").values(gaps).execute();
  }
}

const TIMES = {
  connections: ["connectedAt"],
  capabilities: ["grantedAt", "troubleSince", "retryAt"],
  syncGaps: ["beganAt", "endedAt"],
  providerStates: ["failingSince", "failedAt", "liveHeldUntil", "bulkHeldUntil"],
};

function ofProviderOrItsKeys(provider: string): RawBuilder<unknown> {
  return sql`(provider = ${provider} or provider like ${`${provider}/%`})`;
}

/** Corrects the facts that were dated while the clock was ahead. */
async function moveTimesBack(tx: Tx, provider: string, jumpedTo: number, byMs: number): Promise<void> {
  for (const [table, columns] of Object.entries(TIMES)) {
    const ofProvider =
      table === "capabilities"
        ? sql`connection_id in (select id from connections where provider = ${provider})`
        : ofProviderOrItsKeys(provider);
    for (const column of columns.map((name) => sql.ref(name))) {
      await sql`update ${sql.table(table)} set ${column} = ${column} - ${byMs}
        where ${ofProvider} and ${column} >= ${jumpedTo}`.execute(tx);
    }
  }
}

export const MissedPeriod = z.object({
  from: z.iso.datetime(),
  to: z.iso.datetime(),
  athletes: z.int().describe("How many have unknown days for it."),
});
export type MissedPeriod = z.infer<typeof MissedPeriod>;

/** For each provider, the downtime whose workouts it would not give, oldest first. */
export async function missedPeriodsOf(db: Queries, now: number): Promise<Map<string, MissedPeriod[]>> {
  const rows = await db
    .selectFrom("syncGaps as gap")
    .innerJoin("connections as c", (join) =>
      join.onRef("c.athleteId", "=", "gap.athleteId").onRef("c.provider", "=", "gap.provider"),
    )
    .select(["gap.provider", "beganAt"])
    .select(({ fn }) => [fn.max<number>("endedAt").as("endedAt"), fn.countAll<number>().as("athletes")])
    .where((eb) => eb.and({ reason: "downtime", lost: 1 }).and("endedAt", ">", now - WORTH_RESENDING_MS))
    .groupBy(["gap.provider", "beganAt"])
    .orderBy("beganAt")
    .execute();
  const periods = new Map<string, MissedPeriod[]>();
  for (const { provider, beganAt, endedAt, athletes } of rows) {
    periods.set(provider, [...(periods.get(provider) ?? []), { from: iso(beganAt), to: iso(endedAt), athletes }]);
  }
  return periods;
}

/** The operator has had the provider send this period again, so its days are known. Safe to repeat. */
export async function markResent(db: Queries, provider: string, from: number, to: number): Promise<void> {
  await db
    .deleteFrom("syncGaps")
    .where((eb) => eb.and({ provider, reason: "downtime" }).and("beganAt", ">=", from).and("endedAt", "<=", to))
    .execute();
}
