import { join } from "node:path";
import Sqlite from "better-sqlite3";
import pg from "pg";

/** A connection to an installation's database that shares no code with the product's. */
export interface Peephole {
  /** The SQL is such as both engines take. */
  rows<Row>(sql: string): Promise<Row[]>;
  close(): Promise<void>;
}

export function intoSqlite(dataDir: string): Peephole {
  const db = new Sqlite(join(dataDir, "lapwing.db"), { fileMustExist: true });
  return {
    rows: async <Row>(sql: string) => db.prepare<[], Row>(sql).all(),
    close: async () => void db.close(),
  };
}

export function intoPostgres(url: string): Peephole {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  // A restart of the server cuts the idle connection, and the pool makes another.
  const pool = new pg.Pool({ connectionString: url, types, max: 1 }).on("error", () => {});
  return { rows: async (sql) => (await pool.query(sql)).rows, close: () => pool.end() };
}
