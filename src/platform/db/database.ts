import type { Kysely } from "kysely";
import type { Tables } from "./schema/tables.ts";

export type Engine = "sqlite" | "postgres";

/** SQL that runs again and again, so that the engine keeps its plan. */
export interface Statement {
  name: string;
  sql: string;
}

/** Either the database or a transaction. Row locks may be asked for on both engines: SQLite has no need of them. */
export type Queries = Kysely<Tables> & {
  engine: Engine;
  /** Statements run in the order that they are asked for, and those asked for together share one round trip. */
  run<Row>(statement: Statement, values: unknown[]): Promise<Row[]>;
};

/**
 * One prepared statement with its values, not yet begun. Unlike a promise it cannot hide a second step, which might
 * reach the database after the commit. `preparedWrite` and `preparedInsert` make them.
 */
export class Write<Row = unknown> {
  readonly #bind: (db: Queries) => [Statement, unknown[]] | null;

  /** `bind` gives null if there is nothing to write. */
  constructor(bind: (db: Queries) => [Statement, unknown[]] | null) {
    this.#bind = bind;
  }

  on(db: Queries): Promise<Row[]> {
    const bound = this.#bind(db);
    return bound ? db.run(...bound) : Promise.resolve([]);
  }
}

export type Tx = Queries & {
  /** For a write that the work need not wait for. The transaction does, and fails with it. */
  send<Row>(write: Write<Row>, afterCommit?: (rows: Row[]) => void): void;
  /** Calls `writesOf` once, right before the commit, with all the items given for it, and sends what it returns. */
  beforeCommit<Item>(writesOf: (items: Item[]) => Write[], items: Item[]): void;
  /** Runs only if the transaction commits. If it throws, that is a warning: the work is durable all the same. */
  afterCommit(effect: () => void): void;
};

export type TxWork<Result> = (tx: Tx) => Promise<Result>;

export type Database = Queries & {
  /**
   * Resolves once the work is durable. The work may be run again after a deadlock, so it has no effect but through
   * `tx`. It makes no network call, and no query outside `tx`, which on SQLite would wait for ever.
   */
  transact<Result>(work: TxWork<Result>): Promise<Result>;
  /**
   * The same, for work that keeps to the rows of one `owner`, such as an athlete. That of different owners runs side
   * by side in one transaction, and so shares its round trips and its commit. One that fails takes no other with it.
   */
  transactFor<Result>(owner: string, work: TxWork<Result>): Promise<Result>;
  /** A transaction of these writes, which travel together with its commit. Resolves with the last one's rows. */
  writeOnce<Row>(...writes: [...Write[], Write<Row>]): Promise<Row[]>;
};

export function isUniqueViolation(error: unknown): boolean {
  const code = error instanceof Error && "code" in error ? error.code : undefined;
  return code === "23505" || code === "SQLITE_CONSTRAINT_UNIQUE" || code === "SQLITE_CONSTRAINT_PRIMARYKEY";
}

/** Something failed although the transaction committed, so its work must not be done again. */
export class FailedAfterCommit extends Error {
  constructor(cause: unknown) {
    super(`The transaction committed, but then: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}

/** The server cannot be reached. Nothing is wrong with the request, which may be made again. */
export class DatabaseUnavailable extends Error {
  constructor(cause: unknown) {
    // A refused connection to a host with several addresses is an AggregateError with no message of its own.
    const first: unknown = cause instanceof AggregateError ? cause.errors[0] : cause;
    super(`The database cannot be reached: ${first instanceof Error ? first.message : first}`);
  }
}

/** If so, the work must not be tried again. A connection that is lost may have been lost after the commit. */
export function mayHaveCommitted(error: unknown): boolean {
  return error instanceof DatabaseUnavailable || error instanceof FailedAfterCommit;
}
