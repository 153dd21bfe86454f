import { expect, it } from "vitest";
import { dropWorkout, storeWorkout } from "../../calendar/figures/testing/workouts.ts";
import { testApp } from "../../testing/app.ts";
import { signedIn } from "../../testing/people.ts";
import { describeOnEngines } from "../../testing/storage.ts";

const FIRST_HALF = { start: "2026-11-14T08:00:00Z", activeS: 1800 };
const SECOND_HALF = { start: "2026-11-14T08:30:00Z", activeS: 1800 };
const WHOLE = { start: "2026-11-14T08:00:00Z", source: "upload" };

async function talking(engine) {
  const app = await testApp(engine, { roles: { worker: false } });
  const athleteId = await app.athlete();
  return {
    app,
    store: (workout) => storeWorkout(app.deps, athleteId, workout),
    drop: (workout) => dropWorkout(app.deps, athleteId, workout),
    say: ({ id }, text) => app.ok("POST", `/v1/activities/${id}/comments`, { text }),
    said: async ({ id }) => (await app.ok("GET", `/v1/activities/${id}/comments`)).items.map(({ text }) => text),
    activities: () => app.activities(athleteId),
  };
}

describeOnEngines("comments", (engine) => {
  it("stay with their workout through a merge, a split and a re-sync", async () => {
    const { store, drop, say, said, activities } = await talking(engine);
    await say(await store(FIRST_HALF), "Easy start");
    await say(await store(SECOND_HALF), "<b>Strong</b>\nfinish");
    const merged = await store(WHOLE);
    await say(merged, "Well done");
    expect(await said(merged)).toEqual(["Easy start", "<b>Strong</b>\nfinish", "Well done"]);

    await drop(WHOLE);
    expect(await Promise.all((await activities()).map(said))).toEqual([
      ["<b>Strong</b>\nfinish", "Well done"],
      ["Easy start", "Well done"],
    ]);
    await drop(FIRST_HALF);
    expect(await said(await store(FIRST_HALF))).toEqual(["Easy start", "Well done"]);
  });

  it("are announced, and deleted only by their author, with their account, or by a key", async () => {
    const { app, said } = await talking(engine);
    const coach = await signedIn(app, ["coach"]);
    const athlete = await signedIn(app, ["athlete"], { coach });
    const activity = await storeWorkout(app.deps, athlete.athleteId, WHOLE);
    const stream = await athlete.follow();
    const say = (text) => coach.ok("POST", `/v1/activities/${activity.id}/comments`, { text });
    const [one, two] = [await say("One"), await say("Two"), await say("Three")];
    expect(one).toMatchObject({ authorId: coach.id, authorName: coach.name });
    expect((await stream.until("comment.created"))[0].data).toMatchObject({ activityId: activity.id, comment: one });

    expect((await athlete.call("DELETE", `/v1/comments/${one.id}`)).status).toBe(403);
    expect(await said(activity)).toEqual(["One", "Two", "Three"]);
    await coach.ok("DELETE", `/v1/comments/${one.id}`);
    await app.ok("DELETE", `/v1/comments/${two.id}`);
    expect(await said(activity)).toEqual(["Three"]);
    expect((await stream.until("comment.deleted"))[0].data).toMatchObject({
      activityId: activity.id,
      commentId: one.id,
    });
    await app.deps.db.deleteFrom("people").where("id", "=", coach.id).execute();
    expect(await said(activity)).toEqual([]);
  });

  it("carry the name that a key gives, which no one else may choose", async () => {
    const { app } = await talking(engine);
    const athlete = await signedIn(app, ["athlete"]);
    const path = `/v1/activities/${(await storeWorkout(app.deps, athlete.athleteId, WHOLE)).id}/comments`;
    const comment = { text: "Well done", authorName: "Made-up coach" };
    await app.ok("POST", path, comment);
    const { body } = await athlete.call("POST", path, comment);
    expect([body.code, body.detail]).toEqual(["needsKey", expect.stringContaining("authorName")]);
    expect((await athlete.ok("GET", path)).items).toMatchObject([comment]);
  });

  it("refuses text that is empty, too long or not text", async () => {
    const { app, store } = await talking(engine);
    const { id } = await store(WHOLE);
    for (const text of [" ", "x".repeat(4001), "a\0b"]) {
      const answer = await app.call("POST", `/v1/activities/${id}/comments`, { text });
      expect([answer.status, answer.body.errors[0].field]).toEqual([400, "text"]);
    }
  });
});
