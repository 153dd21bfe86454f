import pg from "pg";
import { DatabaseUnavailable } from "./database.ts";
import { storable } from "./storable.ts";

export interface PostgresPlace {
  url: string;
  /** How long a server that says nothing is waited for. A query that it is working on has no limit. */
  timeoutMs: number;
  connections: number;
}

const TOO_MANY_CONNECTIONS = "53300";
/** The server is shutting down, has crashed or is starting. */
const GOING_AWAY = /^57P0/;

/** Fails with `DatabaseUnavailable`, and never hangs, when the server is gone or silent. */
export interface Connection {
  /** A query need not wait for the answer to the one before. Those asked for together leave in one write. */
  query(config: pg.QueryConfig & { rowMode?: "array" }): Promise<pg.QueryResult>;
  release(): void;
}

export function watch(client: pg.PoolClient, place: PostgresPlace): Connection {
  const { stream } = client.connection;
  const unanswered: string[] = [];
  let answers = 0;
  let lost = false;
  client.on("error", () => {
    lost = true;
  });

  const silence = setTimeout(async () => {
    const [text, answersBefore] = [unanswered[0], answers];
    if (text === undefined) return;
    const working = await isWorkingOn(text, place);
    if (answers > answersBefore) return;
    if (working) silence.refresh();
    else stream.destroy(new Error("The server stopped answering."));
  }, place.timeoutMs / 2).unref();

  return {
    async query(config) {
      if (stream.writableCorked === 0) {
        stream.cork();
        process.nextTick(() => stream.uncork());
      }
      if (unanswered.push(config.text) === 1) silence.refresh();
      try {
        return await client.query({ ...config, values: config.values?.map(storable) ?? [] });
      } catch (error) {
        lost ||= error instanceof pg.DatabaseError && GOING_AWAY.test(error.code ?? "");
        throw lost ? new DatabaseUnavailable(error) : error;
      } finally {
        answers++;
        unanswered.shift();
        silence.refresh();
      }
    },
    release: () => client.release(lost),
  };
}

/** Tells a slow query from a dead connection, by asking over a new one. */
async function isWorkingOn(text: string, { url, timeoutMs }: PostgresPlace): Promise<boolean> {
  const probe = new pg.Client({ connectionString: url }).on("error", () => {});
  const hangUp = setTimeout(() => probe.connection.stream.destroy(), timeoutMs / 2);
  try {
    await probe.connect();
    const { rows } = await probe.query(
      `select pid from pg_stat_activity
       where datname = current_database() and state = 'active' and starts_with($1, query)`,
      [text],
    );
    return rows.length > 0;
  } catch (error) {
    return error instanceof pg.DatabaseError && error.code === TOO_MANY_CONNECTIONS;
  } finally {
    void probe.end().finally(() => clearTimeout(hangUp));
  }
}
