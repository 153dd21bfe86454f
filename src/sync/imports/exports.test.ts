import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import {
  appleHeartRate,
  appleWorkout,
  appleXml,
  garminJson,
  gpxOf,
  stravaCsv,
} from "../../formats/exports/testing/exports.ts";
import { zipFile } from "../../formats/testing/zip-file.ts";
import { DAY, HOUR, iso, MINUTE } from "../../platform/clock.ts";
import { generateFit, stubFit } from "../../simulator/fit/generate.ts";
import { testApp } from "../../testing/app.ts";
import { describeOnEngines } from "../../testing/storage.ts";
import { NO_FILES } from "./imports.ts";
import { upload } from "./testing/uploads.ts";

const T = Date.parse("2026-05-12T07:00:00Z");
const FILES = { "activities/1.gpx.gz": gzipSync(gpxOf(T)) };
/** Its row is hours from its file, as some of Strava's are. */
const HIKE = { id: 101, date: "May 12, 2026, 2:00:00 PM", name: "Ridge", type: "Hike", file: "activities/1.gpx.gz" };
const CLUB = { id: 102, date: "May 13, 2026, 5:00:00 PM", name: "Club", description: "Six hills" };

const strava = (rows) => zipFile({ "activities.csv": stravaCsv(rows), ...FILES, "logins.csv": "10.0.0.1" });

async function start(engine = "sqlite") {
  const app = await testApp(engine, { providers: [] });
  const athleteId = await app.athlete();
  return {
    app,
    athleteId,
    counts: async (files) => (await upload(app, athleteId, files)).counts,
    shown: async () => (await app.activities(athleteId)).map(({ sport, name }) => `${sport} ${name}`),
  };
}

describeOnEngines("an account's export", (engine) => {
  it("names files that were imported before, adds workouts that have none, and then adds only what is new", async () => {
    const { app, athleteId, counts, shown } = await start(engine);
    await counts(FILES);
    const [{ id, distanceM }] = await app.activities(athleteId);

    const first = { "export.zip": await strava([HIKE, CLUB]) };
    expect(await counts(first)).toEqual({ ...NO_FILES, imported: 1, updated: 1 });
    expect(await app.activities(athleteId)).toMatchObject([
      { sport: "run", name: "Club", description: "Six hills", rpe: 7, activeS: 2700, distanceM: 8000.5, calories: 610 },
      { id, sport: "hike", name: "Ridge", startTime: "2026-05-12T07:00:00.000Z", distanceM, recordings: { length: 1 } },
    ]);
    expect(await counts(first)).toEqual({ ...NO_FILES, duplicate: 2 });

    const later = { id: 103, date: "Jun 1, 2026, 7:00:00 AM", name: "June" };
    const newer = { "export.zip": await strava([{ ...HIKE, name: "High ridge" }, CLUB, later]) };
    expect(await counts(newer)).toEqual({ ...NO_FILES, imported: 1, updated: 1, duplicate: 1 });
    expect(await counts(first)).toEqual({ ...NO_FILES, duplicate: 2 });
    expect(await shown()).toEqual(["run June", "run Club", "hike High ridge"]);
  });
});

describeOnEngines("Strava's files and index, imported apart", (engine) => {
  it("are joined by name in either order, but not to a file of that name from another week", async () => {
    const { app, counts, shown } = await start(engine);
    const row = (n) => ({
      ...HIKE,
      id: 100 + n,
      date: `May ${12 + n}, 2026, 2:00:00 PM`,
      file: `activities/${n}.gpx.gz`,
    });
    await counts({ "0.gpx": gpxOf(T), "2.gpx": gpxOf(T - 7 * DAY) });
    // As it is after 30 days.
    await app.deps.db.deleteFrom("imports").execute();
    await counts({ "activities.csv": stravaCsv([0, 1, 2, 3].map(row)) });
    await counts({ "activities/1.gpx.gz": gzipSync(gpxOf(T + DAY)), "3.gpx": gpxOf(T - 14 * DAY) });
    expect(await shown()).toEqual([...Array(4).fill("hike Ridge"), "run null", "run null"]);
  });
});

