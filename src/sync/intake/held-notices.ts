import { enqueue } from "../../jobs/enqueue.ts";
import { chunks } from "../../platform/batch.ts";
import { DAY } from "../../platform/clock.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import type { Notice } from "../../vocabulary/notice.ts";
import { webhookJob } from "../notice-job.ts";

export interface News {
  provider: string;
  providerUserId: string;
  notice: Notice;
}

const HELD_MS = DAY;

/** Keeps news of unknown users for a day: a provider may tell of a workout before the athlete's consent reaches us. */
export async function holdNotices(deps: Platform, tx: Tx, news: News[]): Promise<void> {
  const receivedAt = deps.clock.now();
  // News of an account that we do not have is the echo of a disconnection, and a new connection is checked anyway.
  for (const chunk of chunks(news.filter(({ notice }) => notice.about !== "account"))) {
    const rows = chunk.map((one) => ({ ...one, notice: JSON.stringify(one.notice), receivedAt }));
    await tx.insertInto("heldNotices").values(rows).execute();
    for (const { provider } of chunk) tx.afterCommit(() => deps.counters.add("held", provider));
  }
}

export async function pruneHeldNotices({ db }: Platform, now: number): Promise<void> {
  await db
    .deleteFrom("heldNotices")
    .where("receivedAt", "<", now - HELD_MS)
    .execute();
}

/** Queues what was held for one new connection or, with none named, for all users who have since connected. */
export async function releaseHeldNotices(deps: Platform, tx: Tx, connectionId?: string): Promise<void> {
  let query = tx
    .selectFrom("heldNotices as held")
    .innerJoin("connections", (join) =>
      join
        .onRef("connections.provider", "=", "held.provider")
        .onRef("connections.providerUserId", "=", "held.providerUserId"),
    )
    .select(["held.id", "held.notice", "held.provider", "held.providerUserId", "athleteId", "connectedAt"]);
  if (connectionId !== undefined) query = query.where("connections.id", "=", connectionId);
  const held = await query.orderBy("held.id").forUpdate("held").execute();
  await enqueue(
    deps,
    tx,
    held.map((row) => webhookJob(row, JSON.parse(row.notice))),
  );
  for (const ids of chunks(held.map((row) => row.id))) {
    await tx.deleteFrom("heldNotices").where("id", "in", ids).execute();
  }
}
