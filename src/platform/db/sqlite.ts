import { setTimeout as delay } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { Kysely } from "kysely";
import type { Database, Statement } from "./database.ts";
import { names, withFields } from "./names.ts";
import { runningOn } from "./prepared.ts";
import type { Tables } from "./schema/tables.ts";
import { sharedCommits } from "./shared-commits.ts";
import { isBusy, sqliteDialect } from "./sqlite-dialect.ts";
import { groupCommit } from "./sqlite-groups.ts";
import { storable } from "./storable.ts";

const CACHED_STATEMENTS = 1000;
/** How long opening waits for another process. */
const BUSY_MS = 10_000;

export async function openSqlite(path: string): Promise<Database> {
  const sqlite = new Sqlite(path, { timeout: BUSY_MS });
  await switchToWal(sqlite);
  sqlite.pragma("synchronous = FULL");
  // On macOS an ordinary sync stops at the drive's cache. Elsewhere this changes nothing.
  sqlite.pragma("fullfsync = ON");
  sqlite.pragma("foreign_keys = ON");
  sqlite.pragma("secure_delete = ON");
  // Savepoints keep their undo pages here, and a checkpoint copies a busy page once however often it was written.
  sqlite.pragma("temp_store = MEMORY");
  sqlite.pragma("wal_autocheckpoint = 8000");
  // From here on the dialect does the waiting.
  sqlite.pragma("busy_timeout = 0");

  const cached = statementCache(sqlite);
  function prepare(text: string): Sqlite.Statement {
    checkGroup();
    return cached(text);
  }
  const runNow = preparedRunner(sqlite, () => checkGroup());
  const kysely = new Kysely<Tables>({ dialect: sqliteDialect(sqlite, prepare), plugins: [names] });
  const { transact, checkGroup } = groupCommit({ sqlite, kysely, run: runNow });

  // Kysely waits for the connection, where a read would otherwise see what a transaction has yet to commit.
  const runInTurn = runningOn(kysely);
  function run<Row>(statement: Statement, values: unknown[]): Promise<Row[]> {
    if (sqlite.inTransaction) return runInTurn(statement, values);
    return runNow<Row>(statement, values).catch((error: unknown) => {
      if (!isBusy(error)) throw error;
      return runInTurn<Row>(statement, values);
    });
  }
  return Object.assign(kysely, { engine: "sqlite" as const, run, transact, ...sharedCommits(transact) });
}

function preparedRunner(sqlite: Sqlite.Database, check: () => void): Database["run"] {
  const known = new Map<Statement, { kept: Sqlite.Statement<unknown[], unknown[]>; columns?: { name: string }[] }>();

  function keep(statement: Statement): NonNullable<ReturnType<typeof known.get>> {
    const kept = sqlite.prepare<unknown[], unknown[]>(statement.sql);
    const entry = kept.reader ? { kept: kept.raw(), columns: kept.columns() } : { kept };
    known.set(statement, entry);
    return entry;
  }

  return async (statement, values) => {
    check();
    const { kept, columns } = known.get(statement) ?? keep(statement);
    if (columns) return withFields(columns, kept.all(values.map(storable)));
    kept.run(values.map(storable));
    return [];
  };
}

/** When two processes try this on a new file together, SQLite refuses one at once rather than let both wait. */
async function switchToWal(sqlite: Sqlite.Database): Promise<void> {
  for (const deadline = performance.now() + BUSY_MS; ; await delay(10)) {
    try {
      sqlite.pragma("journal_mode = WAL");
      return;
    } catch (error) {
      if (!isBusy(error) || performance.now() > deadline) throw error;
    }
  }
}

function statementCache(sqlite: Sqlite.Database): (text: string) => Sqlite.Statement {
  const statements = new Map<string, Sqlite.Statement>();
  return (text) => {
    const known = statements.get(text);
    if (known) return known;
    if (statements.size >= CACHED_STATEMENTS) statements.clear();
    const statement = sqlite.prepare(text);
    statements.set(text, statement);
    return statement;
  };
}
