import { type RawBuilder, sql } from "kysely";
import type { Engine, Queries } from "./database.ts";

/** Names here are the database's own, in snake case. */
export interface Table {
  name: string;
  columns: string[];
  textColumns: string[];
  primaryKey: string[];
  /** The column that the engine numbers, if there is one. */
  serial: string | undefined;
  /** The tables that it references. */
  parents: string[];
}

interface Column {
  owner: string;
  name: string;
  type: string;
  key: number | boolean;
  serial: number | boolean;
  parent: string | null;
}

/** A row for each column, and for each table that the column references. */
const COLUMNS: Record<Engine, RawBuilder<Column>> = {
  sqlite: sql`
    select t.name as owner, c.name, c.type, c.pk as key, f."table" as parent,
      c.pk and t.sql like '%autoincrement%' as serial
    from sqlite_schema t join pragma_table_info(t.name) c
    left join pragma_foreign_key_list(t.name) f on f."from" = c.name
    where t.type = 'table' and t.name not glob 'sqlite_*'
    order by t.name, c.cid`,
  postgres: sql`
    select t.relname as owner, c.attname as name, format_type(c.atttypid, null) as type, k.oid is not null as key,
      p.relname as parent, c.attidentity <> '' as serial
    from pg_class t join pg_attribute c on c.attrelid = t.oid and c.attnum > 0 and not c.attisdropped
    left join pg_constraint k on k.conrelid = t.oid and k.contype = 'p' and c.attnum = any(k.conkey)
    left join pg_constraint f on f.conrelid = t.oid and f.contype = 'f' and c.attnum = any(f.conkey)
    left join pg_class p on p.oid = f.confrelid
    where t.relkind = 'r' and t.relnamespace = (select oid from pg_namespace where nspname = current_schema())
      and has_table_privilege(t.oid, 'insert')
    order by t.relname, c.attnum`,
};

/** Whatever tables the database holds, by name. */
export async function allTables(db: Queries): Promise<Table[]> {
  const found = await rawRows(db, COLUMNS[db.engine]);
  return [...new Set(found.map(({ owner }) => owner))].map((name) => {
    const own = found.filter(({ owner }) => owner === name);
    const namesOf = (columns: Column[]): string[] => [...new Set(columns.map((column) => column.name))];
    return {
      name,
      columns: namesOf(own),
      textColumns: namesOf(own.filter(({ type }) => /text|char/i.test(type))),
      primaryKey: namesOf(own.filter(({ key }) => key)),
      serial: own.find(({ serial }) => serial)?.name,
      parents: [...new Set(own.flatMap(({ parent }) => parent ?? []))],
    };
  });
}

/** Without the record of migrations, and without `installation`, which describes the place and not the data. */
export async function dataTables(db: Queries): Promise<Table[]> {
  return (await allTables(db)).filter(({ name }) => name !== "installation" && !name.startsWith("kysely_"));
}

export async function tableNamed(db: Queries, name: string): Promise<Table> {
  const table = (await allTables(db)).find((found) => found.name === name);
  if (!table) throw new Error(`The database has no table "${name}".`);
  return table;
}

export async function countRows(db: Queries, table: string): Promise<number> {
  return (await rawRows(db, sql<{ rows: number }>`select count(*) as rows from ${sql.id(table)}`))[0]?.rows ?? 0;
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
