import { setTimeout as delay } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type IdentifierNode,
  type QueryResult,
  type SelectModifierNode,
  SqliteAdapter,
  SqliteDriver,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from "kysely";
import { DatabaseUnavailable } from "./database.ts";
import { names } from "./names.ts";
import { storable } from "./storable.ts";

/** How long a write waits for another process. A provider that is kept waiting much longer hangs up. */
const BUSY_MS = 4000;
const LONGEST_PAUSE_MS = 20;

/** A deferred transaction fails at once, without waiting, if another process writes first. */
export const BEGIN = CompiledQuery.raw("begin immediate");

export function isBusy(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError && error.code.startsWith("SQLITE_BUSY");
}

export function sqliteDialect(sqlite: Sqlite.Database, prepare: (text: string) => Sqlite.Statement): Dialect {
  class Driver extends SqliteDriver {
    override async acquireConnection(): Promise<DatabaseConnection> {
      const connection = await super.acquireConnection();
      return {
        executeQuery: (query) => this.whenFree(connection, { ...query, parameters: query.parameters.map(storable) }),
        streamQuery: (query) => connection.streamQuery(query),
      };
    }

    override async beginTransaction(connection: DatabaseConnection): Promise<void> {
      await connection.executeQuery(BEGIN);
    }

    /** SQLite's own wait for a lock would stop the whole process. This one lends the connection to reads meanwhile. */
    async whenFree<Row>(connection: DatabaseConnection, query: CompiledQuery): Promise<QueryResult<Row>> {
      for (let tries = 1, deadline = performance.now() + BUSY_MS; ; tries++) {
        try {
          return await connection.executeQuery(query);
        } catch (error) {
          if (!isBusy(error) || sqlite.inTransaction) throw error;
          if (performance.now() > deadline) throw new DatabaseUnavailable("another program holds its write lock.");
        }
        await this.releaseConnection();
        await delay(Math.min(tries, LONGEST_PAUSE_MS));
        await super.acquireConnection();
      }
    }
  }
  class Compiler extends SqliteQueryCompiler {
    protected override visitIdentifier(node: IdentifierNode): void {
      super.visitIdentifier({ ...node, name: names.columnOf(node.name) });
    }

    // A transaction holds the whole database, so row locks are dropped.
    protected override visitSelectModifier(node: SelectModifierNode): void {
      if (node.modifier === undefined || node.modifier === "Distinct") super.visitSelectModifier(node);
    }
  }
  return {
    createDriver: () => new Driver({ database: { prepare, close: () => void sqlite.close() } }),
    createAdapter: () => new SqliteAdapter(),
    createQueryCompiler: () => new Compiler(),
    createIntrospector: (db) => new SqliteIntrospector(db),
  };
}
