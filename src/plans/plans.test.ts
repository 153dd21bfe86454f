import { expect, it } from "vitest";
import { pruneTrash } from "../athletes/trash.ts";
import { dropWorkout, storeFile, storeWorkout } from "../calendar/figures/testing/workouts.ts";
import { DAY, HOUR } from "../platform/clock.ts";
import { generateFit } from "../simulator/fit/generate.ts";
import { testApp } from "../testing/app.ts";
import { signedIn } from "../testing/people.ts";
import { describeOnEngines } from "../testing/storage.ts";

const TODAY = "2026-11-15";

async function planning(engine, profile = {}) {
  const app = await testApp(engine, { roles: { worker: false } });
  const { athleteId } = await app.connected("polar", profile);
  return {
    app,
    athleteId,
    plan: (fields = {}) =>
      app.ok("POST", `/v1/athletes/${athleteId}/plans`, { date: TODAY, sport: "run", durationS: 3600, ...fields }),
    store: (workout) => storeWorkout(app.deps, athleteId, workout),
    read: ({ id }) => app.ok("GET", `/v1/plans/${id}`),
    link: ({ id }, activity) => app.ok("PUT", `/v1/plans/${id}/link`, { activityId: activity.id }),
  };
}

describeOnEngines("plans", (engine) => {
  it("links a plan and an activity whichever comes first, and announces it", async () => {
    const { app, plan, store, read } = await planning(engine);
    const stream = await app.follow();
    const first = await plan();
    expect(first).toMatchObject({ status: "planned", link: null });
    const run = await store({ start: TODAY, activeS: 3300 });
    const [updated] = await stream.until("plan.updated");
    expect(updated.data.plan.link).toMatchObject({ activityId: run.id, manual: false, target: "durationS" });
    expect(await read(first)).toMatchObject({ status: "onTarget", link: { ratio: 3300 / 3600 } });

    const ride = await store({ start: "2026-11-14", sport: "ride", distanceM: 30_000 });
    const second = await plan({ date: "2026-11-14", sport: "ride", durationS: null, distanceM: 50_000 });
    expect(second).toMatchObject({ status: "under", link: { activityId: ride.id, target: "distanceM" } });
    expect((await stream.until("plan.created", 2))[1].data.plan.link.activityId).toBe(ride.id);
    expect((await app.ok("GET", `/v1/activities/${ride.id}/plans`)).items).toEqual([second]);
  });

  it("takes a plan from a warm-up when the main workout arrives, and gives it back when that goes", async () => {
    const { app, athleteId, plan, store, read } = await planning(engine);
    const planned = await plan();
    const warmUp = await store({ start: `${TODAY}T07:00:00Z`, activeS: 600 });
    expect(await read(planned)).toMatchObject({ status: "farOff", link: { activityId: warmUp.id } });
    const main = await store({ start: TODAY });
    expect((await read(planned)).link.activityId).toBe(main.id);
    await dropWorkout(app.deps, athleteId, { start: TODAY });
    expect((await read(planned)).link.activityId).toBe(warmUp.id);
  });

  it("lets a brick meet both a planned ride and a planned run", async () => {
    const { app, athleteId, plan } = await planning(engine);
    await plan({ sport: "ride", durationS: 600 });
    await plan({ durationS: 200 });
    const legs = [
      { sport: "ride", durationS: 600 },
      { sport: "transition", durationS: 60 },
      { sport: "run", durationS: 300 },
    ];
    const brick = await storeFile(app.deps, athleteId, { start: `${TODAY}T08:00:00Z`, legs });
    expect((await app.ok("GET", `/v1/activities/${brick.id}/plans`)).items).toMatchObject([
      { sport: "ride", status: "onTarget" },
      { sport: "run", status: "over" },
    ]);
  });

  it("pairs both days again when a plan is moved or deleted", async () => {
    const { app, plan, store, read } = await planning(engine);
    const [today, yesterday] = [await store({ start: TODAY }), await store({ start: "2026-11-14" })];
    const [close, loose] = [await plan(), await plan({ durationS: 5000 })];
    expect(loose.link).toBeNull();
    const moved = await app.ok("PATCH", `/v1/plans/${close.id}`, { date: "2026-11-14" });
    expect(moved).toMatchObject({ durationS: 3600, link: { activityId: yesterday.id } });
    expect((await read(loose)).link.activityId).toBe(today.id);

    const spare = await plan({ date: "2026-11-14", durationS: 1000 });
    await app.ok("DELETE", `/v1/plans/${close.id}`);
    expect((await read(spare)).link.activityId).toBe(yesterday.id);
    expect((await app.call("GET", `/v1/plans/${close.id}`)).status).toBe(404);
  });

  it("keeps a manual link across dates and sports, whatever arrives", async () => {
    const { app, plan, store, read, link } = await planning(engine);
    const [run, rideThatDay] = [await plan(), await plan({ date: "2026-11-13", sport: "ride" })];
    const ride = await store({ start: "2026-11-13", sport: "ride", activeS: 4800 });
    expect(await link(run, ride)).toMatchObject({ status: "over", link: { activityId: ride.id, manual: true } });
    expect((await read(rideThatDay)).link).toBeNull();

    await store({ start: TODAY });
    await store({ start: "2026-11-13", sport: "ride", activeS: 3600 });
    expect(await read(run)).toMatchObject({ status: "onTarget", link: { activityId: ride.id } });
    await app.ok("DELETE", `/v1/plans/${run.id}`);
    expect((await read(rideThatDay)).link.activityId).toBe(ride.id);
  });

  it("keeps an unlinked pair apart through a second recording and a re-sync", async () => {
    const { app, athleteId, plan, store, read } = await planning(engine);
    const planned = await plan();
    await store({ start: TODAY });
    expect(await app.ok("DELETE", `/v1/plans/${planned.id}/link`)).toMatchObject({ link: null, status: "planned" });
    await dropWorkout(app.deps, athleteId, { start: TODAY });
    await store({ start: TODAY });
    await store({ start: TODAY, source: "upload" });
    expect((await read(planned)).link).toBeNull();
  });

  it("keeps a manual link when its activity is merged into an older one", async () => {
    const { plan, store, read, link } = await planning(engine);
    const older = await store({ start: "2026-11-14T08:00:00Z", activeS: 1800 });
    const newer = await store({ start: "2026-11-14T08:30:00Z", activeS: 1800 });
    const planned = await link(await plan(), newer);
    const whole = await store({ start: "2026-11-14T08:00:00Z", source: "upload" });
    expect(whole).toMatchObject({ id: older.id, recordings: { length: 3 } });
    expect((await read(planned)).link).toMatchObject({ activityId: older.id, manual: true, ratio: 1 });
  });

  it("is missed only once the athlete's day is over, and not while nothing is being uploaded", async () => {
    const { app, plan, store, read } = await planning(engine, { timeZone: "America/Los_Angeles" });
    await store({ start: "2026-11-14T18:00:00Z" });
    const planned = await plan();
    app.clock.advance(19 * HOUR);
    expect((await read(planned)).status).toBe("planned");
    app.clock.advance(HOUR);
    expect((await read(planned)).status).toBe("missed");
    app.clock.advance(5 * DAY);
    expect((await read(planned)).status).toBe("nothingUploaded");
    await store({ start: "2026-11-20T18:00:00Z" });
    expect((await read(planned)).status).toBe("missed");
  });

  it("is not missed while it is still that day where the athlete has travelled to", async () => {
    const { app, plan, store, read } = await planning(engine, { timeZone: "Europe/Madrid" });
    await store({ start: "2026-11-14T18:00:00Z", utcOffsetS: -8 * 3600 });
    const planned = await plan();
    app.clock.advance(19 * HOUR);
    expect((await read(planned)).status).toBe("planned");
    app.clock.advance(HOUR);
    expect((await read(planned)).status).toBe("missed");

    const later = await plan({ date: "2026-11-19" });
    app.clock.advance(4 * DAY - HOUR);
    expect((await read(later)).status).toBe("missed");
  });

  it("is not missed because a workout was entered for tomorrow", async () => {
    const { plan, store, read } = await planning(engine);
    await store({ start: "2026-11-16T08:00:00Z" });
    expect((await read(await plan())).status).toBe("planned");
  });

  it("is not missed while its workout is a dead letter, though later ones arrive", async () => {
    const app = await testApp(engine, { providers: ["polar"] });
    const { athleteId, user } = await app.connected("polar");
    await app.settle();
    const fromWrongClock = generateFit({ start: "2031-01-01T08:00:00Z", durationS: 600 });
    await app.sim.provider("polar").finish(user, { file: fromWrongClock });
    await app.settle();
    await app.stop();

    const later = await testApp(engine, { beside: app, roles: { worker: false } });
    later.clock.advance(2 * DAY);
    await storeWorkout(later.deps, athleteId, { start: "2026-11-17" });
    const statusOn = async (date) =>
      (await later.ok("POST", `/v1/athletes/${athleteId}/plans`, { date, sport: "run" })).status;
    expect([await statusOn(TODAY), await statusOn("2026-11-16")]).toEqual(["cannotSync", "missed"]);
  });

  it("assigns a plan to all of several athletes or to none, and lists them a page at a time", async () => {
    const { app, athleteId } = await planning(engine);
    const athleteIds = [athleteId, await app.athlete(), await app.athlete()];
    const workout = { date: "2026-11-17", sport: "swim", name: "<b>Drills</b>", notes: "4 × 100\n2 × 200" };
    const refused = await app.call("POST", "/v1/plans", { ...workout, athleteIds: [athleteId, "nobody"] });
    expect(refused).toMatchObject({ status: 404, body: { errors: [{ field: "athleteIds.1" }] } });

    const { items } = await app.ok("POST", "/v1/plans", { ...workout, athleteIds: [...athleteIds, athleteId] });
    expect(items).toMatchObject(athleteIds.map((id) => ({ ...workout, athleteId: id })));
    const first = await app.ok("GET", "/v1/plans?limit=2");
    const second = await app.ok("GET", `/v1/plans?limit=2&cursor=${first.nextCursor}`);
    expect([...first.items, ...second.items]).toEqual(items);
    expect((await app.ok("GET", `/v1/athletes/${athleteId}/plans?to=2026-11-16`)).items).toEqual([]);
  });

  it("copies a week once, for its own athlete or for others", async () => {
    const { app, athleteId, plan } = await planning(engine);
    for (const date of ["2026-11-08", "2026-11-09", "2026-11-15", "2026-11-16"]) await plan({ date, name: date });
    const copy = async (more) =>
      (await app.ok("POST", "/v1/plans/copy-week", { from: "2026-11-09", to: "2026-11-23", ...more })).items;
    const expected = [
      { date: "2026-11-23", name: "2026-11-09" },
      { date: "2026-11-29", name: "2026-11-15" },
    ];
    expect(await copy({ athleteIds: [athleteId] })).toMatchObject(expected);
    expect(await copy({ athleteIds: [athleteId] })).toEqual([]);
    const other = await app.athlete();
    expect(await copy({ athleteIds: [other], fromAthleteId: athleteId })).toMatchObject(
      expected.map((one) => ({ ...one, athleteId: other })),
    );

    const [source, , made] = (await app.ok("GET", `/v1/athletes/${athleteId}/plans?from=2026-11-15`)).items;
    await app.ok("PATCH", `/v1/plans/${made.id}`, { date: "2026-12-01", durationS: 600 });
    await app.ok("PATCH", `/v1/plans/${source.id}`, { date: "2026-11-14" });
    expect(await copy({ athleteIds: [athleteId] })).toEqual([]);
    await plan({ date: "2026-11-15", name: "2026-11-15" });
    expect(await copy({ athleteIds: [athleteId] })).toMatchObject([{ date: "2026-11-29" }]);
  });

  it("undoes a deletion for a day, with the plan's id and manual link", async () => {
    const { app, athleteId, plan, store, link } = await planning(engine);
    const linked = await link(await plan(), await store({ start: "2026-11-13" }));
    const injury = await app.ok("POST", `/v1/athletes/${athleteId}/injuries`, { kind: "illness", startDate: TODAY });
    const paths = [`/v1/plans/${linked.id}`, `/v1/injuries/${injury.id}`];
    const restore = () => Promise.all(paths.map(async (path) => (await app.call("POST", `${path}/restore`)).body));
    for (const path of paths) await app.ok("DELETE", path);
    for (const _repeat of [1, 2]) expect(await restore()).toEqual([{ ...linked, version: expect.any(Number) }, injury]);

    for (const path of paths) await app.ok("DELETE", path);
    await pruneTrash(app.deps, app.clock.now() + DAY);
    expect(await restore()).toMatchObject([{ status: 404 }, { status: 404 }]);
  });

  it("refuses a slip in the year, but lets an old plan be changed", async () => {
    const { app, plan } = await planning(engine);
    await expect(plan({ date: "2007-11-15" })).rejects.toThrow("dateOutOfRange");
    const { id } = await plan();
    app.clock.advance(600 * DAY);
    await app.ok("PATCH", `/v1/plans/${id}`, { date: TODAY, notes: "Long ago" });
  });

  it("lets a coach plan for, copy from and list only their own athletes", async () => {
    const { app, athleteId: stranger, plan } = await planning(engine);
    await plan();
    await app.ok("POST", `/v1/athletes/${stranger}/injuries`, { kind: "injury", startDate: TODAY });
    const coach = await signedIn(app, ["coach"]);
    const { athleteId } = await signedIn(app, ["athlete"], { coach });
    const [workout, week] = [
      { date: TODAY, sport: "run" },
      { from: TODAY, to: "2026-11-22" },
    ];
    for (const [path, body] of [
      ["/v1/plans", { ...workout, athleteIds: [athleteId, stranger] }],
      ["/v1/plans/copy-week", { ...week, athleteIds: [stranger] }],
      ["/v1/plans/copy-week", { ...week, athleteIds: [athleteId], fromAthleteId: stranger }],
    ]) {
      expect((await coach.call("POST", path, body)).status).toBe(404);
    }
    await coach.ok("POST", "/v1/plans", { ...workout, athleteIds: [athleteId] });
    expect((await coach.ok("GET", "/v1/plans")).items).toMatchObject([{ athleteId }]);
    expect((await coach.ok("GET", "/v1/roster")).items).toMatchObject([{ athleteId }]);
    expect((await coach.ok("GET", "/v1/attention")).items).toEqual([]);
  });

  it("refuses impossible plans and links, naming the field", async () => {
    const { app, athleteId, plan } = await planning(engine);
    const fieldOf = async (...request) => {
      const { status, body } = await app.call(...request);
      return [status, body.errors[0].field];
    };
    const path = `/v1/athletes/${athleteId}/plans`;
    const bad = { durationS: -5, distanceM: 0, date: "2031-01-01", sport: "transition", notes: "a\0b" };
    for (const [field, value] of Object.entries(bad)) {
      expect(await fieldOf("POST", path, { date: TODAY, sport: "run", [field]: value })).toEqual([400, field]);
    }
    const { id } = await plan();
    expect(await fieldOf("PATCH", `/v1/plans/${id}`, { date: "2026-02-30" })).toEqual([400, "date"]);
    const theirs = await storeWorkout(app.deps, await app.athlete(), { start: TODAY });
    expect(await fieldOf("PUT", `/v1/plans/${id}/link`, { activityId: theirs.id })).toEqual([404, "activityId"]);

    for (let count = 1; count < 12; count++) await plan();
    expect(await fieldOf("POST", path, { date: TODAY, sport: "run" })).toEqual([409, "date"]);
    expect((await app.ok("GET", path)).items).toHaveLength(12);
  });
});
