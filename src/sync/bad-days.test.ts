import { expect, it, vi } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "../platform/clock.ts";
import { testApp } from "../testing/app.ts";
import { describeOnEngines } from "../testing/storage.ts";
import { upload } from "./imports/testing/uploads.ts";

const deadLetters = async (app) => (await app.ok("GET", "/v1/dead-letters")).items;
const troubles = async (app) => (await app.ok("GET", "/v1/status")).troubles;
const fillDisk = (app) => vi.spyOn(app.deps.blobs, "put").mockRejectedValue(new Error("ENOSPC: no space left"));
const WHOLE = [{ recordings: [{ format: "fit", fileMissing: null, damaged: false }] }];

async function connected(app, ...providers) {
  const all = [];
  for (const name of providers) all.push({ ...(await app.connected(name)), source: app.sim.provider(name) });
  await app.pass(2 * HOUR, HOUR);
  return all;
}

describeOnEngines("a file store that fails", (engine) => {
  it("is reported, makes no dead letter, and gives up no workout of any provider", async () => {
    const app = await testApp(engine);
    const athletes = await connected(app, "garmin", "polar", "suunto", "wahoo", "coros");
    const disk = fillDisk(app);
    for (const { source, user } of athletes) await source.finish(user);
    await app.pass(10 * MINUTE, MINUTE);
    expect(await deadLetters(app)).toEqual([]);
    expect(await troubles(app)).toMatchObject([{ kind: "fileStore", note: expect.stringContaining("ENOSPC") }]);

    disk.mockRestore();
    await app.pass(20 * SECOND, 10 * SECOND);
    for (const { athleteId } of athletes) expect(await app.activities(athleteId)).toMatchObject(WHOLE);
    expect(await troubles(app)).toEqual([]);
  });

  it("keeps a download that works once through a restart, and spends no other address meanwhile", async () => {
    const app = await testApp(engine);
    const [first, second] = await connected(app, "garmin", "garmin");
    fillDisk(app);
    await first.source.finish(first.user).then(app.settle);
    const watch = second.source.inject({ kind: "corrupt", on: "download" });
    await second.source.finish(second.user).then(app.settle);
    watch.clear();
    await app.stop();

    const next = await testApp(engine, { beside: app });
    await next.pass(20 * SECOND, 10 * SECOND);
    for (const { athleteId } of [first, second]) expect(await next.activities(athleteId)).toMatchObject(WHOLE);
  });
});

it("holds a download that works once in memory while the database fails too", async () => {
  const app = await testApp("sqlite");
  const [{ athleteId, source, user }] = await connected(app, "garmin");
  const stall = source.inject({ kind: "stall", times: 1 });
  await source.finish(user);
  await stall.struck;
  const faults = [fillDisk(app), vi.spyOn(app.deps.db, "transact").mockRejectedValue(new Error("disk is full"))];
  stall.clear();
  await expect.poll(() => app.logged.filter((line) => line.includes("held in memory")).length).toBe(2);

  for (const fault of faults) fault.mockRestore();
  app.clock.advance(2 * SECOND);
  await app.settle();
  expect(await app.activities(athleteId)).toMatchObject(WHOLE);
});

it("lets a download that works once finish at shutdown", async () => {
  const app = await testApp("sqlite");
  const [{ athleteId, source, user }] = await connected(app, "garmin");
  const stall = source.inject({ kind: "stall", times: 1 });
  await source.finish(user);
  await stall.struck;
  const stopped = app.stop();
  const isWaiting = () => {
    app.clock.advance(SECOND);
    return app.logged.some((line) => line.includes("cannot be repeated"));
  };
  await expect.poll(isWaiting, { interval: 5, timeout: 20_000 }).toBe(true);
  stall.clear();
  await stopped;

  const next = await testApp("sqlite", { beside: app });
  await next.pass(MINUTE, 30 * SECOND);
  expect(await next.activities(athleteId)).toMatchObject(WHOLE);
});

