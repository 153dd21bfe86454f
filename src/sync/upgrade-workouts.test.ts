import { expect, it, vi } from "vitest";
import { phoneTrack } from "../formats/testing/phone-track.ts";
import { HOUR, MINUTE } from "../platform/clock.ts";
import { withoutVersions } from "../testing/api.ts";
import { testApp } from "../testing/app.ts";
import { describeOnEngines } from "../testing/storage.ts";
import { upload } from "./imports/testing/uploads.ts";

/** As an earlier version would have left them: misread, and without the fields that have been added since. */
async function outdate({ deps: { db } }) {
  for (const { id, parts } of await db.selectFrom("recordings").select(["id", "parts"]).execute()) {
    const old = JSON.parse(parts);
    old.file.readBy = undefined;
    old.file.workout.legs[0].distanceM = 1;
    await db
      .updateTable("recordings")
      .set({ parts: JSON.stringify(old), version: 2 })
      .where("id", "=", id)
      .execute();
  }
  for (const { id, view } of await db.selectFrom("activities").select(["id", "view"]).execute()) {
    const { calories: _calories, sportInferred: _inferred, legs, ...old } = JSON.parse(view);
    const stale = { ...old, distanceM: 1, legs: legs.map(({ movingS: _moving, ...leg }) => leg) };
    await db
      .updateTable("activities")
      .set({ view: JSON.stringify(stale) })
      .where("id", "=", id)
      .execute();
  }
}

describeOnEngines("workouts that an earlier version stored", (engine) => {
  it("open at once, and are put right with no command, keeping ids, edits, links and comments", async () => {
    const app = await testApp(engine);
    const polar = app.sim.provider("polar");
    const athletes = [await app.connected("polar"), await app.connected("polar"), await app.connected("polar")];
    for (const [index, { user }] of athletes.entries()) {
      for (let n = 0; n < (index === 0 ? 21 : 1); n++) {
        polar.record(user, { start: app.clock.now() - (n + 1) * 5 * HOUR, durationS: 60 });
      }
    }
    await app.pass(HOUR, 10 * MINUTE);
    const { athleteId } = athletes[0];
    const [{ id, localDate: date, sport }] = await app.activities(athleteId);
    await app.ok("PATCH", `/v1/activities/${id}`, { name: "Mine" });
    await app.ok("POST", `/v1/activities/${id}/comments`, { text: "Well run." });
    await app.ok("POST", `/v1/athletes/${athleteId}/plans`, { date, sport, durationS: 60 });
    const everything = async ({ ok, activities }) => [
      await Promise.all(athletes.map((one) => activities(one.athleteId))),
      await ok("GET", `/v1/activities/${id}/comments`),
      await ok("GET", `/v1/athletes/${athleteId}/plans`),
    ];
    const before = await everything(app);
    await outdate(app);
    await app.deps.db.deleteFrom("events").execute();

    expect((await app.activities(athleteId))[0]).toMatchObject({ distanceM: 1, calories: null, sportInferred: false });
    expect((await app.ok("GET", "/v1/status")).reprocessing).toEqual({ left: 23, total: 23 });

    // One job fails, and is tried again.
    vi.spyOn(app.deps.blobs, "get").mockRejectedValueOnce(new Error("Cut off."));
    await app.pass(2 * MINUTE, MINUTE);

    expect(withoutVersions(await everything(app))).toEqual(withoutVersions(before));
    expect((await app.ok("GET", "/v1/status")).reprocessing).toBeNull();
    const events = await app.deps.db.selectFrom("events").select("data").where("type", "like", "activity.%").execute();
    expect(events.map(({ data }) => JSON.parse(data).origin)).toEqual(Array(23).fill("recompute"));
  });
});

/** What 0.1.0 stored for the track below. */
const AS_FIRST_READ = `{"format":"gpx","name":null,"device":"Made-up Tracker","damaged":false,"warnings":[],"utcOffsetS":null,
  "settings":{"maxHr":null,"restHr":null,"thresholdHr":null,"ftpW":null},"longitude":-158,"legs":[{"sport":"other",
  "indoor":false,"startTime":1777615200000,"elapsedS":1800,"activeS":401,"distanceM":1200,"ascentM":null,"avgHr":null,
  "spans":[[1777615200000,1777615401000],[1777616800000,1777617000000]],"maxHr":null,"avgPowerW":null,
  "weightedPowerW":null,"derived":["startTime","elapsedS","activeS","distanceM"],"digest":{"weightedPowerW":null,
  "powerS":null,"power":null,"heartRate":null,"flatSpeedMps":null,"flatSpeedS":null,"swimming":null,
  "best":{"power":[],"heartRate":[],"distances":[]}}}]}`;

it("corrects a track that 0.1.0 misread, and lets it be edited until then", async () => {
  const app = await testApp("sqlite");
  const { id: athleteId } = await app.ok("POST", "/v1/athletes", { name: "Made-up runner", timeZone: "Europe/Zurich" });
  const fixAt = (atS) => (atS > 200 && atS < 1600 ? null : { north: 3 * atS });
  await upload(app, athleteId, { "hawaii.gpx": phoneTrack(1800, fixAt, { head: "", from: [21.3, -157.85] }) });
  const { db } = app.deps;
  const { file } = JSON.parse((await db.selectFrom("recordings").select("parts").executeTakeFirstOrThrow()).parts);
  const parts = JSON.stringify({ file: { ...file, readBy: undefined, workout: JSON.parse(AS_FIRST_READ) } });
  await db.updateTable("recordings").set({ parts, version: 2 }).execute();

  const [{ id }] = await app.activities(athleteId);
  const misread = { sport: "other", localDate: "2026-05-01", activeS: 401, distanceM: 1200, outline: null };
  expect(await app.ok("PATCH", `/v1/activities/${id}`, { name: "Beach" })).toMatchObject(misread);

  await app.pass(2 * MINUTE, MINUTE);
  const right = {
    sport: "run",
    sportInferred: true,
    localDate: "2026-04-30",
    activeS: 1800,
    distanceM: expect.closeTo(5400, 0),
  };
  expect(await app.activities(athleteId)).toMatchObject([{ id, name: "Beach", ...right }]);
});
