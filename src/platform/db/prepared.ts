import {
  type Compilable,
  CompiledQuery,
  type Expression,
  type Insertable,
  type InsertQueryBuilder,
  type InsertResult,
  isExpression,
  type Kysely,
  type SqlBool,
  sql,
} from "kysely";
import { idOf } from "../ids.ts";
import type { Engine, Queries, Statement } from "./database.ts";
import { names, withColumns } from "./names.ts";
import type { Tables } from "./schema/tables.ts";

/** Stands for the argument of this name while a query is compiled. */
class Slot {
  readonly name: string;

  constructor(name: string) {
    this.name = name;
  }
}

/**
 * For queries that run for every workout, where building the SQL costs more than running it. `build` is called once
 * for each engine, with stand-ins for `args`: it may hand them on, but never look at or compute with them. Every call
 * gives the same arguments, and a list goes to `isIn`.
 */
export function prepared<Args extends object, Row>(
  build: (db: Queries, args: Args) => Compilable<Row>,
): (db: Queries, args: Args) => Promise<Row[]> {
  const compiled: Partial<Record<Engine, Statement & { parameters: readonly unknown[] }>> = {};

  function compile(db: Queries, args: Args): Statement & { parameters: readonly unknown[] } {
    const slots = Object.fromEntries(Object.keys(args).map((name) => [name, new Slot(name)]));
    const { sql, parameters } = build(db, slots as Args).compile();
    // Named by its text, so that a pooler which mixes sessions can never run another process's statement in its place.
    return { name: idOf(sql), sql, parameters };
  }

  return (db, args) => {
    const statement = compiled[db.engine] ?? compile(db, args);
    compiled[db.engine] = statement;
    const values = statement.parameters.map((given) => {
      const value = given instanceof Slot ? args[given.name as keyof Args] : given;
      return Array.isArray(value) ? JSON.stringify(value) : value;
    });
    return db.run(statement, values);
  };
}

/** Runs prepared statements as any others, for a connection that Kysely hands out. */
export function runningOn(db: Kysely<Tables>): Queries["run"] {
  return async <Row>(statement: Statement, values: unknown[]) =>
    (await db.executeQuery<Row>(CompiledQuery.raw(statement.sql, values))).rows;
}

/**
 * Whether a column is in a prepared query's list, or among a subquery's rows. It is one statement for any length.
 * PostgreSQL is kept from seeing that length, or it would plan anew each time, and perhaps scan rather than look up.
 */
export function isIn(
  db: Queries,
  column: string,
  list: readonly (string | number)[] | Expression<unknown>,
  type: "text" | "bigint" = "text",
): Expression<SqlBool> {
  if (db.engine === "sqlite") {
    return sql`${sql.ref(column)} in ${isExpression(list) ? list : sql`(select value from json_each(${list}))`}`;
  }
  const rows = isExpression(list) ? list : sql`(select json_array_elements_text(${list})::${sql.raw(type)})`;
  return sql`${sql.ref(column)} = any(array${rows})`;
}

/** A prepared query's limit, which PostgreSQL is kept from seeing for the same reason. */
export function mostOf(rows: number): Expression<number> {
  return sql`(select cast(${rows} as integer))`;
}

/** Inserts any number of rows, in order. Every row of every call has the same columns. */
export function preparedInsert<Table extends keyof Tables, Row = InsertResult>(
  table: Table,
  finish?: (insert: InsertQueryBuilder<Tables, Table, InsertResult>) => Compilable<Row>,
): (db: Queries, rows: Insertable<Tables[Table]>[]) => Promise<Row[]> {
  let fields: (keyof Tables[Table] & string)[] = [];
  const insertAll = prepared((db, { rows }: { rows: object[] }) => {
    const source = rowsIn(rows, { engine: db.engine, table, columns: fields.map((field) => names.columnOf(field)) });
    const insert = db.insertInto(table).columns(fields).expression(source);
    return finish?.(insert) ?? (insert as Compilable<Row>);
  });

  return (db, rows) => {
    const [first] = rows;
    if (!first) return Promise.resolve([]);
    fields = Object.keys(first) as typeof fields;
    return insertAll(db, { rows: rows.map(withColumns) });
  };
}

function rowsIn(json: object[], shape: { engine: Engine; table: string; columns: string[] }): Expression<unknown> {
  const { engine, table, columns } = shape;
  if (engine === "postgres") {
    const list = sql.join(columns.map((column) => sql.id(column)));
    return sql`select ${list} from json_populate_recordset(null::${sql.table(table)}, ${json})`;
  }
  const list = sql.join(columns.map((column) => sql`value ->> ${sql.lit(column)}`));
  // Without a `where`, SQLite would take a following `on conflict` for a join's.
  return sql`select ${list} from jsonb_each(${json}) where true`;
}
