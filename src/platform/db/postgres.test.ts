import { Socket } from "node:net";
import { sql } from "kysely";
import { expect, it, onTestFinished, vi } from "vitest";
import { testApp } from "../../testing/app.ts";
import { testDeps } from "../../testing/platform.ts";
import { relayTo } from "../../testing/relay.ts";
import { describeWithPostgres, scratchStorage } from "../../testing/storage.ts";
import { MINUTE } from "../clock.ts";
import { DatabaseUnavailable } from "./database.ts";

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
