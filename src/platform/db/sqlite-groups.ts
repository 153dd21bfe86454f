import { setImmediate as nextTurn } from "node:timers/promises";
import type Sqlite from "better-sqlite3";
import type { Kysely } from "kysely";
import type { Database, Queries } from "./database.ts";
import type { Tables } from "./schema/tables.ts";
import { BEGIN } from "./sqlite-dialect.ts";
import { doWork } from "./transaction.ts";

/** How long a group of transactions may hold the event loop before it commits and yields. */
const GROUP_MS = 8;

interface Waiting {
  /** Does the work, and returns what tells its caller that it is durable. */
  run(queries: Queries): Promise<() => void>;
  reject(error: unknown): void;
}

interface GroupCommit {
  transact: Database["transact"];
  /** Comes before every statement. After a disk error has rolled a group back, each would commit by itself. */
  checkGroup(): void;
}

/**
 * Transactions asked for in the same turn share one commit, and so one sync of the disk. Savepoints keep one
 * that fails from taking any other with it.
 */
export function groupCommit(connection: {
  sqlite: Sqlite.Database;
  kysely: Kysely<Tables>;
  run: Queries["run"];
}): GroupCommit {
  const { sqlite, kysely, run } = connection;
  const command = (text: string): Sqlite.Statement<[]> => sqlite.prepare(text);
  const [commit, rollback] = [command("commit"), command("rollback")];
  const [save, undo, release] = [command("savepoint work"), command("rollback to work"), command("release work")];
  const waiting: Waiting[] = [];
  let draining = false;
  let inGroup = false;

  async function commitGroup(queries: Queries, group: Waiting[]): Promise<void> {
    const endings: (() => void)[] = [];
    await queries.executeQuery(BEGIN);
    inGroup = true;
    const deadline = performance.now() + GROUP_MS;
    try {
      for (let work = waiting.shift(); work; work = performance.now() < deadline ? waiting.shift() : undefined) {
        group.push(work);
        // A savepoint copies each page that is written under it, so the first work does without.
        const isFirst = endings.length === 0;
        if (!isFirst) save.run();
        try {
          endings.push(await work.run(queries));
        } catch (error) {
          if (isFirst || !sqlite.inTransaction) throw error;
          undo.run();
          work.reject(error);
        }
        if (!isFirst) release.run();
      }
      commit.run();
    } finally {
      inGroup = false;
      if (sqlite.inTransaction) rollback.run();
    }
    for (const ending of endings) ending();
  }

  async function drain(): Promise<void> {
    draining = true;
    while (waiting.length > 0) {
      await nextTurn();
      const group: Waiting[] = [];
      try {
        await kysely
          .connection()
          .execute((held) => commitGroup(Object.assign(held, { engine: "sqlite" as const, run }), group));
      } catch (error) {
        for (const work of group.length > 0 ? group : waiting.splice(0)) work.reject(error);
      }
    }
    draining = false;
  }

  return {
    transact: (work) =>
      new Promise((resolve, reject) => {
        waiting.push({ run: (queries) => doWork(queries, work).then((end) => () => resolve(end())), reject });
        if (!draining) void drain();
      }),
    checkGroup() {
      if (inGroup && !sqlite.inTransaction) throw new Error("The transaction was rolled back after a disk error.");
    },
  };
}
