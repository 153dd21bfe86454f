import { sql } from "kysely";
import pg from "pg";
import pino from "pino";
import { expect, it, onTestFinished } from "vitest";
import { testDeps } from "../../testing/platform.ts";
import { describeOnEngines, describeWithPostgres, scratchStorage } from "../../testing/storage.ts";
import { migrate } from "./migrate.ts";
import { MIGRATIONS } from "./migrations/all.ts";
import { openPostgres } from "./postgres.ts";
import { preparedInsert } from "./prepared.ts";

/** A half, a NUL, a whole emoji, and someone typing an escape. */
const GIVEN = "a\ud83c b\0 🏃 \\ud83c";
const KEPT = "a\uFFFD b\uFFFD 🏃 \\ud83c";

describeOnEngines("text", (engine) => {
  it("is stored without a NUL or half a character, by any road and at any depth of JSON", async () => {
    const { db } = await testDeps(engine);
    const forms = (text) => [text, JSON.stringify({ [text]: [text, JSON.stringify([text])] })];
    const rows = (name) => forms(GIVEN).map((label) => ({ name, label, value: 1 }));
    await db.insertInto("counters").values(rows("built")).execute();
    await db.writeOnce(preparedInsert("counters")(rows("prepared")));
    const stored = await db.selectFrom("counters").select("label").execute();
    expect(stored.map(({ label }) => label).sort()).toEqual([...forms(KEPT), ...forms(KEPT)].sort());
    expect(await db.selectFrom("counters").selectAll().where("label", "=", GIVEN).execute()).toHaveLength(2);
  });
});

describeWithPostgres("what 0.1.0 stored", () => {
  it("can be read as JSON after the upgrade, though a name was cut inside an emoji", async () => {
    const { LAPWING_DATABASE_URL: url } = await scratchStorage("postgres");
    const db = openPostgres({ url, connections: 2, timeoutMs: 10_000 }, pino());
    onTestFinished(() => db.destroy());
    await migrate(db, { migrations: MIGRATIONS.slice(0, 1) });
    const old = new pg.Client(url);
    await old.connect();
    await old.query("insert into held_notices values (1, 'polar', '1', $1, 0)", [JSON.stringify({ name: GIVEN })]);
    await old.end();

    const names = () => sql`select notice::json ->> 'name' as name from held_notices`.execute(db);
    await expect(names()).rejects.toThrow();
    await migrate(db);
    expect((await names()).rows).toEqual([{ name: KEPT }]);
  });
});
