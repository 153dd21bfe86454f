import { sql } from "kysely";
import { rawRows, type Table } from "./catalog.ts";
import type { Database, Queries } from "./database.ts";
import { runningOn } from "./prepared.ts";

const ROWS_AT_ONCE = 200;

type Row = Record<string, unknown>;

export function onOneConnection<Result>(db: Database, use: (held: Queries) => Promise<Result>): Promise<Result> {
  return db.connection().execute((held) => use(Object.assign(held, { engine: db.engine, run: runningOn(held) })));
}

/** `read` sees the database as it was at one instant, and holds up no writer in another process. */
export function withSnapshot<Result>(db: Database, read: (snapshot: Queries) => Promise<Result>): Promise<Result> {
  return onOneConnection(db, async (snapshot) => {
    await rawRows(snapshot, db.engine === "sqlite" ? sql`begin` : sql`begin isolation level repeatable read read only`);
    return read(snapshot).finally(() => rawRows(snapshot, sql`rollback`));
  });
}

/** All of a table, a few rows at a time. It needs a transaction. */
export function pagesOf(tx: Queries, table: string): AsyncGenerator<Row[]> {
  return (tx.engine === "sqlite" ? byRowId : byCursor)(tx, table);
}

/** The same, with each row as its values in the order of `table.columns`. */
export async function* rowsOf(snapshot: Queries, table: Table): AsyncGenerator<unknown[][]> {
  for await (const rows of pagesOf(snapshot, table.name)) {
    yield rows.map((row) => table.columns.map((column) => row[column]));
  }
}

async function* byRowId(snapshot: Queries, table: string): AsyncGenerator<Row[]> {
  for (let after: unknown = Number.MIN_SAFE_INTEGER; after !== undefined; ) {
    const rows: Row[] = await rawRows(
      snapshot,
      sql<Row>`select rowid as _place, * from ${sql.id(table)} where rowid > ${after} order by rowid limit ${ROWS_AT_ONCE}`,
    );
    yield rows.map(({ _place, ...row }) => row);
    after = rows.at(-1)?._place;
  }
}

async function* byCursor(snapshot: Queries, table: string): AsyncGenerator<Row[]> {
  const reader = sql.id(table);
  await rawRows(snapshot, sql`declare ${reader} no scroll cursor for select * from ${sql.id(table)}`);
  for (let more = true; more; ) {
    const rows = await rawRows(snapshot, sql<Row>`fetch ${sql.lit(ROWS_AT_ONCE)} from ${reader}`);
    yield rows;
    more = rows.length > 0;
  }
  await rawRows(snapshot, sql`close ${reader}`);
}
