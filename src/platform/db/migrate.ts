import { sql } from "kysely";
import { allTables, rawRows } from "./catalog.ts";
import { type Database, DatabaseUnavailable, type Queries } from "./database.ts";
import { MIGRATIONS } from "./migrations/all.ts";
import type { Migration } from "./migrations/migration.ts";
import { schemaEditor } from "./schema-editor.ts";
import { onOneConnection } from "./snapshot.ts";

/** Every release takes this one. It is held by the transaction and not the session, which a pooler would lose. */
const POSTGRES_LOCK = sql`select pg_advisory_xact_lock(3853314791062309107)`;

export interface MigrateOptions {
  migrations?: Migration[];
  /** Called before a database that is not new is changed, while no other process can write to SQLite. */
  beforeUpgrade?(): Promise<void>;
  /** Called each time that SQLite's write lock has been waited for in vain. The wait goes on. */
  onWait?(): void;
}

/**
 * All that is pending is one transaction, so a migration that is killed runs again, and of several processes that
 * start at once one migrates while the others wait. A database that a newer version has migrated is left untouched.
 */
export async function migrate(db: Database, options: MigrateOptions = {}): Promise<void> {
  const { migrations = MIGRATIONS, beforeUpgrade, onWait } = options;
  if ((await pending(db, migrations)).length === 0) return;
  async function upgrade(tx: Queries): Promise<void> {
    const { length } = await pending(tx, migrations);
    if (length > 0 && length < migrations.length) await beforeUpgrade?.();
    await applyMigrations(tx, migrations);
  }
  await changeSchema(db, upgrade, onWait);
}

/** Their names, in order. */
export async function appliedMigrations(db: Queries): Promise<string[]> {
  if (!(await allTables(db)).some(({ name }) => name === "kysely_migration")) return [];
  return (await rawRows(db, sql<{ name: string }>`select name from kysely_migration`)).map(({ name }) => name).sort();
}

async function pending(db: Queries, migrations: Migration[]): Promise<Migration[]> {
  const applied = await appliedMigrations(db);
  if (applied.some((name) => !migrations.some((known) => known.name === name))) {
    throw new Error("This database belongs to a newer version of Lapwing, and was left untouched. Upgrade Lapwing.");
  }
  return migrations.filter(({ name }) => !applied.includes(name));
}

/** `tx` is a transaction of `changeSchema`. The record is where 0.1.0 looks for it, to refuse a later database. */
export async function applyMigrations(tx: Queries, migrations: Migration[]): Promise<void> {
  const editor = schemaEditor(tx);
  await editor.run(`create table if not exists kysely_migration (
    name varchar(255) not null primary key, "timestamp" varchar(255) not null)`);
  for (const { name, up } of await pending(tx, migrations)) {
    await up(editor).catch((cause: unknown) => {
      throw new Error(`The migration ${name} failed, and the database is as it was.`, { cause });
    });
    await editor.query(sql`insert into kysely_migration values (${name}, ${new Date().toISOString()})`);
  }
}

/**
 * One transaction, which no other change of schema runs beside. Nothing else in this process may be using `db`.
 * SQLite's foreign keys are off in it, since dropping a table would otherwise delete the rows that refer to it.
 */
export function changeSchema(db: Database, work: (tx: Queries) => Promise<void>, onWait?: () => void): Promise<void> {
  return onOneConnection(db, async (tx) => {
    const onSqlite = db.engine === "sqlite";
    // Inside a transaction this does nothing.
    if (onSqlite) await rawRows(tx, sql`pragma foreign_keys = off`);
    try {
      await begin(tx, onWait);
      // Rows that someone orphaned by hand are no reason to refuse an upgrade.
      const before = await orphans(tx);
      await work(tx);
      for (const [table, count] of await orphans(tx)) {
        if (count <= (before.get(table) ?? 0)) continue;
        throw new Error(`Rows of "${table}" would refer to nothing, so the database was left as it was.`);
      }
      await rawRows(tx, sql`commit`);
    } catch (error) {
      await rawRows(tx, sql`rollback`).catch(() => {});
      throw error;
    } finally {
      if (onSqlite) await rawRows(tx, sql`pragma foreign_keys = on`);
    }
  });
}

async function begin(tx: Queries, onWait?: () => void): Promise<void> {
  if (tx.engine === "postgres") {
    await rawRows(tx, sql`begin`);
    await rawRows(tx, POSTGRES_LOCK);
    return;
  }
  // Another process's migration may take any time.
  await rawRows(tx, sql`begin immediate`).catch((error: unknown) => {
    if (!(error instanceof DatabaseUnavailable)) throw error;
    onWait?.();
    return begin(tx, onWait);
  });
}

/** How many rows of each table lack a row that they reference. */
async function orphans(tx: Queries): Promise<Map<string, number>> {
  if (tx.engine === "postgres") return new Map();
  const found = await rawRows(
    tx,
    sql<{
      name: string;
      count: number;
    }>`select "table" as name, count(*) as count from pragma_foreign_key_check group by 1`,
  );
  return new Map(found.map(({ name, count }) => [name, count]));
}
