import { expect, it } from "vitest";
import { testApp } from "../../testing/app.ts";
import { describeOnEngines } from "../../testing/storage.ts";
import { storeFile, storeWorkout } from "./testing/workouts.ts";

async function withWatch(engine, profile = {}) {
  const app = await testApp(engine, { providers: [] });
  const athleteId = await app.athlete(profile);
  const finish = (spec, settings) => storeFile(app.deps, athleteId, spec, settings);
  return { app, athleteId, finish, path: `/v1/athletes/${athleteId}` };
}

describeOnEngines("thresholds and best efforts", (engine) => {
  it("scores again just the days that an entry covers, when it is set and when it is deleted", async () => {
    const { app, athleteId, path } = await withWatch(engine);
    for (const start of ["2026-01-10", "2026-06-10", "2026-11-10"]) {
      await storeWorkout(app.deps, athleteId, { start, sport: "ride", avgPowerW: 200, weightedPowerW: 200 });
    }
    async function loadsAfter(method, date, body) {
      await app.ok(method, `${path}/thresholds/${date}`, body);
      await app.settle();
      return (await app.activities(athleteId)).map(({ load }) => load).reverse();
    }
    expect(await loadsAfter("PUT", "2026-03-01", { ftpW: 200 })).toEqual([100, 100, 100]);
    expect(await loadsAfter("PUT", "2026-10-01", { ftpW: 400 })).toEqual([100, 100, 25]);

    const stream = await app.follow();
    expect(await loadsAfter("PUT", "2026-06-01", { ftpW: 250 })).toEqual([100, 64, 25]);
    expect((await stream.until("training.updated"))[0].data).toMatchObject({ from: "2026-06-10", origin: "recompute" });
    expect(await loadsAfter("DELETE", "2026-03-01")).toEqual([64, 64, 25]);
    expect((await app.ok("GET", `${path}/thresholds`)).items).toMatchObject([
      { date: "2026-06-01", ftpW: 250, maxHr: null },
      { date: "2026-10-01", ftpW: 400 },
    ]);
    expect((await app.call("DELETE", `${path}/thresholds/2026-03-01`)).status).toBe(404);
  });

  it("labels each value in force as entered, from the device or from age", async () => {
    const { app, path, finish } = await withWatch(engine, { birthYear: 1986 });
    const inForce = () => app.ok("GET", `${path}/thresholds-in-force`);
    expect(await inForce()).toMatchObject({ ftpW: null, maxHr: { value: 180, source: "age" } });
    await finish({ start: "2026-11-15T08:00:00Z", durationS: 600 }, { maxHr: 197 });
    await app.ok("PUT", `${path}/thresholds/2026-01-01`, { restHr: 45 });
    expect(await inForce()).toMatchObject({
      maxHr: { value: 197, source: "device" },
      restHr: { value: 45, source: "entered" },
    });
  });

  it("suggests thresholds from a ride, a race and a swim test, and applies none", async () => {
    const { app, path, finish } = await withWatch(engine);
    const ride = await finish({ start: "2026-11-15T08:00:00Z", sport: "ride", durationS: 1500 }, { ftpW: 280 });
    const { items } = await app.ok("GET", `${path}/threshold-suggestions`);
    expect(items.filter(({ field }) => field === "ftpW")).toMatchObject([
      { basis: "bestEffort", seenIn: { activityId: ride.id } },
      { basis: "deviceFtp", value: 280 },
    ]);
    expect((await app.ok("GET", `${path}/thresholds-in-force`)).ftpW).toBeNull();

    const race = await app.ok("GET", "/v1/threshold-suggestions/race?distanceM=5000&timeS=1200");
    expect(race).toMatchObject({ field: "runPaceSPerKm", value: expect.closeTo(256.5, -0.1) });
    expect((await app.ok("GET", "/v1/threshold-suggestions/swim-test?time400S=400&time200S=190")).value).toBe(105);
    const slip = await app.call("GET", "/v1/threshold-suggestions/race?distanceM=5000&timeS=20");
    expect(slip).toMatchObject({ status: 400, body: { errors: [{ field: "timeS" }] } });
  });

  it("finds an athlete's best efforts among outdoor runs, in all time or a range", async () => {
    const { app, path, finish } = await withWatch(engine);
    const fast = await finish({ start: "2026-11-13T08:00:00Z", durationS: 600, intensity: 0.95 });
    const easy = await finish({ start: "2026-11-14T08:00:00Z", durationS: 600, intensity: 0.65 });
    await finish({ start: "2026-11-15T08:00:00Z", durationS: 600, intensity: 1.2, indoor: true });
    const kilometre = async (url) => (await app.ok("GET", url)).items.find(({ distanceM }) => distanceM === 1000);
    const best = await kilometre(`${path}/best-efforts`);
    expect(await kilometre(`/v1/activities/${fast.id}/best-efforts`)).toMatchObject(best);
    expect(best.durationS).toBeLessThanOrEqual((1000 * fast.activeS) / fast.distanceM);
    expect(await kilometre(`${path}/best-efforts?from=2026-11-14`)).toMatchObject({ activityId: easy.id });
  });

  it("scores a ride by heart rate when its power meter is broken", async () => {
    const { app, athleteId, path } = await withWatch(engine);
    await app.ok("PUT", `${path}/thresholds/2026-01-01`, { ftpW: 250 });
    const broken = { sport: "ride", avgPowerW: 1900, weightedPowerW: 1900, avgHr: 150 };
    const ride = await storeWorkout(app.deps, athleteId, { start: "2026-11-15", ...broken });
    expect(ride.legs[0].scoring.passedOver).toEqual([{ method: "power", reason: "implausible" }]);
    const [today] = (await app.ok("GET", `${path}/training?from=2026-11-15`)).items;
    expect([ride.loadMethod, today.load]).toEqual(["heartRate", expect.closeTo(61.4, 1)]);
  });

  it("refuses impossible thresholds, naming the field", async () => {
    const { app, path } = await withWatch(engine);
    await app.ok("PUT", `${path}/thresholds/2026-01-01`, { maxHr: 110 });
    await app.ok("PUT", `${path}/thresholds/2026-03-01`, { maxHr: 190 });
    await app.ok("PUT", `${path}/thresholds/2026-04-01`, { thresholdHr: 170 });
    for (const [date, body, field] of [
      ["2026-02-01", { restHr: 115, maxHr: 105 }, "restHr"],
      ["2026-02-01", { restHr: 115 }, "restHr"],
      ["2026-02-01", { thresholdHr: 115 }, "thresholdHr"],
      ["2026-05-01", { maxHr: 165 }, "maxHr"],
      ["2026-03-01", { maxHr: 165 }, "maxHr"],
      ["2026-02-01", { ftpW: -1 }, "ftpW"],
      ["2062-02-01", { ftpW: 200 }, "date"],
      ["0026-02-01", { ftpW: 200 }, "date"],
    ]) {
      const answer = await app.call("PUT", `${path}/thresholds/${date}`, body);
      expect([answer.status, answer.body.errors[0].field]).toEqual([400, field]);
    }
    expect((await app.ok("GET", `${path}/thresholds`)).items).toHaveLength(3);
    await app.ok("PUT", `${path}/thresholds/2026-05-01`, { maxHr: 165, thresholdHr: 150 });
  });
});
