import { expect, it, vi } from "vitest";
import { HOUR, MINUTE } from "../platform/clock.ts";
import { testApp } from "../testing/app.ts";
import { describeOnEngines } from "../testing/storage.ts";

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

    expect(await everything(app)).toEqual(before);
    expect((await app.ok("GET", "/v1/status")).reprocessing).toBeNull();
    const events = await app.deps.db.selectFrom("events").select("data").where("type", "like", "activity.%").execute();
    expect(events.map(({ data }) => JSON.parse(data).origin)).toEqual(Array(23).fill("recompute"));
  });
});
