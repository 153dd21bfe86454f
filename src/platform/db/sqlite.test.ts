import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import Sqlite from "better-sqlite3";
import { sql } from "kysely";
import { expect, it, onTestFinished } from "vitest";
import { testApp } from "../../testing/app.ts";
import { testDeps } from "../../testing/platform.ts";
import { scratchDirectory } from "../../testing/storage.ts";

const BUILT = pathToFileURL(join(import.meta.dirname, "../../../dist/platform/")).href;
const OPENERS = 3;

/** Threads, since processes cannot be made to start at the same instant. SQLite locks between them the same way. */
const OPENER = `
const { parentPort, workerData: built } = require("node:worker_threads");
const modules = Promise.all(["db/sqlite.js", "db/migrate.js", "secret-file.js"].map((file) => import(built + file)));
parentPort.on("message", async ({ directory, arrived }) => {
  const [{ openSqlite }, { migrate }, { secretIn }] = await modules;
  for (Atomics.add(arrived, 0, 1); Atomics.load(arrived, 0) < ${OPENERS}; );
  const db = await openSqlite(directory + "/lapwing.db");
  await migrate(db);
  const secret = secretIn(directory);
  const { dueAt } = await db.transact(async (tx) => {
    const dueAt = (await tx.selectFrom("chores").selectAll().execute()).length;
    return tx.insertInto("chores").values({ name: String(dueAt), dueAt }).returningAll().executeTakeFirst();
  });
  await db.destroy();
  parentPort.postMessage({ secret, turn: dueAt });
});`;

it("lets several openers create one data directory at the same instant, and write in turn", async () => {
  const threads = Array.from({ length: OPENERS }, () => new Worker(OPENER, { eval: true, workerData: BUILT }));
  onTestFinished(() => Promise.all(threads.map((thread) => thread.terminate())));
  for (let round = 0; round < Number(process.env.TEST_ROUNDS ?? 15); round++) {
    const start = { directory: scratchDirectory(), arrived: new Int32Array(new SharedArrayBuffer(4)) };
    for (const thread of threads) thread.postMessage(start);
    const results = (await Promise.all(threads.map((thread) => once(thread, "message")))).flat();
    expect(results.map(({ turn }) => turn).sort()).toEqual([0, 1, 2]);
    expect(new Set(results.map(({ secret }) => secret)).size).toBe(1);
  }
});

it("syncs each commit all the way to the disk, on macOS too", async () => {
  const { db } = await testDeps("sqlite");
  const { rows } = await sql`select * from pragma_synchronous, pragma_fullfsync`.execute(db);
  expect(rows).toEqual([{ synchronous: 2, fullfsync: 1 }]);
});

it("answers reads while another program holds the write lock, and gives webhooks 503 until it lets go", async () => {
  const app = await testApp("sqlite", { providers: ["polar"] });
  const { athleteId, user } = await app.connected("polar");
  await app.settle();
  const polar = app.sim.provider("polar");
  const [{ path, headers, body }] = polar.webhooksFor(polar.record(user));
  const answered = [];
  const send = async () => answered.push((await fetch(app.url + path, { method: "POST", headers, body })).status);

  const other = new Sqlite(join(app.env.LAPWING_DATA_DIR, "lapwing.db")).exec("begin immediate");
  onTestFinished(() => void other.close());
  const waiting = [
    send(),
    app.deps.db
      .deleteFrom("chores")
      .execute()
      .catch((error) => error.message),
  ];
  for (const route of ["/healthz", "/v1/athletes", "/v1/roster"]) answered.push((await app.call("GET", route)).status);
  expect((await Promise.all(waiting))[1]).toContain("another program holds its write lock");

  const again = send();
  await app.ok("GET", "/v1/athletes");
  other.exec("rollback");
  await again;
  expect(answered).toEqual([200, 200, 200, 503, 200]);
  await app.settle();
  expect(await app.activities(athleteId)).toHaveLength(1);
});
