import { expect, it } from "vitest";
import { DAY, iso } from "../platform/clock.ts";
import { generateFit } from "../simulator/fit/generate.ts";
import { upload } from "../sync/imports/testing/uploads.ts";
import { withoutVersions } from "../testing/api.ts";
import { testApp } from "../testing/app.ts";
import { TEST_START } from "../testing/clock.ts";
import { lapwing } from "../testing/process.ts";
import { describeOnEngines } from "../testing/storage.ts";

const run = (daysAgo, device = "Garmin fenix") =>
  generateFit({ start: TEST_START - daysAgo * DAY, durationS: 300, device });

describeOnEngines("lapwing reprocess", (engine) => {
  it("puts right what was read wrong, keeps ids and edits, and leaves alone what it cannot read", async () => {
    const app = await testApp(engine, { providers: [] });
    const athleteId = await app.athlete();
    await upload(app, athleteId, {
      // Long enough for the command to digest it in a thread.
      "1.fit": generateFit({ start: TEST_START - DAY, durationS: 12 * 3600 }),
      "2.fit": run(2),
      "2b.fit": run(2, "Polar Pacer"),
      "3.fit": run(3),
      "4.fit": run(4),
    });
    await app.ok("POST", `/v1/athletes/${athleteId}/activities`, {
      sport: "yoga",
      startTime: iso(TEST_START - 9 * DAY),
      activeS: 60,
    });
    const [named, pair, deleted, spoilt] = await app.activities(athleteId);
    await app.ok("PATCH", `/v1/activities/${named.id}`, { name: "Mine", rpe: 5 });
    await app.ok("POST", `/v1/activities/${pair.id}/split`, { recordingIds: [pair.recordings[0].id] });
    await app.ok("DELETE", `/v1/activities/${deleted.id}`);
    const before = await app.activities(athleteId);

    // As an older reader might have left them.
    const { db, blobs } = app.deps;
    await db
      .updateTable("recordings")
      .set((eb) => ({ parts: eb.fn("replace", ["parts", eb.val('"sport":"run"'), eb.val('"sport":"walk"')]) }))
      .where("activityId", "!=", spoilt.id)
      .execute();
    await app.ok("PATCH", `/v1/athletes/${athleteId}`, { birthYear: 1990 });
    await app.ok("PATCH", `/v1/athletes/${athleteId}`, { birthYear: null });
    await app.settle();
    expect((await app.activities(athleteId))[0].sport).toBe("walk");
    await blobs.put(`athletes/${athleteId}/upload/${spoilt.recordings[0].sourceId}`, run(4).subarray(0, 2000));

    const { code, stdout, stderr } = await lapwing(["reprocess"], app.env).ended;
    expect({ code, stdout }).toEqual({
      code: 2,
      stdout: "Recordings rebuilt: 5. Unreadable, and left as they were: 1.\n",
    });
    expect(stderr).toContain(spoilt.id);
    expect(withoutVersions(await app.activities(athleteId))).toEqual(withoutVersions(before));
  });
});
