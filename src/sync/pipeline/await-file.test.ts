import { describe, expect, it } from "vitest";
import { deadLetters, everythingStored, settledAthlete } from "../../connections/testing/athlete.ts";
import { DAY, HOUR, MINUTE } from "../../platform/clock.ts";
import { describeOnEngines } from "../../testing/storage.ts";

/** A workout whose three attempts have found no file. Lists fail, so that no check can be what brings it. */
async function withoutItsFile(engine, name, options) {
  const scene = await settledAthlete(engine, name, options);
  const { app, remote, athleteId } = scene;
  remote.inject({ kind: "error", on: "list", status: 400 });
  const missing = remote.inject({ kind: "error", on: "download", status: 404 });
  const workout = await scene.finish({ name: "A made-up name" });
  await app.pass(MINUTE, 30_000);
  const fileMissing = async () => (await app.activities(athleteId))[0].recordings[0].fileMissing;
  expect(await fileMissing()).toContain("has no file");
  return { ...scene, workout, missing, fileMissing };
}

describeOnEngines("a file that is missing on the third attempt", (engine) => {
  it.each(["polar", "suunto", "wahoo", "coros"])("arrives by itself once %s has it, days later", async (name) => {
    const { app, missing, fileMissing, events, calendar, workout } = await withoutItsFile(engine, name);
    await app.pass(3 * DAY, DAY);
    missing.clear();
    await app.pass(2 * DAY, DAY);
    expect(await fileMissing()).toBeNull();
    expect(await calendar()).toEqual([workout.id]);
    expect(await events("activity.updated")).toMatchObject([{ origin: "history" }]);
  });
});

describe("a file that never comes", () => {
  it("costs five more calls, however often it was announced, and is then given up", async () => {
    const { app, remote, workout } = await withoutItsFile("sqlite", "suunto");
    await app.pass(6 * MINUTE, 6 * MINUTE);
    await remote.announce(workout);
    await app.pass(MINUTE, 30_000);
    const before = remote.calls.count("download");
    await app.pass(35 * DAY, 5 * DAY);
    expect(remote.calls.count("download") - before).toBe(5);
    expect(await deadLetters(app)).toEqual([]);
    expect(await everythingStored(app)).not.toContain("look-for-file");
  });

  it("is not asked for with the calls that are kept for new workouts", async () => {
    const { app, remote, missing, fileMissing } = await withoutItsFile("sqlite", "suunto", {
      env: { LAPWING_SUUNTO_CALLS_PER_WEEK: "7" },
    });
    missing.clear();
    const before = remote.calls.count("download");
    await app.pass(HOUR, HOUR);
    expect(remote.calls.count("download")).toBe(before);
    await app.pass(8 * DAY, 4 * DAY);
    expect(await fileMissing()).toBeNull();
  });
});
