import { rmSync, statSync } from "node:fs";
import { rename, statfs, utimes, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { Logger } from "pino";
import { type Clock, DAY } from "../clock.ts";

const KEPT_DAYS = 7;
/** The copy, and a migration that rewrites every page twice over. */
const ROOM_NEEDED = 3;

/** A SQLite database as it was before its last upgrade, for going back. With PostgreSQL there is none. */
export interface UpgradeCopy {
  /** No process may be writing. An upgrade goes on without a copy that cannot be made. */
  take(): Promise<void>;
  /** Every erasure calls this before it commits, since the copy holds what is being erased. So does whatever spoils it. */
  remove(): void;
  removeIfOld(now: number): void;
}

export const NO_UPGRADE_COPY: UpgradeCopy = { take: async () => {}, remove() {}, removeIfOld() {} };

export function copyOf(database: string): string {
  return `${database}.before-upgrade`;
}

/** Undefined if there is no copy. */
export function copiedAt(database: string): number | undefined {
  return statSync(copyOf(database), { throwIfNoEntry: false })?.mtimeMs;
}

export function upgradeCopyOf(database: string, { clock, log }: { clock: Clock; log: Logger }): UpgradeCopy {
  const path = copyOf(database);
  const unfinished = `${path}.part`;

  function remove(): void {
    for (const file of [path, unfinished, `${unfinished}-journal`]) rmSync(file, { force: true });
  }

  async function copy(): Promise<void> {
    const { default: Sqlite } = await import("better-sqlite3");
    const source = new Sqlite(database, { readonly: true });
    try {
      const size = source.prepare("select page_count * page_size from pragma_page_count, pragma_page_size").pluck();
      const { bavail, bsize } = await statfs(dirname(database));
      if (bavail * bsize < ROOM_NEEDED * Number(size.get())) throw new Error("The disk has too little room.");
      await writeFile(unfinished, "", { mode: 0o600 });
      await source.backup(unfinished);
    } finally {
      source.close();
    }
    await utimes(unfinished, new Date(clock.now()), new Date(clock.now()));
    await rename(unfinished, path);
  }

  return {
    remove,
    async take() {
      remove();
      try {
        await copy();
        log.info(
          `Upgrading the database. ${path} is a copy from before, kept for ${KEPT_DAYS} days or until an erasure.`,
        );
      } catch (error) {
        remove();
        log.warn({ err: error }, "Upgrading the database without a copy from before.");
      }
    },
    removeIfOld(now) {
      const madeAt = copiedAt(database);
      if (madeAt !== undefined && now - madeAt >= KEPT_DAYS * DAY) remove();
    },
  };
}
