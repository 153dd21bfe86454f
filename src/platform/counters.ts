import { sql } from "kysely";
import type { Database } from "./db/database.ts";

interface Count {
  name: string;
  label: string;
  value: number;
}

/**
 * Running totals for the whole installation, such as duplicates stopped at each gate. They are gathered in memory
 * and added to the database in passing, so a crash loses the last few seconds of counts and nothing else.
 */
export interface Counters {
  add(name: string, label: string, by?: number): void;
  flush(): Promise<void>;
  totals(): Promise<Count[]>;
}

export function openCounters(db: Database): Counters {
  const pending = new Map<string, Count>();

  function add(name: string, label: string, by = 1): void {
    if (by === 0) return;
    const key = `${name} ${label}`;
    pending.set(key, { name, label, value: (pending.get(key)?.value ?? 0) + by });
  }

  async function flush(): Promise<void> {
    if (pending.size === 0) return;
    // Sorted, so that two processes lock the rows in the same order.
    const counts = [...pending].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, count]) => count);
    pending.clear();
    try {
      await db.transact((tx) =>
        tx
          .insertInto("counters")
          .values(counts)
          .onConflict((row) =>
            row.columns(["name", "label"]).doUpdateSet({ value: sql`counters.value + excluded.value` }),
          )
          .execute(),
      );
    } catch (error) {
      for (const { name, label, value } of counts) add(name, label, value);
      throw error;
    }
  }

  async function totals(): Promise<Count[]> {
    // Metrics matter most when the database takes no writes. The counts are kept, and the next flush reports why.
    await flush().catch(() => {});
    return db.selectFrom("counters").selectAll().orderBy("name").orderBy("label").execute();
  }

  return { add, flush, totals };
}
