import { Socket } from "node:net";
import { sql } from "kysely";
import { expect, it, onTestFinished, vi } from "vitest";
import { openApp } from "../../app/app.ts";
import { testApp } from "../../testing/app.ts";
import { describeWithPgBouncer, pooledUrl } from "../../testing/pgbouncer.ts";
import { testDeps } from "../../testing/platform.ts";
import { relayTo } from "../../testing/relay.ts";
import { describeWithPostgres, scratchDirectory, scratchStorage } from "../../testing/storage.ts";
import { backUp } from "../backup/back-up.ts";
import { HOUR, MINUTE } from "../clock.ts";
import { DatabaseUnavailable } from "./database.ts";
import { prepared } from "./prepared.ts";

describeWithPostgres("a PostgreSQL server", () => {
  it("that hangs gets webhooks a 503, and once it is back the same webhook is stored", async () => {
    const storage = await scratchStorage("postgres");
    const relay = await relayTo(storage.LAPWING_DATABASE_URL);
    const env = { ...storage, LAPWING_DATABASE_URL: relay.url, LAPWING_DATABASE_TIMEOUT_S: "2" };
    const app = await testApp("sqlite", { env, providers: ["polar"] });
    const { athleteId, user } = await app.connected("polar");
    await app.settle();
    const polar = app.sim.provider("polar");
    const [{ path, headers, body }] = polar.webhooksFor(polar.record(user));
    const send = async () => (await fetch(app.url + path, { method: "POST", headers, body })).status;

    relay.hang();
    const probes = ["/readyz", "/healthz"].map(async (route) => (await app.call("GET", route)).status);
    const query = sql`select 1`.execute(app.deps.db).catch((error) => error);
    expect(await Promise.all([send(), send(), ...probes])).toEqual([503, 503, 503, 200]);
    expect(await query).toBeInstanceOf(DatabaseUnavailable);

    relay.cut();
    relay.resume();
    await expect.poll(send, { timeout: 30_000 }).toBe(200);
    await app.settle();
    expect(await app.activities(athleteId)).toHaveLength(1);
  });

  it("hears from an idle connection before a gateway would forget it", async () => {
    const keepAlive = vi.spyOn(Socket.prototype, "setKeepAlive");
    onTestFinished(() => keepAlive.mockRestore());
    await testDeps("postgres");
    expect(keepAlive).toHaveBeenCalledWith(true, MINUTE);
  });

  it("is waited for as long as it works on a slow query", async () => {
    const { db } = await testDeps("postgres", { LAPWING_DATABASE_TIMEOUT_S: "2" });
    expect((await sql`select ${7}::int as answer from pg_sleep(2.5)`.execute(db)).rows).toEqual([{ answer: 7 }]);
  });
});

const scansNow = (db) => db.selectNoFrom(sql`current_setting('enable_seqscan')`.as("scans"));
const scansWhenKept = prepared(scansNow);

describeWithPostgres("scans", () => {
  it("are off only for statements whose plans are kept, whatever was rolled back", async () => {
    const { db } = await testDeps("postgres");
    const both = async (on) => [...(await scansWhenKept(on, {})), ...(await scansNow(on).execute())];
    const expected = [{ scans: "off" }, { scans: "on" }];
    expect(await both(db)).toEqual(expected);
    expect(await db.transact(both)).toEqual(expected);
    for (const fail of [() => Promise.reject(new Error("Undone.")), (tx) => sql`select 1 / 0`.execute(tx)]) {
      await expect(db.transact((tx) => scansWhenKept(tx, {}).then(() => fail(tx)))).rejects.toThrow();
      expect(await both(db)).toEqual(expected);
    }
  });
});

describeWithPgBouncer("through PgBouncer in transaction mode", () => {
  it("two processes migrate, store and announce every workout, back up, and leave nothing in its sessions", async () => {
    const storage = await scratchStorage("postgres");
    const env = { ...storage, LAPWING_DATABASE_URL: await pooledUrl(storage.LAPWING_DATABASE_URL) };
    for (const opened of await Promise.all([openApp(env), openApp(env)])) await opened.close();
    const app = await testApp("sqlite", { env, providers: ["polar"], roles: { worker: false } });
    const worker = await testApp("sqlite", { beside: app });
    const athletes = await Promise.all(Array.from({ length: 6 }, () => app.connected("polar")));
    await worker.settle();

    const polar = app.sim.provider("polar");
    const hooks = athletes.flatMap(({ user }) =>
      [2, 5, 8].flatMap((hours) =>
        polar.webhooksFor(polar.record(user, { start: app.clock.now() - hours * HOUR, durationS: 60 })),
      ),
    );
    const send = async ({ path, headers, body }) =>
      (await fetch(app.url + path, { method: "POST", headers, body })).status;
    expect(await Promise.all(hooks.map(send))).toEqual(Array(18).fill(200));
    await worker.settle();
    for (const { athleteId } of athletes) expect(await app.activities(athleteId)).toHaveLength(3);
    const { tables } = await backUp(app.deps, scratchDirectory());
    expect(tables).toContainEqual(expect.objectContaining({ name: "activities", rows: 18 }));
    expect([...app.logged, ...worker.logged].filter((line) => JSON.parse(line).level >= 40)).toEqual([]);

    const left = sql`select name from pg_prepared_statements union select pg_listening_channels()
      union select name from pg_settings where source = 'session'`;
    for (let session = 0; session < 3; session++) expect((await left.execute(app.deps.db)).rows).toEqual([]);
  });
});
