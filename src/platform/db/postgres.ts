import {
  type IdentifierNode,
  Kysely,
  PostgresDialect,
  type PostgresPoolClient,
  PostgresQueryCompiler,
  type QueryCompiler,
} from "kysely";
import pg from "pg";
import type { Logger } from "pino";
import type { Database, Queries, Statement, TxWork } from "./database.ts";
import { names, withFields } from "./names.ts";
import type { Connection, PostgresPlace } from "./postgres-connection.ts";
import { openPool, type Pool } from "./postgres-pool.ts";
import type { Tables } from "./schema/tables.ts";
import { sharedCommits } from "./shared-commits.ts";
import { doWork } from "./transaction.ts";

const DEADLOCK = "40P01";
const DEADLOCK_TRIES = 3;
/** A shared commit that takes longer is probably waiting for a lock. */
const PATIENCE_MS = 100;

export function openPostgres(place: PostgresPlace, log: Logger): Database {
  const pool = openPool(place, log);

  async function transact<Result>(work: TxWork<Result>): Promise<Result> {
    for (let tries = 1; ; tries++) {
      try {
        return await transactOn(await pool.connect(), work);
      } catch (error) {
        if (!(error instanceof pg.DatabaseError && error.code === DEADLOCK) || tries === DEADLOCK_TRIES) throw error;
      }
    }
  }

  return Object.assign(queriesOn(pool, sharingOneConnection(pool)), {
    transact,
    ...sharedCommits(transact, PATIENCE_MS),
  });
}

/** Neither `begin` nor `commit` costs a round trip: each travels with the statements beside it. */
async function transactOn<Result>(connection: Connection, work: TxWork<Result>): Promise<Result> {
  let open = true;
  const query: Connection["query"] = (config) =>
    open ? connection.query(config) : Promise.reject(new Error("A query was made after its transaction had ended."));
  const own = { connect: async () => ({ query, release() {} }), end: async () => {} };

  async function commit(): Promise<void> {
    open = false;
    const { command } = await connection.query({ text: "commit" });
    if (command !== "COMMIT") throw new Error("A statement failed, so its transaction was rolled back.");
  }

  try {
    return (await doWork(queriesOn(own, query), work, { begin: () => query({ text: "begin" }), commit }))();
  } catch (error) {
    const mustRollBack = open;
    open = false;
    if (mustRollBack) await connection.query({ text: "rollback" }).catch(() => {});
    throw error;
  } finally {
    connection.release();
  }
}

/** Queries that are asked for together go down one connection, in one write. */
function sharingOneConnection(pool: Pool): Connection["query"] {
  let trip: { connecting: Promise<Connection>; answers: Promise<unknown>[] } | undefined;

  function setOff(): NonNullable<typeof trip> {
    const fresh = { connecting: pool.connect(), answers: [] };
    process.nextTick(async () => {
      trip = undefined;
      await Promise.allSettled(fresh.answers);
      (await fresh.connecting.catch(() => undefined))?.release();
    });
    return fresh;
  }

  return (config) => {
    trip ??= setOff();
    const answer = trip.connecting.then((connection) => connection.query(config));
    trip.answers.push(answer);
    return answer;
  };
}

class Compiler extends PostgresQueryCompiler {
  protected override visitIdentifier(node: IdentifierNode): void {
    super.visitIdentifier({ ...node, name: names.columnOf(node.name) });
  }
}

class Dialect extends PostgresDialect {
  override createQueryCompiler(): QueryCompiler {
    return new Compiler();
  }
}

function queriesOn(pool: Pool, queryPrepared: Connection["query"]): Queries {
  async function connect(): Promise<PostgresPoolClient> {
    const { query, release } = await pool.connect();
    const plain = (text: string, values: unknown[]): Promise<pg.QueryResult> => query({ text, values });
    // Kysely's other form of `query` takes a cursor, and this pool is given none.
    return { query: plain as unknown as PostgresPoolClient["query"], release };
  }

  async function run<Row>({ name, sql: text }: Statement, values: unknown[]): Promise<Row[]> {
    const { fields, rows } = await queryPrepared({ name, text, values, rowMode: "array" });
    return withFields(fields, rows);
  }

  const dialect = new Dialect({ pool: { connect, end: pool.end } });
  return Object.assign(new Kysely<Tables>({ dialect, plugins: [names] }), { engine: "postgres" as const, run });
}
