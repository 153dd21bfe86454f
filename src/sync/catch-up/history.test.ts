import { expect, it } from "vitest";
import { updateCapability } from "../../connections/capabilities.ts";
import {
  connectByKey,
  deadLetters,
  KEYED,
  keyedAthlete,
  namesOf,
  sceneOf,
  settledAthlete,
} from "../../connections/testing/athlete.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import { DAY, HOUR, iso, MINUTE } from "../../platform/clock.ts";
import { testApp } from "../../testing/app.ts";
import { describeOnEngines } from "../../testing/storage.ts";
import { IMPORT_HISTORY } from "./history.ts";

const dateOf = (instant) => iso(instant).slice(0, 10);
const daysAgo = (scene, days, input?) => {
  const start = scene.app.clock.now() - days * DAY;
  return scene.record({ start, uploadedAt: start + HOUR, durationS: 20, ...input }).id;
};
const ask = async (scene, from) =>
  (await scene.app.call("POST", `/v1/connections/${(await scene.connection()).id}/history`, { from })).status;
const historyOf = async (scene) => (await scene.connection()).history;

describeOnEngines("a request for older workouts", (engine) => {
  it("brings them back to its date and no further, and a later one goes on from there", async () => {
    const scene = await settledAthlete(engine, "wahoo");
    const { app, remote } = scene;
    const ids = [900, 400, 90].map((days) => daysAgo(scene, days));
    const from = dateOf(app.clock.now() - 500 * DAY);
    expect([await ask(scene, from), await ask(scene, from)]).toEqual([202, 202]);
    await app.settle();
    expect(await scene.calendar()).toEqual(ids.slice(1));
    expect(await historyOf(scene)).toMatchObject({
      state: "done",
      from: iso(Date.parse(from)),
      stored: 2,
      remaining: 0,
    });

    for (const again of ["1950-01-01", "1950-01-01", from]) await ask(scene, again).then(app.settle);
    expect(await scene.calendar()).toEqual(ids);
    expect(remote.calls.count("download")).toBe(3);
    expect((await scene.events("activity.created")).map(({ origin }) => origin)).toEqual(ids.map(() => "history"));
    expect([await ask(scene, dateOf(app.clock.now() + 2 * DAY)), await ask(scene, "last year")]).toEqual([400, 400]);
  });
});

it.each(namesOf())("brings from %s what it allows, and says so if that is less", async (name) => {
  const scene = await settledAthlete("sqlite", name);
  const { reachDays } = scene.provider.history;
  const past = [400, 80].map((days) => ({ days, id: daysAgo(scene, days) }));
  await ask(scene, "1990-01-01");
  await scene.app.pass(HOUR, 20 * MINUTE);
  expect(await scene.calendar()).toEqual(past.filter(({ days }) => days < (reachDays ?? 1e9)).map(({ id }) => id));
  const shortfall = reachDays === null ? null : { code: "providerLimit" };
  expect(await historyOf(scene)).toMatchObject({ state: "done", furthestDays: reachDays, shortfall });
  expect(await deadLetters(scene.app)).toEqual([]);
});

it.each(KEYED.map(({ name }) => name))("brings all there is by a key of %s, in few calls", async (name) => {
  const scene = await keyedAthlete("sqlite", name);
  const ids = [3000, 420, 400, 80, 5].map((days) => daysAgo(scene, days));
  await connectByKey(scene).then(scene.app.settle);
  expect(await scene.calendar()).toEqual(ids.slice(-1));
  await ask(scene, "1970-01-01").then(scene.app.settle);
  expect(await scene.calendar()).toEqual(ids);
  expect(await historyOf(scene)).toMatchObject({ state: "done", stored: 5, shortfall: null });
  expect(scene.remote.calls.count("list")).toBeLessThan(20);
});

