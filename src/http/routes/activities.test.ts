import { expect, it } from "vitest";
import { phoneTrack } from "../../formats/testing/phone-track.ts";
import { DAY, HOUR, iso, MINUTE } from "../../platform/clock.ts";
import { generateFit } from "../../simulator/fit/generate.ts";
import { upload } from "../../sync/imports/testing/uploads.ts";
import { testApp } from "../../testing/app.ts";
import { TEST_START } from "../../testing/clock.ts";
import { describeOnEngines } from "../../testing/storage.ts";

const START = TEST_START - 2 * HOUR;
const workout = (spec = {}) => generateFit({ start: START, durationS: 600, ...spec });
const typed = { sport: "run", startTime: iso(START), activeS: 600 };
const twoWatches = { "a.fit": workout(), "b.fit": workout({ device: "Polar Pacer", heartRate: false }) };

describeOnEngines("a person's changes to the calendar", (engine) => {
  async function start(files = undefined) {
    const app = await testApp(engine, { providers: [] });
    const athleteId = await app.athlete({ timeZone: "Europe/Madrid" });
    if (files) await upload(app, athleteId, files);
    const list = () => app.activities(athleteId);
    const add = (entry = {}) => app.call("POST", `/v1/athletes/${athleteId}/activities`, { ...typed, ...entry });
    const act = (activity, verb, body = undefined) => app.call("POST", `/v1/activities/${activity.id}/${verb}`, body);
    const edit = (activity, changes) => app.call("PATCH", `/v1/activities/${activity.id}`, changes);
    return { app, athleteId, list, add, act, edit };
  }
  const naming = (field) => ({ status: 400, body: { errors: [{ field }] } });

  it("lets a person describe a workout, and take that back", async () => {
    const described = phoneTrack(600, (atS) => ({ north: 3 * atS }), {
      head: "<type>trail_running</type><desc>Wet</desc>",
    });
    const { edit, list } = await start({ "a.gpx": described });
    const [run] = await list();
    const changes = { description: "Dry\nand fast", kind: "treadmill", feel: 5 };
    expect((await edit(run, changes)).body).toMatchObject({ ...changes, legs: [{ indoor: true }] });
    expect(await edit(run, { kind: "gravel" })).toMatchObject(naming("kind"));
    expect((await edit(run, { description: " " })).body.description).toBeNull();
    expect((await edit(run, { description: null, kind: null, feel: null })).body).toEqual({
      ...run,
      version: expect.any(Number),
    });
    expect(run).toMatchObject({ description: "Wet", kind: "trail" });
  });

  it("sets the sport of many at once, or of none if one is another athlete's", async () => {
    const unnamed = (hours, mps) =>
      phoneTrack(600, (atS) => ({ north: mps * atS, stampS: hours * 3600 + atS }), { head: "" });
    const { app, athleteId, add } = await start({ "a.gpx": unnamed(0, 3), "b.gpx": unnamed(2, 5) });
    await add();
    const at = `/v1/athletes/${athleteId}/activities`;
    const unsure = async () => (await app.ok("GET", `${at}?sportUnsure=true`)).items;
    const activityIds = (await unsure()).map(({ id }) => id);
    const foreign = await app.ok("POST", `/v1/athletes/${await app.athlete()}/activities`, typed);

    const mixed = { activityIds: [...activityIds, foreign.id], sport: "ride" };
    expect(await app.call("POST", `${at}/sport`, mixed)).toMatchObject(naming("activityIds"));
    expect(await unsure()).toMatchObject([{ sport: "other" }, { sport: "run", sportInferred: true }]);

    const { items } = await app.ok("POST", `${at}/sport`, { activityIds, sport: "run", kind: "trail" });
    expect(items).toMatchObject(activityIds.map((id) => ({ id, sport: "run", kind: "trail", sportInferred: false })));
    expect(await unsure()).toEqual([]);
    const efforts = await app.ok("GET", `/v1/activities/${activityIds[0]}/best-efforts`);
    expect(efforts.items[0]).toMatchObject({ distanceM: 400, durationS: 80 });
  });

  it("adds an activity by hand on the local day, scores its effort, and lets it be corrected", async () => {
    const { add, edit, list } = await start();
    const { status, body } = await add({ startTime: "2026-11-13T23:30:00Z", activeS: 3600, rpe: 6, name: "Hills" });
    expect(status).toBe(201);
    expect(body).toMatchObject({
      name: "Hills",
      localDate: "2026-11-14",
      load: 60,
      loadMethod: "rpe",
      distanceM: null,
    });

    await edit(body, { activeS: 1800, distanceM: 5000, startTime: "2026-11-12T23:30:00-05:00" });
    expect(await list()).toMatchObject([{ id: body.id, localDate: "2026-11-12", load: 30, distanceM: 5000 }]);
  });

  it("names the field of an impossible entry, and stores nothing", async () => {
    const { add, list } = await start();
    for (const entry of [
      { activeS: -60 },
      { activeS: 1e9 },
      { startTime: iso(TEST_START + 400 * DAY) },
      { startTime: "0026-11-15T10:00:00Z" },
      { startTime: "2026-11-15 10:00" },
      { startTime: "2026-02-30T10:00:00Z" },
      { distanceM: 42_195 },
      { distanceM: -1 },
      { rpe: 11 },
      { sport: "chess" },
      { name: "a\0b" },
    ]) {
      expect(await add(entry)).toMatchObject(naming(Object.keys(entry)[0]));
    }
    expect(await list()).toEqual([]);
  });

  it("joins an entry by hand with the file that follows, keeping its name and effort", async () => {
    const { app, athleteId, add, edit, list } = await start();
    const { body } = await add({ name: "Easy", rpe: 3, activeS: 700 });
    await upload(app, athleteId, { "a.fit": workout() });
    expect(await list()).toMatchObject([{ id: body.id, name: "Easy", rpe: 3, activeS: 600, loadMethod: "heartRate" }]);
    expect(await edit(body, { activeS: 900 })).toMatchObject(naming("activeS"));
  });

  it("lets an entry by hand replace a deleted file, and a file a deleted entry", async () => {
    const { app, athleteId, add, list } = await start({ "a.fit": workout() });
    await app.ok("DELETE", `/v1/activities/${(await list())[0].id}`);
    const { body } = await add();
    await upload(app, athleteId, twoWatches);
    expect(await list()).toMatchObject([{ id: body.id, recordings: [{ source: "manual" }] }]);

    const mistake = (await add({ startTime: iso(START - DAY) })).body;
    await app.ok("DELETE", `/v1/activities/${mistake.id}`);
    expect((await upload(app, athleteId, { "c.fit": workout({ start: START - DAY }) })).counts.imported).toBe(1);
  });

  it("keeps edits when the workout comes again, and takes each back with null", async () => {
    const { app, athleteId, edit, list } = await start({ "b.fit": twoWatches["b.fit"] });
    const [activity] = await list();
    await edit(activity, { name: "First", sport: "hike" });
    await edit(activity, { name: "<b>Second</b>", rpe: 4 });
    await upload(app, athleteId, twoWatches);
    expect(await list()).toMatchObject([{ name: "<b>Second</b>", sport: "hike", rpe: 4, recordings: [{}, {}] }]);

    const { body } = await edit(activity, { name: null, sport: null, rpe: null });
    expect(body).toMatchObject({ id: activity.id, name: null, sport: "run", rpe: null });
  });

  it("keeps a deletion and an edit when the provider's own copy arrives", async () => {
    const app = await testApp(engine, { providers: ["polar"] });
    const { athleteId, user } = await app.connected("polar");
    await upload(app, athleteId, { "a.fit": workout() });
    const [{ id }] = await app.activities(athleteId);
    await app.ok("PATCH", `/v1/activities/${id}`, { name: "Mine" });
    expect((await app.call("DELETE", `/v1/activities/${id}`)).status).toBe(204);
    await app.sim.provider("polar").finish(user, { file: workout() });
    await app.settle();
    expect(await app.activities(athleteId)).toEqual([]);
    expect((await app.ok("GET", `/v1/athletes/${athleteId}/activities?deleted=true`)).items).toMatchObject([{ id }]);

    await app.ok("POST", `/v1/activities/${id}/restore`);
    const recordings = [{ source: "polar" }, { source: "upload" }];
    expect(await app.activities(athleteId)).toMatchObject([{ id, name: "Mine", recordings }]);
  });

  it("splits for good, even when a third recording matches both, and joins again", async () => {
    const { app, athleteId, act, list } = await start(twoWatches);
    const [activity] = await list();
    const ids = activity.recordings.map(({ id }) => id);
    expect(await act(activity, "split", { recordingIds: ids })).toMatchObject(naming("recordingIds"));
    expect(await act(activity, "split", { recordingIds: ["other"] })).toMatchObject(naming("recordingIds"));

    const [stayed, left] = (await act(activity, "split", { recordingIds: [ids[0]] })).body.items;
    expect(stayed).toMatchObject({ id: activity.id, recordings: [{ id: ids[1] }] });
    await upload(app, athleteId, { ...twoWatches, "c.fit": workout({ device: "Suunto Race" }) });
    expect((await list()).map(({ recordings }) => recordings.length).sort()).toEqual([1, 2]);

    const stream = await app.follow();
    await act(left, "join", { activityId: stayed.id });
    expect(await list()).toMatchObject([{ id: activity.id, activeS: 600, recordings: [{}, {}, {}] }]);
    await app.settle();
    expect((await stream.until("activity.deleted"))[0].data).toMatchObject({
      activityId: left.id,
      mergedInto: stayed.id,
    });
  });

  it("joins a brick from two files, each leg keeping the sport it was given", async () => {
    const { act, edit, list } = await start({ "a.fit": workout(), "b.fit": workout({ start: START + 11 * MINUTE }) });
    const [run, ride] = await list();
    await edit(ride, { sport: "ride" });
    const { body } = await act(run, "join", { activityId: ride.id });
    expect(body).toMatchObject({ sport: "multisport", activeS: 1200, legs: [{ sport: "ride" }, { sport: "run" }] });
  });

  it("refuses to join itself, another athlete's activity, a deleted one or one days away", async () => {
    const { app, add, act } = await start();
    const [ours, far, deleted] = await Promise.all(
      [0, 3 * DAY, HOUR].map(async (ago) => (await add({ startTime: iso(START - ago) })).body),
    );
    await app.ok("DELETE", `/v1/activities/${deleted.id}`);
    const theirs = await app.ok("POST", `/v1/athletes/${await app.athlete()}/activities`, typed);
    for (const { id } of [ours, theirs, deleted, far]) {
      expect(await act(ours, "join", { activityId: id })).toMatchObject(naming("activityId"));
    }
  });

  it("counts the picked recording until the pick is taken back", async () => {
    const { app, athleteId, act, list } = await start(twoWatches);
    const [activity] = await list();
    const { id } = activity.recordings.find(({ counts }) => !counts);
    await act(activity, "pick", { recordingId: id });
    await upload(app, athleteId, { "c.fit": workout({ device: "Suunto Race", heartRate: false }) });
    expect(await list()).toMatchObject([{ avgHr: null, legs: [{ recordingId: id }] }]);
    expect((await act(activity, "pick", { recordingId: null })).body.legs).toEqual(activity.legs);
    expect(await act(activity, "pick", { recordingId: "other" })).toMatchObject(naming("recordingId"));
  });

  it("changes the sports of a multisport recording leg by leg, for any recording that joins it", async () => {
    const { app, athleteId, edit, list } = await start({ "a.fit": workout({ sport: "triathlon" }) });
    const [race] = await list();
    const sportsOf = ({ legs }) => legs.map(({ sport }) => sport).join(" ");
    expect(await edit(race, { sport: "run" })).toMatchObject(naming("sport"));
    expect(await edit(race, { legs: [{ leg: 5, sport: "run" }] })).toMatchObject(naming("legs"));
    expect(await edit(race, { legs: [{ leg: 0, sport: "run", kind: "pool" }] })).toMatchObject(naming("legs"));

    await edit(race, { legs: [{ leg: 0, sport: "row", kind: "machine" }] });
    const { body } = await edit(race, { legs: [{ leg: 4, sport: "walk" }] });
    expect(sportsOf(body)).toBe("row transition ride transition walk");
    expect(body.legs[0]).toMatchObject({ kind: "machine", indoor: true });
    await upload(app, athleteId, { "b.fit": workout({ sport: "triathlon", device: "Suunto Race" }) });
    expect((await list()).map((one) => [one.recordings.length, sportsOf(one)])).toEqual([[2, sportsOf(body)]]);

    expect(sportsOf((await edit(race, { legs: [{ leg: 0, sport: null }] })).body)).toMatch(/^swim .* walk$/);
    expect(sportsOf((await edit(race, { sport: null })).body)).toBe(sportsOf(race));
  });

  it("lists the latest activities of all athletes, a page at a time", async () => {
    const { app, add } = await start();
    const [newest, oldest] = [(await add()).body, (await add({ startTime: iso(START - DAY), sport: "yoga" })).body];
    const entry = { ...typed, startTime: iso(START - HOUR) };
    const between = await app.ok("POST", `/v1/athletes/${await app.athlete()}/activities`, entry);
    const first = await app.ok("GET", "/v1/activities?limit=2");
    expect(first.items).toEqual([newest, between]);
    expect((await app.ok("GET", `/v1/activities?cursor=${first.nextCursor}`)).items).toEqual([oldest]);
    expect((await app.ok("GET", "/v1/activities?sport=yoga")).items).toEqual([oldest]);
  });
});
