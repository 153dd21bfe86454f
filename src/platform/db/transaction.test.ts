import { sql } from "kysely";
import { expect, it, onTestFinished, vi } from "vitest";
import { testDeps } from "../../testing/platform.ts";
import { describeOnEngines, describeWithPostgres } from "../../testing/storage.ts";
import { isUniqueViolation } from "./database.ts";
import { prepared, preparedWrite } from "./prepared.ts";

const adding = preparedWrite((db, { name }) => db.insertInto("chores").values({ name, dueAt: 0 }).returning("name"));
const add = (db, args) => adding(args).on(db);
const read = prepared((db, { name }) => db.selectFrom("chores").select("dueAt").where("name", "=", name).forUpdate());
const set = preparedWrite((db, { name, dueAt }) => db.updateTable("chores").set({ dueAt }).where("name", "=", name));
const stored = async (db) =>
  (await db.selectFrom("chores").select("name").orderBy("name").execute()).map((row) => row.name);

describeOnEngines("a write that the work does not wait for", (engine) => {
  it.each(["as its last act", "before a read", "before the commit"])(
    "undoes all and is named as the cause, if it fails %s",
    async (when) => {
      const { db } = await testDeps(engine);
      const effects = [];
      const failure = await db
        .transact(async (tx) => {
          tx.afterCommit(() => effects.push("committed"));
          tx.send(adding({ name: "a" }));
          if (when === "before the commit") return tx.beforeCommit(() => [adding({ name: "a" })], []);
          tx.send(adding({ name: "a" }));
          if (when === "before a read") await read(tx, { name: "a" });
        })
        .catch((error) => error);
      expect(isUniqueViolation(failure)).toBe(true);
      expect([await stored(db), effects]).toEqual([[], []]);
      expect(await db.transact((tx) => read(tx, { name: "a" }))).toEqual([]);
    },
  );
});

describeOnEngines("work that shares a transaction", (engine) => {
  it("is committed once, with its own result and effects, although a neighbour fails", async () => {
    const { db } = await testDeps(engine);
    const effects = [];
    const results = await Promise.allSettled(
      ["c", "b", "a"].map((name) =>
        db.transactFor(name, async (tx) => {
          tx.afterCommit(() => effects.push(name));
          await add(tx, { name });
          if (name === "b") throw new Error("Broken.");
          await add(tx, { name: name + name });
          return name;
        }),
      ),
    );
    expect(results.map(({ value, reason }) => value ?? reason.message)).toEqual(["c", "Broken.", "a"]);
    expect(await stored(db)).toEqual(["a", "aa", "c", "cc"]);
    expect(effects.sort()).toEqual(["a", "c"]);
  });

  it("loses no update when one owner has many pieces of it", async () => {
    const { db } = await testDeps(engine);
    await Promise.all(["a", "b"].map((name) => db.writeOnce(adding({ name }))));
    const count = (name) =>
      db.transactFor(name, async (tx) => {
        const [{ dueAt }] = await read(tx, { name });
        tx.send(set({ name, dueAt: dueAt + 1 }));
      });
    await Promise.all([..."abba".repeat(30)].map(count));
    expect((await db.selectFrom("chores").select("dueAt").execute()).map((row) => row.dueAt)).toEqual([60, 60]);
  });

  it("is not done again because something failed after the commit", async () => {
    const { db } = await testDeps(engine);
    const warned = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warned.mockRestore());
    await db.writeOnce(adding({ name: "a" }));
    await Promise.all([
      db.transactFor("a", async (tx) =>
        tx.send(set({ name: "a", dueAt: (await read(tx, { name: "a" }))[0].dueAt + 1 })),
      ),
      db.transactFor("b", async (tx) => tx.send(adding({ name: "b" }), () => JSON.parse("Broken."))),
    ]);
    expect(await read(db, { name: "a" })).toEqual([{ dueAt: 1 }]);
    expect(warned).toHaveBeenCalledOnce();
  });

  it.each([
    [
      "a query that has already begun",
      (tx) =>
        tx
          .selectFrom("chores")
          .selectAll()
          .execute()
          .catch(() => {}),
    ],
    ["a value that cannot be bound", () => adding({ name: { not: "text" } })],
  ])("commits nothing of work that sends %s, and its neighbour once", async (_what, misuse) => {
    const { db } = await testDeps(engine);
    const results = await Promise.allSettled([
      db.transactFor("a", (tx) => add(tx, { name: "a" })),
      db.transactFor("b", async (tx) => {
        tx.send(adding({ name: "b" }));
        tx.send(misuse(tx));
      }),
    ]);
    expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected"]);
    expect(await stored(db)).toEqual(["a"]);
  });

  it("fails only the single write that is refused", async () => {
    const { db } = await testDeps(engine);
    await db.writeOnce(adding({ name: "b" }));
    const results = await Promise.allSettled(["a", "b", "c"].map((name) => db.writeOnce(adding({ name }))));
    expect(results.map(({ value }) => value)).toEqual([[{ name: "a" }], undefined, [{ name: "c" }]]);
    expect(await stored(db)).toEqual(["a", "b", "c"]);
  });
});

describeWithPostgres("a transaction on PostgreSQL", () => {
  it("is not reported as durable if its work swallowed a failure", async () => {
    const { db } = await testDeps("postgres");
    const swallowing = db.transact(async (tx) => {
      await add(tx, { name: "a" });
      await add(tx, { name: "a" }).catch(() => {});
    });
    await expect(swallowing).rejects.toThrow(/rolled back/);
  });

  it("does not wait behind another owner's, which waits for a lock", async () => {
    const { db } = await testDeps("postgres");
    await db.writeOnce(adding({ name: "a" }));
    const { behind } = await db.transact(async (holder) => {
      await read(holder, { name: "a" });
      let asked = false;
      const behind = db.transactFor("a", (tx) => {
        asked = true;
        return read(tx, { name: "a" });
      });
      await expect.poll(() => asked).toBe(true);
      expect(await db.transactFor("b", (tx) => add(tx, { name: "b" }))).toEqual([{ name: "b" }]);
      return { behind };
    });
    expect(await behind).toEqual([{ dueAt: 0 }]);
  });

  it("takes no query once it has ended", async () => {
    const { db } = await testDeps("postgres");
    const { tx } = await db.transact(async (tx) => ({ tx }));
    await expect(add(tx, { name: "late" })).rejects.toThrow(/had ended/);
    await expect(sql`select 1`.execute(tx)).rejects.toThrow(/had ended/);
  });
});

it("commits nothing by itself after SQLite has rolled its transaction back, as on a disk error", async () => {
  const { db } = await testDeps("sqlite");
  const cut = db.transact(async (tx) => {
    await add(tx, { name: "a" });
    tx.send(preparedWrite((db) => db.insertInto("chores").orRollback().values({ name: "a", dueAt: 0 }))({}));
    await sql`select 1`.execute(tx).catch(() => {});
    tx.send(adding({ name: "b" }));
    await sql`insert into chores (name, due_at) values ('c', 0)`.execute(tx);
  });
  await expect(cut).rejects.toThrow(/UNIQUE/);
  expect(await stored(db)).toEqual([]);
});