it("keeps to its share of the budget through a restart, and ends when it said it would", async () => {
  const first = await settledAthlete("sqlite", "strava");
  first.remote.setLimits({ short: 30 });
  for (let day = 0; day < 32; day++) daysAgo(first, 100 + day);
  await ask(first, "2000-01-01").then(first.app.settle);
  const { stored, remaining, estimatedEndAt } = await historyOf(first);
  expect([stored > 0, remaining > 20, stored + remaining]).toEqual([true, true, 32]);
  expect(first.remote.limits()[0].used).toBeLessThanOrEqual(18);
  expect([(await first.finish()).id]).toEqual((await first.calendar()).slice(-1));

  await first.app.stop();
  const app = await testApp("sqlite", { beside: first.app });
  const scene = sceneOf(app, "strava", first.athleteId, first.user);
  for (let step = 0; step < 30 && (await historyOf(scene)).state !== "done"; step++)
    await app.pass(5 * MINUTE, 5 * MINUTE);
  expect(await historyOf(scene)).toMatchObject({ state: "done", stored: 32, estimatedEndAt: null });
  expect(Math.abs(app.clock.now() - Date.parse(estimatedEndAt))).toBeLessThanOrEqual(20 * MINUTE);
  expect(scene.remote.calls.recent().filter(({ status }) => status === 429)).toEqual([]);
});

it("stops at one batch of dead letters in an outage, and goes on by itself after it", async () => {
  const scene = await settledAthlete("sqlite", "wahoo");
  for (let day = 0; day < 25; day++) daysAgo(scene, 100 + day);
  const outage = scene.remote.inject({ kind: "error", on: "download" });
  await ask(scene, "2000-01-01");
  await scene.app.pass(25 * MINUTE, 30_000);
  const tried = scene.remote.calls.recent().flatMap(({ kind, path }) => (kind === "download" ? path : []));
  expect(new Set(tried).size).toBe(10);
  expect(await historyOf(scene)).toMatchObject({ state: "importing", estimatedEndAt: null });
  outage.clear();
  await scene.app.pass(2 * HOUR, 30 * MINUTE);
  expect(await historyOf(scene)).toMatchObject({ state: "done", stored: 25 });
});

it("loses nothing when an earlier date is asked for in the middle of a listing", async () => {
  const scene = await settledAthlete("sqlite", "suunto");
  const ids = [400, 90].map((days) => daysAgo(scene, days));
  scene.remote.inject({ kind: "throttle", on: "list", times: 1 });
  for (const days of [100, 500]) await ask(scene, dateOf(scene.app.clock.now() - days * DAY)).then(scene.app.settle);
  await scene.app.pass(10 * MINUTE, 5 * MINUTE);
  expect(await scene.calendar()).toEqual(ids);
});

it("fetches a file that was given up on, when asked again", async () => {
  const scene = await settledAthlete("sqlite", "wahoo");
  const { app, remote, athleteId } = scene;
  remote.vary({ fileOrigin: `http://localhost:${new URL(app.sim.url).port}` });
  await scene.finish();
  await app.pass(12 * DAY, DAY);
  remote.vary({ fileOrigin: null });
  expect(await app.activities(athleteId)).toMatchObject([{ recordings: [{ originals: [] }] }]);
  await ask(scene, dateOf(app.clock.now())).then(app.settle);
  expect(await app.activities(athleteId)).toMatchObject([{ recordings: [{ originals: [{}] }] }]);
});

it("goes on with an import that 0.1.0 left, whose job carries the list", async () => {
  const scene = await settledAthlete("sqlite", "suunto");
  const { app, athleteId } = scene;
  const { id: connectionId } = await scene.connection();
  const itemId = daysAgo(scene, 20);
  const unqueued = [{ about: "workout", itemId, part: "file", revision: 0, summary: null }];
  await app.deps.db.transact(async (tx) => {
    await updateCapability(tx, connectionId, "history", { progress: "importing" });
    await enqueue(app.deps, tx, [
      IMPORT_HISTORY.job({ connectionId, listedAt: 0, unqueued }, { athleteId, lane: "bulk" }),
    ]);
  });
  await app.settle();
  expect([await scene.calendar(), (await historyOf(scene)).state]).toEqual([[itemId], "done"]);
});
