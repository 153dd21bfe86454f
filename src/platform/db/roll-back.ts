import { rename } from "node:fs/promises";
import Sqlite from "better-sqlite3";
import { isBusy } from "./sqlite-dialect.ts";
import { copyOf } from "./upgrade-copy.ts";

/** Puts the copy from before the last upgrade in the database's place. */
export async function rollBack(database: string): Promise<void> {
  const current = new Sqlite(database, { timeout: 0 });
  try {
    // This removes the log, which would spoil the copy, and is refused while any other connection is open.
    current.pragma("journal_mode = DELETE");
  } catch (cause) {
    if (!isBusy(cause)) throw cause;
    throw new Error("The database is in use. Stop Lapwing first. Nothing was changed.");
  } finally {
    current.close();
  }
  await rename(copyOf(database), database);
}
