import { type RawBuilder, sql } from "kysely";
import type { Queries } from "./database.ts";
import { STATEMENTS } from "./migrations/0001_schema.ts";

/** Names here are the database's own, in snake case. */
export interface Table {
  name: string;
  columns: string[];
  textColumns: string[];
  /** The column that the engine numbers, if there is one. */
  serial: string | undefined;
  /** It has rows even in an empty installation. */
  seeded: boolean;
}

/** Whatever tables the schema holds, each after those it references. `installation` describes the place, not the data. */
export async function dataTables(db: Queries): Promise<Table[]> {
  const schema = STATEMENTS;
  const found = await db.introspection.getTables();
  const names = [...schema.matchAll(/create table "?(\w+)/gi)].map(([, name = ""]) => name);
  return names
    .filter((name) => name !== "installation")
    .map((name) => {
      const columns = found.find((table) => table.name === name)?.columns;
      if (!columns) throw new Error(`The database has no table "${name}". Was it made by this version of Lapwing?`);
      return {
        name,
        columns: columns.map((column) => column.name),
        textColumns: columns.filter(({ dataType }) => /text|char/i.test(dataType)).map((column) => column.name),
        serial: new RegExp(`create table "?${name}\\b[^;]*?(\\w+) SERIAL_KEY`, "i").exec(schema)?.[1],
        seeded: new RegExp(`insert into "?${name}\\b`, "i").test(schema),
      };
    });
}

/** Runs a query whose names, going in and coming out, are the database's own. */
export async function rawRows<Row>(db: Queries, query: RawBuilder<Row>): Promise<Row[]> {
  return (await query.execute(db.withoutPlugins())).rows;
}

/** The last number drawn, which is above every row's if the latest rows were deleted. */
export async function lastSerial(db: Queries, { name, serial }: Table): Promise<number> {
  if (serial === undefined) return 0;
  const query =
    db.engine === "sqlite"
      ? sql<{ last: number }>`select seq as last from sqlite_sequence where name = ${name}`
      : sql<{ last: number | null }>`select pg_sequence_last_value(pg_get_serial_sequence(${name}, ${serial})) as last`;
  return (await rawRows(db, query))[0]?.last ?? 0;
}

export async function setLastSerial(db: Queries, { name, serial }: Table, last: number): Promise<void> {
  if (serial === undefined || last === 0) return;
  if (db.engine === "postgres") {
    await rawRows(db, sql`select setval(pg_get_serial_sequence(${name}, ${serial}), ${last})`);
    return;
  }
  await rawRows(db, sql`delete from sqlite_sequence where name = ${name}`);
  await rawRows(db, sql`insert into sqlite_sequence (name, seq) values (${name}, cast(${last} as integer))`);
}
