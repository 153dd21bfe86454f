import { sql } from "kysely";
import { chunks } from "./batch.ts";
import { type Resealer, resealer, SEALED_PREFIX } from "./cipher.ts";
import { dataTables, rawRows } from "./db/catalog.ts";
import type { Database } from "./db/database.ts";
import type { Platform } from "./platform.ts";

const MOST_PASSES = 5;

export interface Resealed {
  changed: number;
  /** Values that neither secret opens. They are left as they are. */
  unreadable: number;
  /** False if values under the old secret kept appearing, as they do while a process still seals with it. */
  complete: boolean;
}

/** Moves every sealed value, in whatever table, to the current secret. It is safe while Lapwing runs. */
export async function resealAll({ db, cipher, upgradeCopy }: Platform): Promise<Resealed> {
  // It is sealed with the old secret, which is about to be thrown away.
  upgradeCopy.remove();
  const tables = await dataTables(db);
  let changed = 0;
  for (let pass = 1; ; pass++) {
    const sealer = resealer(cipher);
    const before = changed;
    let moved = false;
    for (const { name, textColumns } of tables) {
      for (const column of textColumns) {
        const result = await resealColumn(db, sealer, name, column);
        changed += result.changed;
        moved ||= result.moved;
      }
    }
    const complete = changed === before && !moved;
    // Last of all, so that no process starts without the old secret while anything needs it.
    if (complete)
      await db
        .updateTable("installation")
        .set({ secretCheck: cipher.seal("lapwing") })
        .execute();
    if (complete || pass === MOST_PASSES) return { changed, unreadable: sealer.unreadable(), complete };
  }
}

/** `moved` means that a row was written meanwhile and so escaped this pass. */
async function resealColumn(
  db: Database,
  sealer: Resealer,
  tableName: string,
  columnName: string,
): Promise<{ changed: number; moved: boolean }> {
  const [table, column] = [sql.id(tableName), sql.id(columnName)];
  const [place, lock] = db.engine === "sqlite" ? [sql`rowid`, sql``] : [sql`ctid`, sql`for update`];
  const stale = sql`replace(${column}, ${sealer.label}, '') like ${`%${SEALED_PREFIX}%`}`;
  const found = await rawRows(db, sql<{ place: unknown }>`select ${place} as place from ${table} where ${stale}`);

  const result = { changed: 0, moved: false };
  for (const chunk of chunks(
    found.map((row) => row.place),
    100,
  )) {
    const { met, changed } = await db.transact(async (tx) => {
      const rows = await rawRows(
        tx,
        sql<{ place: unknown; text: string }>`select ${place} as place, ${column} as text from ${table}
          where ${place} in (${sql.join(chunk)}) and ${stale} ${lock}`,
      );
      const updates = rows
        .map((row) => ({ ...row, fresh: sealer.reseal(row.text) }))
        .filter((row) => row.fresh !== row.text);
      for (const row of updates) {
        await rawRows(tx, sql`update ${table} set ${column} = ${row.fresh} where ${place} = ${row.place}`);
      }
      return { met: rows.length, changed: updates.length };
    });
    result.changed += changed;
    result.moved ||= met < chunk.length;
  }
  return result;
}
