import pg from "pg";
import type { Logger } from "pino";
import { MINUTE } from "../clock.ts";
import { DatabaseUnavailable } from "./database.ts";
import { type Connection, type PostgresPlace, watch } from "./postgres-connection.ts";
import { borrowedSessions, isPooled, ownSession } from "./postgres-session.ts";

export interface Pool {
  connect(): Promise<Connection>;
  end(): Promise<void>;
}

export function openPool(place: PostgresPlace, log: Logger): Pool {
  const types = new pg.TypeOverrides();
  // Instants, counts and sums all fit a double, and SQLite returns them as numbers.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);

  const pool = new pg.Pool({
    connectionString: place.url,
    types,
    max: place.connections,
    connectionTimeoutMillis: place.timeoutMs,
    // A new connection has every plan to make again, which the next workout would wait for.
    idleTimeoutMillis: 10 * MINUTE,
    // Cloud gateways silently forget a connection that has been quiet for as little as four minutes.
    keepAlive: true,
    keepAliveInitialDelayMillis: MINUTE,
    allowExitOnIdle: true,
    pipeline: true,
  });
  // Without listeners, a restart of the server would end this process. The query that was cut off fails by itself.
  pool.on("error", (error) => log.warn({ cause: error.message }, "Lost an idle database connection."));

  const watched = new WeakMap<pg.PoolClient, Connection>();
  return {
    async connect() {
      const client = await pool.connect().catch((error: unknown) => {
        throw new DatabaseUnavailable(error);
      });
      const known = watched.get(client);
      if (known) return known;
      try {
        const watching = watch(client, place);
        const fresh = (await isPooled(client, watching)) ? borrowedSessions(watching) : await ownSession(watching);
        watched.set(client, fresh);
        return fresh;
      } catch (error) {
        client.release(true);
        throw error;
      }
    },
    end: () => pool.end(),
  };
}
