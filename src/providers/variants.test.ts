import { describe, expect, it } from "vitest";
import { deadLetters, namesOf, sceneOf, settledAthlete } from "../connections/testing/athlete.ts";
import { testApp } from "../testing/app.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "./time.ts";

// A whole installation against each way in which a real provider is known to differ from its documents.

const syncNow = async (scene) =>
  scene.app.ok("POST", `/v1/connections/${(await scene.connection()).id}/sync`).then(scene.app.settle);
const healthOf = async (app) => (await app.ok("GET", "/v1/providers/health")).items[0];

async function connect(app, name, prepare = (_scene) => {}) {
  const scene = sceneOf(app, name, await app.athlete(), app.sim.provider(name).addUser());
  prepare(scene);
  await app.ok("POST", `/v1/athletes/${scene.athleteId}/connections`, { provider: name, ...scene.user });
  await app.pass(2 * HOUR_MS, 30 * MINUTE_MS);
  return scene;
}

it("renews a token that Strava blames on the application, and pauses only the athlete whose grant is gone", async () => {
  const first = await settledAthlete("sqlite", "strava");
  const { app, remote } = first;
  const second = await connect(app, "strava");
  remote.vary({ deadToken: "Application" });
  remote.expireToken(first.user);
  expect([(await first.finish()).id]).toEqual(await first.calendar());

  remote.inject({ kind: "drop", times: 1 });
  await remote.revoke(first.user);
  await syncNow(first);
  expect((await first.connection()).health).toMatchObject({ code: "reconnectNeeded", fault: "athlete" });
  expect((await second.connection()).health).toMatchObject({ code: "ok", canSync: true });
  expect((await healthOf(app)).health.code).toBe("ok");
});

it.each(namesOf())("blames no %s athlete for a firewall's page, and loses nothing to it", async (name) => {
  const scene = await settledAthlete("sqlite", name);
  const firewall = scene.remote.inject({ kind: "firewall", forMs: 20 * MINUTE_MS });
  const { id } = await scene.finish();
  await syncNow(scene);
  await scene.app.pass(15 * MINUTE_MS, 5 * MINUTE_MS);
  expect(firewall.hits).toBeGreaterThan(1);
  expect((await scene.connection()).state).toBe("active");

  await scene.app.pass(3 * HOUR_MS, HOUR_MS);
  expect(await scene.app.activities(scene.athleteId)).toMatchObject([
    { recordings: [{ sourceId: id, originals: [{}] }] },
  ]);
  expect(await scene.events("connection.needsAttention")).toEqual([]);
});

describe("Garmin", () => {
  it.each([
    { setting: "", tier: "starter", backfillRefusal: 412, promised: 0, past: 0, asks: true, says: /account export/ },
    { setting: "", tier: "starter", backfillRefusal: 403, promised: 0, past: 0, asks: true, says: /account export/ },
    { setting: "", tier: "enterprise", promised: 0, past: 1, asks: true, says: /about a month/ },
    { setting: "Starter", tier: "starter", promised: 0, past: 0, asks: false, says: /account export/ },
    { setting: "enterprise", tier: "enterprise", promised: 30, past: 1, asks: true, says: /about a month/ },
  ])("with the tier set to '$setting' and a $tier key, promises $promised days and syncs on", async (want) => {
    const { tier, backfillRefusal } = want;
    const app = await testApp("sqlite", { providers: ["garmin"], env: { LAPWING_GARMIN_TIER: want.setting } });
    app.sim.provider("garmin").vary({ tier, backfillRefusal });
    const scene = await connect(app, "garmin", ({ record }) => record({ start: app.clock.now() - 9 * DAY_MS }));
    expect((await app.ok("GET", "/v1/providers")).items[0].historyDays).toBe(want.promised);
    expect(scene.remote.calls.count("backfill") > 0).toBe(want.asks);
    expect(await scene.connection()).toMatchObject({
      state: "active",
      health: { canSync: true },
      history: { state: "done", stored: want.past, shortfall: { message: expect.stringMatching(want.says) } },
    });
    await scene.finish();
    expect((await app.activities(scene.athleteId))[0].recordings).toMatchObject([{ originals: [{}] }]);
  });
});

it.each(["coros", "wahoo"])(
  "keeps the totals of a %s workout on another host, and its file once that is allowed",
  async (name) => {
    const scene = await settledAthlete("sqlite", name);
    const { app, remote, athleteId } = scene;
    const host = `localhost:${new URL(app.sim.url).port}`;
    remote.vary({ fileOrigin: `http://${host}` });
    await scene.finish();
    expect(await app.activities(athleteId)).toMatchObject([{ activeS: 120, recordings: [{ originals: [] }] }]);
    expect([remote.calls.count("download"), await deadLetters(app)]).toEqual([0, []]);
    expect((await healthOf(app)).surprises).toMatchObject([{ code: "refusedHost", about: host }]);

    await app.stop();
    const restarted = await testApp("sqlite", {
      beside: app,
      env: { [`LAPWING_${name.toUpperCase()}_FILE_HOSTS`]: host },
    });
    await restarted.pass(20 * MINUTE_MS, 10 * MINUTE_MS);
    expect((await healthOf(restarted)).surprises).toEqual([]);
    expect(await restarted.activities(athleteId)).toMatchObject([{ recordings: [{ originals: [{}] }] }]);
  },
);

it.each([
  ["", 200],
  ["aTokenThatCorosNeverGot", 401],
])("with the signing token '%s', answers an unsigned push from COROS with %i", async (token, status) => {
  const scene = await settledAthlete("sqlite", "coros", { env: { LAPWING_COROS_WEBHOOK_SECRET: token } });
  const { remote } = scene;
  remote.vary({ signs: false });
  const [push] = remote.webhooksFor(scene.record());
  const forged = { ...push, headers: { ...push.headers, secret: "guess" } };
  expect([...(await remote.send(forged)), ...(await remote.send(push))]).toEqual([401, status]);
  expect((await healthOf(scene.app)).surprises).toMatchObject(token ? [{ code: "refusedPush" }] : []);
});

it("takes none of Wahoo's planned workouts for a ride, and pages past them", async () => {
  const app = await testApp("sqlite", { providers: ["wahoo"] });
  app.sim.provider("wahoo").vary({ plans: 110 });
  const scene = await connect(app, "wahoo", ({ record }) => record({ start: app.clock.now() - 50 * DAY_MS }));
  expect(await scene.calendar()).toHaveLength(1);
  expect(await deadLetters(app)).toEqual([]);
});
