import { expect, it, vi } from "vitest";
import { HOUR, MINUTE } from "../../platform/clock.ts";
import { testApp } from "../../testing/app.ts";
import { manualClock } from "../../testing/clock.ts";
import { describeOnEngines } from "../../testing/storage.ts";

async function withGarmin(engine) {
  const app = await testApp(engine);
  const connection = await app.connected("garmin");
  await app.pass(2 * HOUR, HOUR);
  return { app, ...connection, garmin: app.sim.provider("garmin") };
}

describeOnEngines("a download that works once", (engine) => {
  it("reaches the calendar though its worker lost the lease while receiving it", async () => {
    const { app, athleteId, user, garmin } = await withGarmin(engine);
    const stall = garmin.inject({ kind: "stall", times: 1 });
    await garmin.finish(user);
    await stall.struck;

    const other = await testApp(engine, { beside: app, clock: manualClock(app.clock.now() + MINUTE) });
    await other.settle();
    expect(await other.activities(athleteId)).toMatchObject([{ recordings: [{ fileMissing: expect.any(String) }] }]);

    stall.clear();
    await app.settle();
    await other.settle();
    expect(await other.activities(athleteId)).toMatchObject([{ recordings: [{ format: "fit", fileMissing: null }] }]);
  });

  it("reaches the calendar though the worker that lost the lease could only archive it", async () => {
    const { app, athleteId, user, garmin } = await withGarmin(engine);
    const stall = garmin.inject({ kind: "stall", times: 1 });
    await garmin.finish(user);
    await stall.struck;
    const other = await testApp(engine, { beside: app, clock: manualClock(app.clock.now() + MINUTE) });
    await other.settle();

    vi.spyOn(app.deps.db, "writeOnce").mockRejectedValue(new Error("The worker is gone."));
    stall.clear();
    await app.stop();
    await other.pass(20 * MINUTE, 10 * MINUTE);
    expect(await other.activities(athleteId)).toMatchObject([{ recordings: [{ format: "fit", fileMissing: null }] }]);
  });

  it("is replaced by a whole copy if it came damaged and the provider sends it again", async () => {
    const { app, athleteId, user, garmin } = await withGarmin(engine);
    garmin.inject({ kind: "corrupt", times: 1 });
    const { workout } = await garmin.finish(user);
    await app.settle();
    expect(await app.activities(athleteId)).toMatchObject([{ recordings: [{ damaged: true }] }]);

    await garmin.announce(workout);
    await app.settle();
    expect(await app.activities(athleteId)).toMatchObject([{ recordings: [{ damaged: false }] }]);
  });
});
