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

export type Tx = Queries & {
  /** For a prepared write that the work need not wait for. The transaction does, and fails with it. */
  send(write: Promise<unknown>): void;
  /** Calls `write` once, right before the commit, with all the items given for it. It may only `send`. */
  beforeCommit<Item>(write: (tx: Tx, items: Item[]) => void, items: Item[]): void;
  /** Runs only if the transaction commits. It must not throw. */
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
  /** For prepared statements that are all asked for at once, before any answer. The commit goes along with them. */
  writeOnce<Result>(write: TxWork<Result>): Promise<Result>;
};

export function isUniqueViolation(error: unknown): boolean {
  const code = error instanceof Error && "code" in error ? error.code : undefined;
  return code === "23505" || code === "SQLITE_CONSTRAINT_UNIQUE" || code === "SQLITE_CONSTRAINT_PRIMARYKEY";
}

/** The server cannot be reached. Nothing is wrong with the request, which may be made again. */
export class DatabaseUnavailable extends Error {
  constructor(cause: unknown) {
    // A refused connection to a host with several addresses is an AggregateError with no message of its own.
    const first: unknown = cause instanceof AggregateError ? cause.errors[0] : cause;
    super(`The database cannot be reached: ${first instanceof Error ? first.message : first}`);
  }
}
