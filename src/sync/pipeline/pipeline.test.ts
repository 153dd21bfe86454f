import { expect, it } from "vitest";
import { enqueue } from "../../jobs/enqueue.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../../platform/clock.ts";
import { testApp } from "../../testing/app.ts";
import { manualClock } from "../../testing/clock.ts";
import { corpusFile, describeWithCorpus } from "../../testing/needs.ts";
import { describeOnStacks } from "../../testing/stacks.ts";
import { noticeJob } from "../notice-job.ts";

async function archived(app, athleteId) {
  const files = [];
  for await (const key of app.deps.blobs.list(`athletes/${athleteId}/`)) files.push(await app.deps.blobs.get(key));
  return files;
}

async function connectedAndQuiet(app, provider) {
  const connection = await app.connected(provider);
  await app.pass(2 * HOUR, HOUR);
  return { ...connection, source: app.sim.provider(provider) };
}

const deadLetters = async (app) => (await app.ok("GET", "/v1/dead-letters")).items;
const journeys = async (app, athleteId) => (await app.ok("GET", `/v1/athletes/${athleteId}/journeys`)).items;

describeOnStacks("a workout's road", (stack) => {
  describeWithCorpus("with files from real devices", () => {
    it.each([
      ["polar", "polar-ignite-run.fit", "run"],
      ["suunto", "suunto-9-baro-trail-run.fit", "run"],
      ["garmin", "garmin-edge810-ride-power.fit", "ride"],
    ])("brings %s's %s to the calendar with the device's values", async (provider, name, sport) => {
      const app = await testApp(stack);
      const { athleteId, user } = await app.connected(provider);
      await app.ok("PUT", `/v1/athletes/${athleteId}/thresholds/2013-01-01`, { ftpW: 315 });
      const stream = await app.follow();
      const file = corpusFile(name);
      await app.sim.provider(provider).finish(user, { file });
      await app.settle();

      const [session] = JSON.parse(corpusFile("expected.json").toString()).find((row) => row.file === name).sessions;
      const [activity, ...others] = await app.activities(athleteId);
      expect(others).toEqual([]);
      expect(activity).toMatchObject({ sport, startTime: new Date(session.startTime).toISOString() });
      expect(activity.elapsedS).toBeCloseTo(session.elapsedS, 2);
      expect(activity.activeS).toBeCloseTo(session.timerS, 2);
      expect(activity.distanceM).toBeCloseTo(session.distanceM, 2);
      expect(activity.avgHr).toBe(session.avgHr);
      expect(activity.loadMethod).toBe(sport === "ride" ? "power" : "heartRate");
      if (sport === "ride") expect(Math.abs(activity.load / 118.7 - 1)).toBeLessThan(0.01);
      expect((await archived(app, athleteId)).map((bytes) => bytes.equals(file))).toEqual([true]);
      expect((await stream.until("activity.created"))[0].data.activityId).toBe(activity.id);
    });
  });

  it("moves fitness, fatigue and form as soon as a workout is stored", async () => {
    const app = await testApp(stack);
    const { athleteId, user, source } = await connectedAndQuiet(app, "polar");
    await source.finish(user);
    await app.settle();

    const [{ load }] = await app.activities(athleteId);
    await app.pass(DAY, DAY);
    const { items } = await app.ok("GET", `/v1/athletes/${athleteId}/training?from=2026-11-15&to=2026-11-16`);
    expect(load).toBeGreaterThan(20);
    expect(items[0].load).toBeCloseTo(load, 1);
    expect(items[1].load).toBe(0);
    expect(items[1].fatigue).toBeLessThan(items[0].fatigue);
    expect(items[1].form).toBeCloseTo(items[1].fitness - items[1].fatigue, 1);
    expect(items[1].acwr).toBeNull();
  });

  it("retries a workout whose download failed after it was claimed", async () => {
    const app = await testApp(stack);
    const { athleteId, user, source } = await connectedAndQuiet(app, "polar");
    source.inject({ kind: "error", on: "download", times: 1 });
    await source.finish(user);
    await app.settle();
    expect(await app.activities(athleteId)).toEqual([]);
    expect(await journeys(app, athleteId)).toMatchObject([
      { state: "retrying", cause: expect.stringContaining("503") },
    ]);

    await app.pass(5 * SECOND);
    const [activity] = await app.activities(athleteId);
    const [journey] = await journeys(app, athleteId);
    expect(journey).toMatchObject({ state: "stored", activityId: activity.id, cause: null });
    expect(journey.attempts.map(({ outcome, steps }) => [outcome, ...steps.map((step) => step.name)])).toEqual([
      ["failed", "claimed"],
      ["done", "claimed", "fetched", "archived", "decoded", "committed"],
    ]);
  });

  it("makes a dead letter of three failures, lets the next workout through, and replays at once", async () => {
    const app = await testApp(stack);
    const { athleteId, user, source } = await connectedAndQuiet(app, "polar");
    source.inject({ kind: "error", on: "download", times: 3 });
    await source.finish(user, { start: app.clock.now() - 5 * HOUR });
    await source.finish(user);
    await app.pass(40 * SECOND, 5 * SECOND);

    const letters = await deadLetters(app);
    expect(letters).toMatchObject([{ athleteId, attempts: 3, cause: expect.stringContaining("503") }]);
    expect(await app.activities(athleteId)).toHaveLength(1);

    expect((await app.call("POST", `/v1/dead-letters/${letters[0].id}/replay`)).status).toBe(202);
    await app.settle();
    expect(await app.activities(athleteId)).toHaveLength(2);
    expect(await deadLetters(app)).toEqual([]);
    expect((await app.call("POST", `/v1/dead-letters/${letters[0].id}/replay`)).status).toBe(404);
  });

  it("archives a file that cannot be decoded, and names the cause in a dead letter", async () => {
    const app = await testApp(stack);
    const { athleteId, user, source } = await connectedAndQuiet(app, "polar");
    const file = Buffer.from("These are somebody's holiday notes. ".repeat(40));
    await source.finish(user, { file });
    await app.pass(40 * SECOND, 5 * SECOND);

    expect(await deadLetters(app)).toMatchObject([{ cause: expect.stringMatching(/cannot be decoded.*FIT/) }]);
    expect(await archived(app, athleteId)).toEqual([file]);
  });

  it("downloads a damaged file again, and accepts it only on the last attempt", async () => {
    const app = await testApp(stack);
    const { athleteId, user, source } = await connectedAndQuiet(app, "polar");
    const whole = source.record(source.addUser()).file();
    await source.finish(user, { file: whole.subarray(0, whole.length / 2) });
    await app.pass(5 * SECOND, 5 * SECOND);
    expect(await app.activities(athleteId)).toEqual([]);

    await app.pass(30 * SECOND, 30 * SECOND);
    expect(await app.activities(athleteId)).toMatchObject([{ recordings: [{ damaged: true }] }]);
    expect(source.calls.count("download")).toBe(3);
  });

  it("retries a single-use download from the archive", async () => {
    const app = await testApp(stack);
    const { athleteId, user, source } = await connectedAndQuiet(app, "garmin");
    const put = app.workerDeps.blobs.put;
    app.workerDeps.blobs.put = async (key, content) => {
      app.workerDeps.blobs.put = put;
      await put(key, content);
      throw new Error("The worker broke just after archiving.");
    };
    await source.finish(user);
    await app.pass(5 * SECOND);

    expect(await app.activities(athleteId)).toMatchObject([{ recordings: [{ format: "fit", fileMissing: null }] }]);
    expect(source.calls.count("download")).toBe(1);
  });

  it("refuses the commit of a stalled worker whose lease another has taken over", async () => {
    const stalled = await testApp(stack);
    const { athleteId, user, source } = await connectedAndQuiet(stalled, "polar");
    const stream = await stalled.follow();
    const stall = source.inject({ kind: "stall", times: 1 });
    await source.finish(user);
    await stall.struck;

    // The second process's clock runs on while the first, with its heartbeat, stands still.
    const clock = manualClock(stalled.clock.now() + MINUTE);
    const healthy = await testApp(stack, { beside: stalled, clock });
    await healthy.settle();
    expect(await healthy.activities(athleteId)).toHaveLength(1);

    stall.clear();
    await stalled.settle();
    await stream.until("activity.created");
    expect(stalled.logged.join()).toContain("another worker took the workout over");
    expect(stream.events.filter((event) => event.type.startsWith("activity."))).toHaveLength(1);
    expect(await journeys(healthy, athleteId)).toMatchObject([{ state: "stored" }]);
  });

  it("makes a job wait for another's live claim rather than dropping it", async () => {
    const app = await testApp(stack);
    const { athleteId, user, source } = await connectedAndQuiet(app, "polar");
    const stall = source.inject({ kind: "stall", times: 1 });
    const { workout } = await source.finish(user);
    await stall.struck;

    const notice = { about: "workout", itemId: workout.id, part: "file", revision: 0, summary: null };
    const job = noticeJob({ athleteId, source: "polar", origin: "history", notice });
    await app.deps.db.transact((tx) => enqueue(app.deps, tx, [job]));
    await expect.poll(async () => (await journeys(app, athleteId))[0].state).toBe("waiting");

    stall.clear();
    await app.pass(2 * SECOND);
    expect(await journeys(app, athleteId)).toMatchObject([{ state: "duplicate" }, { state: "stored" }]);
  });

  it("keeps tokens unreadable in the database", async () => {
    const app = await testApp(stack);
    const { user } = await app.connected("garmin");
    const stored = JSON.stringify(await app.deps.db.selectFrom("connections").selectAll().execute());
    expect(stored).toContain(user.providerUserId);
    expect(stored).not.toContain(user.accessToken);
    expect(stored).not.toContain(user.refreshToken);
  });
});

it("lets no older notice undo an edit that came with a damaged file", async () => {
  const app = await testApp("sqlite");
  const { athleteId, user, source } = await connectedAndQuiet(app, "wahoo");
  const workout = source.record(user, { name: "First" });
  const late = source.webhooksFor(workout);
  await app.pass(MINUTE, MINUTE);
  const whole = workout.file();
  workout.file = () => whole.subarray(0, whole.length / 2);
  await source.edit(workout, { name: "Second" });
  await app.pass(MINUTE, 5 * SECOND);
  expect(await app.activities(athleteId)).toMatchObject([{ name: "Second", recordings: [{ damaged: true }] }]);

  workout.file = () => whole;
  await source.send(late);
  await app.settle();
  expect(await app.activities(athleteId)).toMatchObject([{ name: "Second", recordings: [{ damaged: false }] }]);
});