it("joins Strava's index to files that come in the same upload, but in a zip of their own", async () => {
  const { counts, shown } = await start();
  const apart = { "activities.csv": stravaCsv([HIKE]), "activities.zip": await zipFile(FILES) };
  expect(await counts(apart)).toEqual({ ...NO_FILES, imported: 1 });
  expect(await counts(apart)).toMatchObject({ imported: 0, joined: 0 });
  expect(await shown()).toEqual(["hike Ridge"]);
});

it("lets no later import pass a job that is still queued for the same workout", async () => {
  const { app, athleteId, counts, shown } = await start();
  // A row that is dated ahead gets a job, which is retried, and the row after it waits in line.
  const ahead = { id: 103, date: iso(app.deps.clock.now() + 3 * DAY), name: "Ahead" };
  await upload(app, athleteId, { "activities.csv": stravaCsv([ahead, HIKE]) });
  expect(await shown()).toEqual([]);
  await counts({ "export.zip": await strava([HIKE]) });
  await app.pass(HOUR, 5 * MINUTE);
  expect(await shown()).toEqual(["hike Ridge"]);
});

it("leaves a person's edits and deletions as they are", async () => {
  const { app, athleteId, counts, shown } = await start();
  await counts({ "export.zip": await strava([HIKE, CLUB]) });
  const [club, hike] = await app.activities(athleteId);
  await app.ok("DELETE", `/v1/activities/${club.id}`);
  await app.ok("PATCH", `/v1/activities/${hike.id}`, { name: "Mine" });
  const renamed = await strava([HIKE, CLUB].map((row) => ({ ...row, name: "Theirs" })));
  expect(await counts({ "export.zip": renamed })).toEqual({ ...NO_FILES, updated: 1, deleted: 1 });
  expect(await shown()).toEqual(["hike Mine"]);
});

it("reads an export that was unpacked, and joins a file that comes after its row", async () => {
  const { app, athleteId, counts, shown } = await start();
  const index = { "export/activities.csv": stravaCsv([HIKE]) };
  expect(await counts(index)).toEqual({ ...NO_FILES, imported: 1 });
  const { name, results } = await upload(app, athleteId, {
    "export/contacts.csv": "",
    "export/1.gpx": gpxOf(T),
    ...index,
  });
  expect({ name, results }).toMatchObject({ name: "export", results: [{ path: "export/1.gpx", result: "joined" }] });
  expect(await shown()).toEqual(["hike Ridge"]);
});

it.each(["export index", "index export index", "files index export", "export+index", "index+export"])(
  "doubles no workout whose row is hours from its file, in the order %s",
  async (order) => {
    const { app, athleteId, counts, shown } = await start();
    const index = (name) => ({ "activities.csv": stravaCsv([{ ...HIKE, name }]) });
    const files = { [HIKE.file]: gzipSync(gpxOf(T, { seconds: 2700 })) };
    const zip = await zipFile({ ...index("Ridge"), ...files });
    const uploads = { files, index: index("Ridge"), export: { "export.zip": zip } };
    for (const step of order.split(" ")) {
      await Promise.all(step.split("+").map((name) => upload(app, athleteId, uploads[name])));
    }
    expect(await shown()).toEqual(["hike Ridge"]);
    expect(await counts(uploads.index)).toEqual({ ...NO_FILES, duplicate: 1 });
    expect(await counts(index("Crest"))).toEqual({ ...NO_FILES, updated: 1 });
    const activities = await app.activities(athleteId);
    expect(activities).toMatchObject([{ name: "Crest", startTime: iso(T), distanceM: expect.closeTo(8100, -2) }]);
    await app.ok("DELETE", `/v1/activities/${activities[0].id}`);
    expect([await counts(uploads.index), await shown()]).toEqual([{ ...NO_FILES, deleted: 1 }, []]);
  },
);

it("keeps a workout whose file is broken, and says so", async () => {
  const { counts, shown } = await start();
  const zip = await zipFile({ "activities.csv": stravaCsv([HIKE]), [HIKE.file]: "<gpx><a></gpx>" });
  expect(await counts({ "export.zip": zip })).toEqual({ ...NO_FILES, failed: 1, imported: 1 });
  expect(await shown()).toEqual(["hike Ridge"]);
});