it("runs all that was queued before it was switched off for eight days", async () => {
  const app = await testApp("sqlite");
  const [{ athleteId, source, user }] = await connected(app, "polar");
  await app.stop();
  const front = await testApp("sqlite", { beside: app, roles: { worker: false } });
  app.sim.deliverTo(front.url);
  await source.finish(user);
  const other = await front.athlete();
  await upload(front, other, { "run.fit": source.record(source.addUser()).file() });
  await front.stop();

  app.clock.advance(8 * DAY);
  const next = await testApp("sqlite", { beside: app });
  await next.settle();
  for (const id of [athleteId, other]) expect(await next.activities(id)).toMatchObject(WHOLE);
});

it("keeps the dead letter of a missing workout until a person dismisses it", async () => {
  const app = await testApp("sqlite");
  const [{ source, user }] = await connected(app, "garmin");
  await source.finish(user, { file: Buffer.from("Not a workout.") });
  // Otherwise each step, which is downtime, would have it sent again.
  source.inject({ kind: "drop" });
  await app.pass(40 * DAY, 10 * DAY);
  const [letter, ...others] = await deadLetters(app);
  expect([letter.replaysAt, others]).toEqual([null, []]);

  expect((await app.call("DELETE", `/v1/dead-letters/${letter.id}`)).status).toBe(204);
  expect(await deadLetters(app)).toEqual([]);
});

describeOnEngines("a clock that is wrong", (engine) => {
  it("deletes nothing and stops nothing by being a year ahead for a minute", async () => {
    const app = await testApp(engine);
    const [{ athleteId, source, user }] = await connected(app, "suunto");
    await source.finish(user).then(app.settle);
    const kept = async () => [
      (await app.ok("GET", `/v1/athletes/${athleteId}/journeys`)).items.at(-1).id,
      (await app.deps.db.selectFrom("events").select("position").orderBy("position").executeTakeFirst()).position,
    ];
    const before = await kept();
    const outage = source.inject({ kind: "error", on: "download" });
    await source.finish(user, { start: app.clock.now() - 5 * HOUR }).then(app.settle);

    app.clock.advance(365 * DAY);
    await app.pass(MINUTE, 30 * SECOND);
    await app.stop();
    app.clock.advance(-365 * DAY);
    outage.clear();
    const next = await testApp(engine, { beside: app });
    Object.assign(app, { ok: next.ok, deps: next.deps });
    await next.pass(20 * MINUTE, 5 * MINUTE);

    expect(await kept()).toEqual(before);
    expect(await next.activities(athleteId)).toHaveLength(2);
    expect(await troubles(next)).toMatchObject([{ kind: "clock" }]);
  });
});

it("keeps undated edits in order, in one instant and when the clock goes back between them", async () => {
  const app = await testApp("sqlite");
  const [{ athleteId, source, user }] = await connected(app, "garmin");
  const { workout } = await source.finish(user);
  for (const name of ["First", "Second", "First"]) await source.edit(workout, { name });
  await app.settle();
  expect(await app.activities(athleteId)).toMatchObject([{ name: "First" }]);

  app.clock.advance(-HOUR);
  await source.edit(workout, { name: "Last" }).then(app.settle);
  expect(await app.activities(athleteId)).toMatchObject([{ name: "Last" }]);
});

it("takes a workout that seemed to lie ahead once our own clock is put right", async () => {
  const app = await testApp("sqlite");
  const [{ athleteId, source, user }] = await connected(app, "polar");
  await source.finish(user, { start: app.clock.now() + 3 * DAY - 2 * HOUR });
  await app.pass(MINUTE, 10 * SECOND);
  expect(await deadLetters(app)).toMatchObject([{ cause: expect.stringContaining("this server") }]);

  await app.pass(3 * DAY, 3 * DAY);
  expect(await app.activities(athleteId)).toMatchObject(WHOLE);
});
