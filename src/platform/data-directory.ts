import { accessSync, constants, mkdirSync } from "node:fs";
import { join } from "node:path";

export function embeddedPaths(dataDir: string): { database: string; blobs: string } {
  return { database: join(dataDir, "lapwing.db"), blobs: join(dataDir, "blobs") };
}

/** Makes it if it is missing. SQLite's own complaint would name neither the place nor the cause. */
export function prepareDataDirectory(dataDir: string): void {
  const { database, blobs } = embeddedPaths(dataDir);
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    for (const path of [dataDir, blobs, database, `${database}-wal`, `${database}-shm`]) {
      check(path);
    }
  } catch (cause) {
    throw new Error(
      `The data directory ${dataDir} cannot be written. Give it and all that is in it to the user that runs Lapwing, ` +
        "on a disk that is not read-only, or set LAPWING_DATA_DIR to another.",
      { cause },
    );
  }
}

function check(path: string): void {
  try {
    accessSync(path, constants.R_OK | constants.W_OK);
  } catch (error) {
    // Another process that is closing the database takes its side files away.
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
  }
}
