import type { RawBuilder } from "kysely";
import type { Engine } from "../database.ts";

/** By the database's own names, in snake case. */
export type StoredRow = Record<string, unknown>;

/**
 * What a migration changes the database through. All that it does is one transaction. SQLite cascades no delete in
 * it, so delete a row's children first: a row that is left without its parent fails the migration.
 */
export interface SchemaEditor {
  engine: Engine;
  /** Runs statements that each end in a semicolon. `SERIAL_KEY` stands for the engine's own rising primary key. */
  run(statements: string): Promise<void>;
  /** One statement, written with Kysely's `sql` so that it can carry values. */
  query<Row = StoredRow>(statement: RawBuilder<Row>): Promise<Row[]>;
  /** Every row of a table, with only a few in memory at a time. Read them to the end. */
  rows<Row = StoredRow>(table: string): AsyncIterable<Row>;
  /** Sets, in each row, the columns that `change` returns for it. */
  rewrite<Row = StoredRow>(table: string, change: (row: Row) => Partial<Row> | undefined): Promise<void>;
  /**
   * For what SQLite cannot alter: a key, a type or a constraint. `definition` is what stands between the brackets of
   * `create table`. A column keeps its values, or takes them from its expression in `from`, which reads the old row.
   * Indexes, the last serial number and the rows that refer to the table all stay. Drop first an index that should go.
   */
  rebuild(table: string, definition: string, from?: Record<string, string>): Promise<void>;
}

/** Once released, it never changes. So it imports nothing else of Lapwing's, which would change under it. */
export interface Migration {
  name: string;
  up(editor: SchemaEditor): Promise<void>;
}
