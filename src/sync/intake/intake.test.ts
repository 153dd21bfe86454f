import { createHmac } from "node:crypto";
import { request } from "node:http";
import { sql } from "kysely";
import { expect, it } from "vitest";
import { DAY, HOUR, MINUTE } from "../../platform/clock.ts";
import { testApp } from "../../testing/app.ts";
import { describeOnEngines } from "../../testing/storage.ts";

const post = async (app, { path, headers, body }) =>
  (await fetch(app.url + path, { method: "POST", headers, body })).status;

function signedByPolar(app, body) {
  const signature = createHmac("sha256", app.env.LAPWING_POLAR_WEBHOOK_SECRET).update(body).digest("hex");
  return {
    path: "/webhooks/polar",
    headers: { "content-type": "application/json", "polar-webhook-signature": signature },
    body,
  };
}

async function stored({ deps: { db } }) {
  const jobs = await db.selectFrom("jobs").select("id").where("kind", "=", "sync").execute();
  return jobs.length + (await db.selectFrom("heldNotices").select("id").execute()).length;
}

async function withWebhook(engine, provider) {
  const app = await testApp(engine, { roles: { worker: false } });
  const { user } = await app.connected(provider);
  const source = app.sim.provider(provider);
  return { app, source, webhook: source.webhooksFor(source.record(user)).at(-1) };
}

describeOnEngines("intake", (engine) => {
  it.each(["polar", "suunto"])("stores nothing from %s with a wrong or missing signature", async (provider) => {
    const { app, source, webhook } = await withWebhook(engine, provider);
    const name = Object.keys(webhook.headers).find((header) => /signature/i.test(header));
    const { [name]: signature, ...unsigned } = webhook.headers;
    for (const forged of [
      { headers: unsigned },
      { headers: { ...unsigned, [name]: "0".repeat(64) } },
      { headers: { ...unsigned, [name]: signature.slice(0, 32) } },
      { body: `${webhook.body} ` },
    ]) {
      expect(await post(app, { ...webhook, ...forged })).toBe(401);
    }
    expect(await stored(app)).toBe(0);

    expect(await post(app, webhook)).toBe(200);
    expect(await stored(app)).toBe(1);
    expect(source.calls.count()).toBe(0);
  });

  it("takes from Garmin only its secret path and its own download host, and logs neither", async () => {
    const { app, webhook } = await withWebhook(engine, "garmin");
    for (const path of ["/webhooks/garmin", "/webhooks/garmin/wrong"])
      expect(await post(app, { ...webhook, path })).toBe(401);
    const { activityFiles } = JSON.parse(webhook.body);
    const elsewhere = activityFiles.map((ping) => ({
      ...ping,
      callbackURL: ping.callbackURL.replace(app.sim.url, app.url),
    }));
    expect(await post(app, { ...webhook, body: JSON.stringify({ activityFiles: elsewhere }) })).toBe(200);
    expect(await stored(app)).toBe(0);
    expect(app.logged.join()).not.toContain(app.env.LAPWING_GARMIN_WEBHOOK_SECRET);
  });

  it("answers 400 to malformed JSON, and 200 to an unknown event, which it counts", async () => {
    const app = await testApp(engine);
    expect(await post(app, signedByPolar(app, '{"event":'))).toBe(400);
    expect(await post(app, signedByPolar(app, '{"event":"MOOD","user_id":1}'))).toBe(200);
    expect(await app.deps.counters.totals()).toContainEqual({
      name: "ignored",
      label: expect.stringMatching(/^polar .*MOOD/),
      value: 1,
    });
    expect(await stored(app)).toBe(0);
  });

  it("takes a 10 MB batch, and answers 413 above 16 MB", async () => {
    const { app, webhook } = await withWebhook(engine, "garmin");
    const [ping] = JSON.parse(webhook.body).activityFiles;
    const activityFiles = Array.from({ length: 5000 }, (_, n) => ({
      ...ping,
      activityId: n + 1,
      activityDescription: "x".repeat(1800),
    }));
    const body = JSON.stringify({ activityFiles });
    expect(body.length).toBeGreaterThan(10_000_000);
    expect(await post(app, { ...webhook, body })).toBe(200);
    expect(await stored(app)).toBe(5000);

    const status = await new Promise((resolve, reject) => {
      const headers = { ...webhook.headers, "content-length": 16 * 1024 * 1024 + 1 };
      request(app.url + webhook.path, { method: "POST", headers }, (reply) => resolve(reply.resume().statusCode))
        .on("error", reject)
        .write("{");
    });
    expect(status).toBe(413);
  });

  it("answers 503 while it cannot store, and takes the same notice afterwards", async () => {
    const { app, webhook } = await withWebhook(engine, "polar");
    await sql`alter table jobs rename to gone`.execute(app.deps.db);
    expect(await post(app, webhook)).toBe(503);
    await sql`alter table gone rename to jobs`.execute(app.deps.db);
    expect(await post(app, webhook)).toBe(200);
    expect(await stored(app)).toBe(1);
  });

  it("holds an unknown user's notice until they connect, for a day", async () => {
    const app = await testApp(engine);
    const garmin = app.sim.provider("garmin");
    const [prompt, late] = [garmin.addUser(), garmin.addUser()];
    for (const user of [prompt, late]) expect((await garmin.finish(user)).statuses).toEqual([200, 200]);
    // Otherwise history would bring the same workouts.
    garmin.inject({ kind: "drop" });

    async function activitiesOnConnecting(user) {
      const athleteId = await app.athlete();
      await app.ok("POST", `/v1/athletes/${athleteId}/connections`, { provider: "garmin", ...user });
      await app.settle();
      return app.activities(athleteId);
    }
    await app.pass(DAY - HOUR, 12 * HOUR);
    expect(await activitiesOnConnecting(prompt)).toHaveLength(1);
    // Steps this long are jumps, and the time after one is believed only once it has stood.
    await app.pass(HOUR + MINUTE, HOUR);
    await app.pass(12 * HOUR, 6 * HOUR);
    expect(await activitiesOnConnecting(late)).toEqual([]);
    expect(await stored(app)).toBe(0);
  });
});
