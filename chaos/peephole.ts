import { join } from "node:path";
import Sqlite from "better-sqlite3";
import pg from "pg";

/** A connection to an installation's database that shares no code with the product's. */
export interface Peephole {
  engine: "sqlite" | "postgres";
  run(sql: string): Promise<unknown>;
  /** The SQL is such as both engines take. */
  rows<Row>(sql: string): Promise<Row[]>;
  close(): Promise<void>;
}

export function intoSqlite(dataDir: string): Peephole {
  const db = new Sqlite(join(dataDir, "lapwing.db"), { fileMustExist: true });
  return {
    engine: "sqlite",
    run: async (sql) => db.exec(sql),
    rows: async <Row>(sql: string) => db.prepare<[], Row>(sql).all(),
    close: async () => void db.close(),
  };
}

export function intoPostgres(url: string): Peephole {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  // A restart of the server cuts the idle connection, and the pool makes another.
  const pool = new pg.Pool({ connectionString: url, types, max: 1 }).on("error", () => {});
  return {
    engine: "postgres",
    run: (sql) => pool.query(sql),
    rows: async (sql) => (await pool.query(sql)).rows,
    close: () => pool.end(),
  };
}

/** A job can become a dead letter and replay between two looks, so the database itself notes each time. */
export async function noteDeaths({ engine, run }: Peephole): Promise<void> {
  const [when, note] = ["new.state = 'dead' and old.state != 'dead'", "insert into chaos_deaths values (new.id);"];
  await run("create table chaos_deaths (job_id bigint not null)");
  await run(
    engine === "sqlite"
      ? `create trigger chaos_deaths after update of state on jobs when ${when} begin ${note} end`
      : `create function chaos_death() returns trigger language plpgsql as $$ begin ${note} return null; end $$;
         create trigger chaos_deaths after update of state on jobs for each row when (${when}) execute function chaos_death()`,
  );
}
