import { sql } from "kysely";
import { expect, it } from "vitest";
import { openApp } from "../../app/app.ts";
import { testDeps } from "../../testing/platform.ts";
import { describeOnEngines, scratchStorage } from "../../testing/storage.ts";
import { isUniqueViolation } from "./database.ts";
import { migrate } from "./migrate.ts";

const write = (db, name, dueAt = 0) => db.insertInto("chores").values({ name, dueAt }).execute();
const names = async (db) =>
  (await db.selectFrom("chores").select("name").orderBy("name").execute()).map((row) => row.name);

describeOnEngines("the database", (engine) => {
  it("commits transactions that run together, but for the one that fails", async () => {
    const { db } = await testDeps(engine);
    const effects = [];
    const results = await Promise.allSettled(
      ["a", "b", "c"].map((name) =>
        db.transact(async (tx) => {
          await write(tx, name);
          tx.afterCommit(() => effects.push(name));
          if (name === "b") await write(tx, name);
        }),
      ),
    );
    expect(results.map((result) => result.status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
    expect(isUniqueViolation(results[1].reason)).toBe(true);
    expect(await names(db)).toEqual(["a", "c"]);
    expect(effects.sort()).toEqual(["a", "c"]);
  });

  it("loses no update to a locked row, even when transactions lock in opposite orders", async () => {
    const { db } = await testDeps(engine);
    await Promise.all([write(db, "a"), write(db, "b")]);
    const count = (order) =>
      db.transact(async (tx) => {
        for (const name of order) {
          const row = await tx.selectFrom("chores").selectAll().where("name", "=", name).forUpdate().executeTakeFirst();
          await tx
            .updateTable("chores")
            .set({ dueAt: row.dueAt + 1 })
            .where("name", "=", name)
            .execute();
        }
      });
    await Promise.all([count("ab"), count("ba")]);
    expect((await db.selectFrom("chores").select("dueAt").execute()).map((row) => row.dueAt)).toEqual([2, 2]);
  });

  it("returns instants and sums as numbers", async () => {
    const { db } = await testDeps(engine);
    await write(db, "a", 1_794_744_000_123);
    const row = await db
      .selectFrom("chores")
      .select((eb) => [eb.fn.max("dueAt").as("at"), eb.fn.sum("dueAt").as("sum")])
      .execute();
    expect(row).toEqual([{ at: 1_794_744_000_123, sum: 1_794_744_000_123 }]);
  });

  it("keeps what was stored when it is opened again", async () => {
    const env = await scratchStorage(engine);
    const first = await openApp(env);
    await write(first.deps.db, "a");
    const sealed = first.deps.cipher.seal("token");
    await first.close();

    const second = await openApp(env);
    expect(await names(second.deps.db)).toEqual(["a"]);
    expect(second.deps.cipher.open(sealed)).toBe("token");
    await second.close();
  });

  it("refuses a database that a newer version has migrated", async () => {
    const { db } = await testDeps(engine);
    await sql`insert into kysely_migration (name, timestamp) values ('9999_later', '2040-01-01T00:00:00Z')`.execute(db);
    await expect(migrate(db)).rejects.toThrow(/newer version/);
  });
});
