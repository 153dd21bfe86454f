import { randomUUID } from "node:crypto";
import { sql } from "kysely";
import pg from "pg";
import type { Logger } from "pino";
import { SECOND, systemClock } from "../clock.ts";
import type { Database } from "../db/database.ts";
import type { PostgresPlace } from "../db/postgres-connection.ts";
import { isPooled } from "../db/postgres-session.ts";
import { prepared } from "../db/prepared.ts";
import type { Bus } from "./bus.ts";
import { localBus } from "./local.ts";

const CHANNEL = "lapwing";
/** A NOTIFY takes a lock on the whole server, so a busy process sends at most one in this time. */
const GAP_MS = 5;
const RECONNECT_MS = SECOND;

const notify = prepared((db, { payload }: { payload: string }) =>
  db.selectNoFrom(sql`pg_notify(${CHANNEL}, ${payload})`.as("sent")),
);

/**
 * Listeners in this process are woken at once, and those elsewhere by NOTIFY. A process that subscribes to nothing
 * holds no connection. Its waits are the network's, so they go by the real clock.
 */
export function postgresBus(db: Database, place: PostgresPlace, log: Logger): Bus {
  const local = localBus();
  const origin = randomUUID();
  const closing = new AbortController();
  const subscribed = new Set<string>();
  const unsent = new Set<string>();
  let sending: Promise<void> | undefined;
  /** A pooler would leave the listening session to whoever comes next. */
  let pooled = false;
  let listening: Promise<void> | undefined;

  async function send(): Promise<void> {
    // One commit often publishes several topics.
    await Promise.resolve();
    while (unsent.size > 0) {
      const payload = [origin, ...unsent].join(" ");
      unsent.clear();
      await notify(db, { payload }).catch((error: unknown) => log.debug({ err: error }, "A wake-up was lost."));
      await systemClock.sleep(GAP_MS);
    }
    sending = undefined;
  }

  async function listenUntilLost(): Promise<void> {
    const { url, timeoutMs } = place;
    const client = new pg.Client({
      connectionString: url,
      connectionTimeoutMillis: timeoutMs,
      query_timeout: timeoutMs,
    });
    const lost = new AbortController();
    const hangUp = (): void => {
      lost.abort();
      client.connection.stream.destroy();
    };
    client.on("error", hangUp).on("notification", ({ payload = "" }) => {
      const [from, ...topics] = payload.split(" ");
      if (from !== origin) for (const topic of topics) local.publish(topic);
    });
    closing.signal.addEventListener("abort", hangUp);
    try {
      await client.connect();
      pooled = await isPooled(client);
      if (pooled) return log.info("The database is behind a pooler, so news from other processes is found by looking.");
      await client.query(`listen ${CHANNEL}`);
      // Anything may have been missed while no one listened.
      for (const topic of subscribed) local.publish(topic);
      // A server that has vanished sends no goodbye, so it is asked. On a lost connection the question throws.
      for (;;) await systemClock.sleep(timeoutMs, lost.signal).then(() => client.query("select 1"));
    } finally {
      closing.signal.removeEventListener("abort", hangUp);
      hangUp();
    }
  }

  async function listen(): Promise<void> {
    while (!closing.signal.aborted && !pooled) {
      await listenUntilLost().catch((error: Error) => {
        if (!closing.signal.aborted) log.warn({ cause: error.message }, "Not hearing other processes. Reconnecting.");
      });
      await systemClock.sleep(RECONNECT_MS, closing.signal);
    }
  }

  return {
    publish(topic) {
      local.publish(topic);
      if (closing.signal.aborted) return;
      unsent.add(topic);
      sending ??= send();
    },
    subscribe(topic, listener) {
      subscribed.add(topic);
      listening ??= listen();
      return local.subscribe(topic, listener);
    },
    flush: async () => sending,
    async close() {
      closing.abort();
      await Promise.all([sending, listening, local.close()]);
    },
  };
}
