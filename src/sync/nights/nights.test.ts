import { describe, expect, it, vi } from "vitest";
import { saveSurprises } from "../../connections/surprises.ts";
import { browse, consentAt, deadLetters, everythingStored, linkFor } from "../../connections/testing/athlete.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import { AT_ONCE } from "../../jobs/runner.ts";
import { ALLOW_LOOPBACK, startReceiver } from "../../notify/testing/receiver.ts";
import { DAY, HOUR, iso, MINUTE } from "../../platform/clock.ts";
import { testApp } from "../../testing/app.ts";
import { describeOnEngines } from "../../testing/storage.ts";
import { noticeJob } from "../notice-job.ts";

const SLEEPERS = ["garmin", "polar", "suunto", "coros", "intervals", "garmin-personal"];
const WEIGHERS = ["garmin", "polar", "intervals", "garmin-personal"];

const start = (providers, engine = "sqlite") => testApp(engine, { providers });

/** Connected, with recovery still off. */
async function sleeper(app, name, { permissions, timeZone = "UTC" } = {}) {
  const remote = app.sim.provider(name);
  const athleteId = await app.athlete({ timeZone });
  const path = `/v1/athletes/${athleteId}`;
  const user = remote.takesTokens ? remote.addUser({ permissions }) : remote.addUnconnectedUser();
  const { id } = await app.ok(
    "POST",
    `${path}/connections`,
    remote.takesTokens ? { provider: name, ...user } : remote.byKey(user),
  );
  await app.settle();
  const today = app.clock.now();
  const day = (daysAgo) => iso(today - daysAgo * DAY).slice(0, 10);
  const settled = (work) => work.then(() => app.settle());
  return {
    athleteId,
    path,
    id,
    remote,
    user,
    day,
    choose: (recovery) => settled(app.ok("PATCH", path, { recovery })),
    sleep: (input) => settled(remote.sleep(user, { date: day(0), ...input })),
    send: (...nights) => settled(remote.send(nights.flatMap(remote.webhooksForNight))),
    record: (daysAgo, input) => remote.recordNight(user, { date: day(daysAgo), ...input }),
    connection: async () => (await app.ok("GET", `${path}/connections`)).items[0],
    async days() {
      const { items } = await app.ok("GET", `${path}/recovery?from=${day(200)}&to=${day(-10)}`);
      return items.filter((one) => one.sleepS ?? one.hrvMs ?? one.restingHr ?? one.weightKg);
    },
    async sync() {
      await app.pass(MINUTE, MINUTE);
      await settled(app.ok("POST", `/v1/connections/${id}/sync`));
    },
  };
}

function shown(name, { date, sleepS, awakeS, hrvMs, restingHr, weightKg }) {
  const weight = WEIGHERS.includes(name) ? weightKg : null;
  return { date, sleepS: name === "coros" ? sleepS + awakeS : sleepS, hrvMs, restingHr, weightKg: weight };
}

describe.each(SLEEPERS)("nights from %s", (name) => {
  it("are not stored while recovery is off, and then come with their history, once each, in any order", async () => {
    const app = await start([name]);
    const ana = await sleeper(app, name);
    const past = [ana.record(20), ana.record(2, { weightKg: 57.4 })];
    const first = ana.record(1, { hrvMs: 123.25 });
    await ana.remote.send(ana.remote.webhooksForNight(first));
    expect(await everythingStored(app)).not.toMatch(/123\.25|sync-night/);
    await ana.sync();
    expect(ana.remote.calls.count("nights")).toBe(0);
    expect((await ana.connection()).nights.state).toBe("off");

    await ana.choose("private");
    await app.pass(4 * MINUTE, MINUTE);
    const history = [...past, first].map((night) => shown(name, night));
    expect(await ana.days()).toMatchObject(history);
    expect((await ana.connection()).nights).toMatchObject({ state: "active", message: null });

    const fragment = ana.record(0, { kind: "fragment" });
    const early = ana.record(0, { sleepS: 25_200, hrvMs: 50, restingHr: 51 });
    await ana.send(early, fragment);
    const revised = ana.record(0, { sleepS: 27_000, hrvMs: 62, restingHr: 48, weightKg: 58 });
    await ana.send(revised, early, ana.record(0, { kind: "nap" }), fragment, revised, early);
    if (name === "garmin-personal") await ana.sync();
    expect(await ana.days()).toMatchObject([...history, shown(name, revised)]);

    const told = () =>
      app.deps.db.selectFrom("events").select("position").where("type", "=", "night.updated").execute();
    const before = await told();
    await ana.send(early, revised);
    await ana.sync();
    expect(await told()).toEqual(before);
    expect(await app.ok("GET", `${ana.path}/journeys`)).toMatchObject({ items: [] });
    expect(await deadLetters(app)).toEqual([]);
    await saveSurprises(app.deps);
    expect(await app.deps.db.selectFrom("providerSurprises").selectAll().execute()).toEqual([]);
  });
});

