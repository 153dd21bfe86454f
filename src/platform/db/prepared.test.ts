import { expect, it, vi } from "vitest";
import { testDeps } from "../../testing/platform.ts";
import { describeOnEngines } from "../../testing/storage.ts";
import { isIn, prepared, preparedInsert } from "./prepared.ts";

const add = preparedInsert("chores", { finish: (insert) => insert.returning(["name", "dueAt"]) });
let builds = 0;
const find = prepared((db, { names, times }) => {
  builds++;
  return db
    .selectFrom("chores")
    .selectAll()
    .where((eb) => eb.or([isIn(db, "name", names), isIn(db, "dueAt", times, "bigint")]))
    .orderBy("dueAt");
});

describeOnEngines("a prepared query", (engine) => {
  it("is built once, and binds each call's own values whatever their text, number and order", async () => {
    const { db } = await testDeps(engine);
    const odd = ["b'; --", 'say "null"', "null", "7", "back\\slash\n", "{a,b}", "ñandú 🏃", '{"a":[1]}'].map(
      (name, n) => ({ name, dueAt: n }),
    );
    const many = Array.from({ length: 40_000 }, (_, n) => ({ name: `many ${n}`, dueAt: 1_794_744_000_000 + n }));
    for (const rows of [[], odd, [{ dueAt: 100, name: "turned round" }], many]) {
      expect(await db.transact((tx) => add(rows).on(tx))).toEqual(rows);
    }

    builds = 0;
    expect(await find(db, { names: [], times: [] })).toEqual([]);
    expect(await find(db, { times: [], names: odd.map(({ name }) => name) })).toEqual(odd);
    expect(await find(db, { names: ["none"], times: many.map(({ dueAt }) => dueAt) })).toEqual(many);
    expect(builds).toBe(1);
  });

  it("does not see what a transaction has yet to commit", async () => {
    const { db } = await testDeps(engine);
    let seen = Promise.resolve(null);
    const undone = db.transact(async (tx) => {
      await add([{ name: "a", dueAt: 1 }]).on(tx);
      seen = find(db, { names: ["a"], times: [] });
      throw new Error("Undone.");
    });
    await expect(undone).rejects.toThrow("Undone.");
    expect(await seen).toEqual([]);
  });
});

it("names a statement alike in every process, whatever was prepared before it", async () => {
  const { db } = await testDeps("sqlite");
  const run = vi.spyOn(db, "run");
  for (const column of ["name", "dueAt", "name"])
    await prepared((db) => db.selectFrom("chores").select(column))(db, {});
  const [first, other, again] = run.mock.calls.map(([statement]) => statement.name);
  expect(again).toBe(first);
  expect(other).not.toBe(first);
});

it.each([
  ["interpolates", ({ name }) => `job:${name}`],
  ["adds to", ({ name }) => name + 1],
  ["serialises", ({ name }) => JSON.stringify({ name })],
  ["branches on", ({ name }) => (name ? "some" : "none")],
  ["measures", ({ name }) => name.length ?? 0],
])("refuses a builder that %s an argument", async (_how, misuse) => {
  const { db } = await testDeps("sqlite");
  const store = prepared((db, args) => db.insertInto("chores").values({ name: misuse(args), dueAt: 0 }));
  expect(() => store(db, { name: "a" })).toThrow(/may only hand "name" on/);
  expect(await db.selectFrom("chores").selectAll().execute()).toEqual([]);
});
