import { describe, expect, it } from "vitest";
import { deadLetters, settledAthlete } from "../../connections/testing/athlete.ts";
import { HOUR, MINUTE } from "../../platform/clock.ts";

describe("news from Garmin", () => {
  it("is believed about a deregistration only once Garmin confirms it", async () => {
    const scene = await settledAthlete("sqlite", "garmin");
    const { app, remote, user } = scene;
    const workout = await scene.finish();
    // The token has expired too, which alone must not look like a revocation.
    remote.expireToken(user);
    await remote.send(remote.notification("deregistrations", [{ userId: user.providerUserId }])).then(app.settle);
    expect(await scene.connection()).toMatchObject({ state: "active" });

    const outage = remote.inject({ kind: "error" });
    await remote.revoke(user);
    await app.pass(MINUTE, 30_000);
    expect(await scene.connection()).toMatchObject({ state: "active" });

    outage.clear();
    await app.pass(20 * MINUTE, 20 * MINUTE);
    expect(await scene.connection()).toBeUndefined();
    expect(await scene.events("connection.deleted")).toMatchObject([{ reason: "revoked", erased: false }]);
    expect(await scene.events("connection.needsAttention")).toMatchObject([{ reason: "revoked" }]);
    expect(await scene.calendar()).toEqual([workout.id]);
  });

  it("pauses and resumes the connection as its permission goes and returns", async () => {
    const scene = await settledAthlete("sqlite", "garmin");
    const { app, remote, user } = scene;
    await remote.setPermissions(user, ["HEALTH_EXPORT"]).then(app.settle);
    expect(await scene.events("connection.needsAttention")).toMatchObject([{ reason: "permissionMissing" }]);
    await remote.setPermissions(user, ["ACTIVITY_EXPORT"]).then(app.settle);
    expect(await scene.connection()).toMatchObject({ state: "active", health: { code: "ok" } });
  });

  it.each([
    ["push", "summary-first"],
    ["push", "file-first"],
    ["ping", "summary-first"],
  ])("gives each of a batch's users their workout, with its edits (%s, %s)", async (summaries, order) => {
    const scene = await settledAthlete("sqlite", "garmin");
    const { app, remote, athleteId } = scene;
    const other = await app.connected("garmin");
    Object.assign(remote.portal, { summaries, order });
    const workouts = [scene.record(), remote.record(other.user, { sport: "triathlon", durationS: 900 })];
    await remote.announce(workouts).then(app.settle);
    await app.pass(HOUR, HOUR);
    await remote.edit(workouts[0], { name: "Hill repeats" }).then(app.settle);

    expect(await app.activities(athleteId)).toMatchObject([{ name: "Hill repeats", recordings: [{ format: "fit" }] }]);
    expect(await app.activities(other.athleteId)).toMatchObject([{ sport: "multisport", recordings: [{}] }]);
    expect(await deadLetters(app)).toEqual([]);
  });
});

describe("news from Strava", () => {
  it("mirrors an update and a deletion, and erases on a deauthorization", async () => {
    const scene = await settledAthlete("sqlite", "strava");
    const { app, remote, athleteId } = scene;
    const [renamed, deleted] = [await scene.finish(), await scene.finish()];
    await remote.edit(renamed, { name: "Hill repeats" });
    await remote.delete(deleted).then(app.settle);
    expect(await app.activities(athleteId)).toMatchObject([{ name: "Hill repeats" }]);

    await remote.revoke(scene.user).then(app.settle);
    expect(await scene.calendar()).toEqual([]);
    expect(await scene.events("connection.deleted")).toMatchObject([{ reason: "revoked", erased: true }]);
  });
});