it("finds by itself the nights that no webhook told of, and reads times in the athlete's zone", async () => {
  const names = ["polar", "suunto", "coros", "intervals"];
  const app = await start(names);
  app.sim.provider("suunto").quirks.sleepInUtc = true;
  const club = [];
  for (const name of names) {
    const athlete = await sleeper(app, name, { timeZone: "Pacific/Auckland" });
    await athlete.choose("private");
    club.push({ name, athlete, night: athlete.record(0, { utcOffsetS: 13 * 3600 }) });
  }
  await app.pass(26 * HOUR, 13 * HOUR);
  for (const { name, athlete, night } of club) expect(await athlete.days(), name).toMatchObject([shown(name, night)]);
});

it("follows Garmin's pings, and pauses only nights while health data is not shared", async () => {
  const app = await start(["garmin"]);
  const allowed = ["ACTIVITY_EXPORT", "HISTORICAL_DATA_EXPORT"];
  const ana = await sleeper(app, "garmin", { permissions: allowed });
  ana.remote.portal.health = "ping";
  const past = ana.record(3, { weightKg: 60 });
  await ana.choose("shared");
  await ana.remote.finish(ana.user, { durationS: 60 });
  await app.settle();
  expect(await app.activities(ana.athleteId)).toHaveLength(1);
  expect(await ana.connection()).toMatchObject({
    state: "active",
    health: { code: "ok" },
    nights: { state: "paused", needs: "permission", message: expect.stringContaining("Garmin Connect") },
  });

  await ana.remote.setPermissions(ana.user, [...allowed, "HEALTH_EXPORT"]);
  await app.pass(2 * MINUTE, MINUTE);
  expect((await ana.connection()).nights.state).toBe("active");
  expect(await ana.days()).toMatchObject([shown("garmin", past)]);

  ana.remote.inject({ kind: "revoked", on: "nights" });
  await ana.sleep({});
  expect(await ana.connection()).toMatchObject({ state: "active", nights: { state: "paused" } });

  const ben = await sleeper(app, "garmin", { permissions: ["ACTIVITY_EXPORT", "HEALTH_EXPORT"] });
  await ben.choose("private");
  expect((await ben.connection()).nights).toMatchObject({
    state: "active",
    message: expect.stringMatching(/Historical/),
  });
});

it("asks Intervals.icu for wellness only once recovery is on, and mirrors a value that is cleared", async () => {
  const app = await start(["intervals"]);
  const ana = await sleeper(app, "intervals", { permissions: ["ACTIVITY:READ"] });
  const link = () => linkFor(app, ana.athleteId, { provider: "intervals" });
  expect((await browse(await link())).location).not.toContain("WELLNESS");
  const [old, night] = [ana.record(150), ana.record(1, { weightKg: 574 / 2 })];
  await ana.choose("private");
  expect(await ana.connection()).toMatchObject({ state: "active", nights: { state: "paused", needs: "consent" } });

  await consentAt(app, await link(), { user: ana.user });
  await app.settle();
  expect(await ana.days()).toMatchObject([shown("intervals", night)]);
  await ana.sleep({ date: night.date });
  await app.ok("POST", `/v1/connections/${ana.id}/history`, { from: old.date });
  await app.settle();
  expect(await ana.days()).toMatchObject([shown("intervals", old), { date: night.date, weightKg: null }]);
});

it("adds sleep to a Polar webhook that is for exercises alone, and comes back for a late Nightly Recharge", async () => {
  const app = await start(["polar"]);
  const ana = await sleeper(app, "polar");
  ana.remote.subscribeTo(["EXERCISE"]);
  ana.remote.vary({ rechargeLagMs: 10 * MINUTE });
  await ana.choose("private");
  await app.pass(2 * MINUTE, MINUTE);
  expect(ana.remote.subscription().events).toEqual(["EXERCISE", "SLEEP", "PHYSICAL_INFORMATION"]);

  await ana.sleep({ date: ana.day(1), weightKg: 60 });
  await ana.sleep({ hrvMs: 58, weightKg: 60 });
  expect(await ana.days()).toMatchObject([{ weightKg: 60 }, { hrvMs: null, weightKg: null }]);
  await app.pass(21 * MINUTE, 21 * MINUTE);
  expect((await ana.days())[1].hrvMs).toBe(58);
});