it("counts once a workout whose sport was changed at Garmin, across checkpoints", async () => {
  const { counts, shown } = await start();
  const starts = Array.from({ length: 27 }, (_, n) => T - n * DAY);
  const rows = starts.map((start, n) => ({ activityId: n, name: "Out", activityType: "hiking", startTimeGmt: start }));
  const files = starts.slice(1).map((start, n) => [`${n}.fit`, generateFit({ start, durationS: 60 })]);
  const zip = await zipFile({
    "a_0_summarizedActivities.json": garminJson(rows),
    "UploadedFiles_0-_Part1.zip": await zipFile(Object.fromEntries(files)),
  });
  expect(await counts({ "export.zip": zip })).toEqual({ ...NO_FILES, imported: 27 });
  expect(await shown()).toEqual(Array(27).fill("hike Out"));
});

it("keeps a file joined to its other recording when an export changes its sport", async () => {
  const { app, athleteId, counts } = await start();
  const [ours, theirs] = ["Garmin Fenix", "Polar Pacer"].map((device) =>
    generateFit({ start: T, durationS: 60, device }),
  );
  await counts({ "a.fit": ours, "b.fit": theirs });
  await counts({ "export.zip": await zipFile({ "activities.csv": stravaCsv([HIKE]), [HIKE.file]: ours }) });
  expect(await app.activities(athleteId)).toMatchObject([{ name: "Ridge", recordings: { length: 2 } }]);
});

it("gives heart rate to a route that was imported from Apple's export without it", async () => {
  const { app, athleteId, counts } = await start();
  await counts({ "route.gpx": gpxOf(T) });
  const pulse = Array.from({ length: 11 }, (_, minute) => appleHeartRate(T + minute * 60_000, 150));
  const run = appleWorkout(T, { inside: '<WorkoutRoute><FileReference path="/workout-routes/r.gpx"/></WorkoutRoute>' });
  const files = {
    "export.zip": await zipFile({ "e/export.xml": appleXml([...pulse, run]), "e/workout-routes/r.gpx": gpxOf(T) }),
  };
  expect(await counts(files)).toEqual({ ...NO_FILES, joined: 1 });
  expect(await app.activities(athleteId)).toMatchObject([
    { sport: "run", avgHr: 150, distanceM: expect.closeTo(1800, -2) },
  ]);
  expect(await counts(files)).toEqual({ ...NO_FILES, duplicate: 1 });
});

it("keeps nothing of an export but its workouts, in any table, blob or log", async () => {
  const { app, athleteId, counts } = await start();
  const address = "jane_roe@example.org";
  const uploaded = { [`${address}_1.fit`]: generateFit({ start: T, durationS: 60 }), [`${address}_2.fit`]: stubFit(T) };
  const session = { startTime: "2026-05-01T08:00:00", durationMillis: 60_000, physicalInformation: { sex: "SECRET" } };
  expect(
    await counts({
      [`${address}.zip`]: await zipFile({
        [`DI_CONNECT/${address}_0_summarizedActivities.json`]: `${garminJson([{ startTimeGmt: T + HOUR }]).slice(0, -3)},SECRET`,
        "DI_CONNECT/UploadedFiles.zip": await zipFile(uploaded),
      }),
      "apple.zip": await zipFile({
        "e/export.xml": appleXml([appleWorkout(T - DAY, {})]),
        "e/clinical/SECRET.json": "{}",
      }),
      "strava.zip": await strava([HIKE]),
      "polar.zip": await zipFile({ "training-session_1.json": JSON.stringify(session) }),
      "unknown.zip": await zipFile({ "SECRET.csv": "" }),
    }),
  ).toMatchObject({ failed: 2, skipped: 0 });

  const kept = [...app.logged];
  for (const { name } of await app.deps.db.introspection.getTables()) {
    kept.push(JSON.stringify(await app.deps.db.selectFrom(name).selectAll().execute()));
  }
  for await (const key of app.deps.blobs.list(`athletes/${athleteId}/`))
    kept.push(key, `${await app.deps.blobs.get(key)}`);
  expect(kept.join()).toContain("Ridge");
  expect(kept.join().match(/jane|example\.org|SECRET|medical record|private note|logins/g)).toBeNull();
});

it("loses no workout to a server's clock that is days behind", async () => {
  const { app, counts, shown } = await start();
  await counts({ "run.fit": generateFit({ start: app.clock.now() + 3 * DAY, durationS: 60 }) });
  await app.pass(HOUR, HOUR / 4);
  expect(await shown()).toEqual([]);
  await app.pass(4 * DAY, 2 * DAY);
  expect(await shown()).toHaveLength(1);
});
