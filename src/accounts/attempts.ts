import ipaddr from "ipaddr.js";
import { sql } from "kysely";
import { MINUTE, SECOND } from "../platform/clock.ts";
import type { Tx } from "../platform/db/database.ts";
import { idOf } from "../platform/ids.ts";
import type { Platform } from "../platform/platform.ts";
import { accountRefusal } from "./refusals.ts";

const WINDOW_MS = 15 * MINUTE;

/** One address runs out long before the account does, so a stranger at one address cannot lock its owner out. */
const MOST = { accountAtAddress: 10, account: 50, address: 100 };

/**
 * Runs `attempt` unless too many have failed. It is counted in the database before it runs, and taken back if it
 * succeeds, so neither parallel requests nor more processes buy more guesses.
 */
export async function limitingFailures<Result>(
  deps: Platform,
  { account, address }: { account?: string; address: string },
  attempt: () => Promise<Result>,
): Promise<Result> {
  const { db } = deps;
  const network = networkOf(address);
  const limits = [{ subject: idOf("address", network), most: MOST.address }];
  if (account !== undefined) {
    limits.push({ subject: idOf(account), most: MOST.account });
    limits.push({ subject: `${idOf(account)} ${idOf(network)}`, most: MOST.accountAtAddress });
  }

  await db.transact(async (tx) => {
    const retryAfterS = await countAttempt(deps, tx, WINDOW_MS, limits);
    if (retryAfterS) throw accountRefusal("tooManyAttempts", { retryAfterS });
  });

  const result = await attempt();
  await db.transact(async (tx) => {
    for (const { subject } of limits) {
      await tx
        .updateTable("attempts")
        .set({ count: sql`attempts.count - 1` })
        .where("subject", "=", subject)
        .where("count", ">", 0)
        .execute();
    }
  });
  return result;
}

/**
 * Counts one against each limit, and gives the seconds to wait if any is passed, or else 0. The caller then throws,
 * which rolls the counts back, so that a refused attempt uses up none of the other limits.
 */
export async function countAttempt(
  { clock }: Platform,
  tx: Tx,
  windowMs: number,
  limits: { subject: string; most: number }[],
): Promise<number> {
  const now = clock.now();
  let waitMs = 0;
  for (const { subject, most } of limits) {
    const { count, endsAt } = await tx
      .insertInto("attempts")
      .values({ subject, count: 1, endsAt: now + windowMs })
      .onConflict((row) =>
        row.column("subject").doUpdateSet({
          count: sql`case when attempts.ends_at > ${now} then attempts.count + 1 else 1 end`,
          endsAt: sql`case when attempts.ends_at > ${now} then attempts.ends_at else excluded.ends_at end`,
        }),
      )
      .returning(["count", "endsAt"])
      .executeTakeFirstOrThrow();
    if (count > most) waitMs = Math.max(waitMs, endsAt - now);
  }
  return Math.ceil(waitMs / SECOND);
}

/** Forgets an account's failures, from whichever address they came. */
export async function liftLockout(tx: Tx, account: string): Promise<void> {
  await tx
    .deleteFrom("attempts")
    .where("subject", "like", `${idOf(account)}%`)
    .execute();
}

/** One IPv6 subscriber holds a whole /64. Some proxies add the visitor's port, which is new for each connection. */
export function networkOf(given: string): string {
  const address = given.replace(/^(?:([\d.]+)|\[(.+)\]):\d+$/, "$1$2");
  if (!ipaddr.isValid(address)) return address;
  const parsed = ipaddr.process(address);
  return parsed.toByteArray().slice(0, 8).join(".");
}