it("leaves Suunto's quota to workouts, and tells the operator of a missing subscription", async () => {
  const app = await testApp("sqlite", { providers: ["suunto"], env: { LAPWING_SUUNTO_CALLS_PER_WEEK: "40" } });
  const ana = await sleeper(app, "suunto");
  ana.remote.quirks.sleepSubscribed = false;
  await ana.choose("private");
  expect(await ana.connection()).toMatchObject({
    health: { code: "ok" },
    nights: { state: "paused", needs: "operator" },
  });

  ana.remote.quirks.sleepSubscribed = true;
  await app.ok("POST", `/v1/connections/${ana.id}/history`, { from: ana.day(1000) });
  await app.pass(HOUR, 20 * MINUTE);
  expect(ana.remote.calls.count("nights")).toBe(4);
  expect((await ana.connection()).nights.state).toBe("catchingUp");
  await ana.sleep({});
  await ana.remote.finish(ana.user, { durationS: 60 });
  await app.settle();
  expect([await ana.days(), await app.activities(ana.athleteId)]).toMatchObject([[{}], [{}]]);
});

it("sends a workout's webhook while a provider hangs on a crowd of nights", async () => {
  const app = await testApp("sqlite", { providers: ["polar"], env: ALLOW_LOOPBACK });
  const receiver = await startReceiver();
  await app.ok("POST", "/v1/webhook-endpoints", { url: receiver.url, types: ["activity.created"] });
  const ana = await sleeper(app, "polar");
  await ana.choose("private");
  let release = () => {};
  const released = new Promise((resolve) => {
    release = () => resolve({ readings: [], mode: "current" });
  });
  const asked = vi.spyOn(app.deps.providers.get("polar").nights, "fetch").mockReturnValue(released);
  const notice = { about: "night", ask: { date: ana.day(0) } };
  const job = noticeJob({ athleteId: ana.athleteId, source: "polar", origin: "live", notice });
  const crowd = Array.from({ length: AT_ONCE[job.lane] }, (_, each) => ({ ...job, group: `sleeper ${each}` }));
  await app.deps.db.transact((tx) => enqueue(app.deps, tx, crowd));
  try {
    await expect.poll(() => asked.mock.calls.length, { timeout: 10_000 }).toBe(crowd.length);
    await ana.remote.finish(ana.user, { durationS: 60 });
    await expect.poll(() => receiver.received, { timeout: 10_000 }).toHaveLength(1);
  } finally {
    release();
  }
  await app.settle();
});

describeOnEngines("a night that fails", (engine) => {
  it("holds up no workout, names no one in a dead letter, and does not outlast an erasure", async () => {
    const app = await start(["polar"], engine);
    const ana = await sleeper(app, "polar");
    await ana.choose("private");
    ana.remote.inject({ kind: "error", on: "nights" });
    await ana.sleep({ date: ana.day(1) });
    await ana.remote.finish(ana.user, { durationS: 60 });
    await app.settle();
    expect(await app.activities(ana.athleteId)).toHaveLength(1);
    await app.pass(4 * MINUTE, MINUTE);
    const letters = await deadLetters(app);
    expect(letters).toMatchObject([{ kind: "sync-night", athleteId: null, subject: null }]);
    expect(JSON.stringify(letters.map(({ cause }) => cause))).not.toContain(ana.day(1));
    expect(await ana.connection()).toMatchObject({ health: { code: "ok" }, failedWorkouts: 0 });

    ana.remote.clearFaults();
    await app.pass(20 * MINUTE, 20 * MINUTE);
    expect(await ana.days()).toHaveLength(1);

    ana.remote.inject({ kind: "error", on: "nights", times: 1 });
    await ana.sleep({});
    await app.ok("DELETE", `${ana.path}/recovery`);
    await ana.sync();
    await app.pass(MINUTE, MINUTE);
    expect(await ana.days()).toEqual([]);

    await ana.choose("off");
    expect((await ana.connection()).capabilities.map(({ name }) => name)).not.toContain("nights");
    await ana.choose("private");
    await app.ok("POST", `/v1/connections/${ana.id}/history`, { from: ana.day(10) });
    await ana.sleep({ date: ana.day(1), weightKg: 60 });
    await ana.sleep({ date: ana.day(-1) });
    expect(await ana.days()).toMatchObject([{ date: ana.day(-1) }]);
  });
});

it("catches up on nights whose history was first asked for under a clock far ahead", async () => {
  const app = await start(["coros"]);
  const ana = await sleeper(app, "coros");
  await ana.choose("private");
  const periodFrom = app.clock.now() + 300 * DAY;
  await app.deps.db.updateTable("capabilities").set({ periodFrom }).where("name", "=", "nights").execute();
  const missed = ana.record(1);
  await ana.sync();
  expect(await ana.days()).toMatchObject([shown("coros", missed)]);
});
