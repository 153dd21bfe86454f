import { describe, expect, it, vi } from "vitest";
import { DAY, HOUR, iso } from "../../platform/clock.ts";
import { testApp } from "../../testing/app.ts";
import { TEST_START } from "../../testing/clock.ts";
import { describeOnEngines } from "../../testing/storage.ts";
import { reprocessAthlete } from "../reprocess.ts";

const START = TEST_START - 2 * HOUR;
const RUN = { sport: "run", startTime: iso(START), activeS: 3600, distanceM: 10_000 };
const seconds = (count, step = 1) => Array.from({ length: count }, (_, index) => index * step);

async function started(engine = "sqlite") {
  const app = await testApp(engine, { providers: ["polar"] });
  const athleteId = await app.athlete();
  const path = `/v1/athletes/${athleteId}/sources/my-app/workouts`;
  return {
    app,
    athleteId,
    path,
    events: async () => {
      const rows = await app.deps.db.selectFrom("events").selectAll().orderBy("position").execute();
      return rows
        .filter(({ type }) => type.startsWith("activity"))
        .map(({ type, data }) => `${type} ${JSON.parse(data).origin}`);
    },
    async originals() {
      await app.settle();
      const keys = [];
      for await (const key of app.deps.blobs.list(`athletes/${athleteId}/my-app/`)) keys.push(key);
      return keys.length;
    },
  };
}

describeOnEngines("an app's own workout", (engine) => {
  it("is stored once, replaced, deleted with its original, and brought back", async () => {
    const { app, athleteId, path, events, originals } = await started(engine);
    const body = { ...RUN, name: "Tempo", description: "Windy", rpe: 7, load: 83.5, utcOffsetS: -43_200 };
    const { result, activityId } = await app.ok("PUT", `${path}/a%2F1`, body);
    expect(result).toBe("created");
    expect(await app.activities(athleteId)).toMatchObject([
      {
        ...body,
        id: activityId,
        loadMethod: "stated",
        localDate: "2026-11-14",
        recordings: [{ source: "my-app", sourceId: "a/1" }],
      },
    ]);
    expect(await app.ok("GET", `/v1/activities/${activityId}/original`)).toContain('"name":"Tempo"');

    const reordered = { feel: null, history: true, ...Object.fromEntries(Object.entries(body).reverse()) };
    expect(await app.ok("PUT", `${path}/a%2F1`, reordered)).toEqual({ result: "unchanged", activityId });
    await app.ok("PATCH", `/v1/activities/${activityId}`, { feel: 2 });
    expect(await app.ok("PUT", `${path}/a%2F1`, RUN)).toEqual({ result: "updated", activityId });
    expect(await app.activities(athleteId)).toMatchObject([{ name: null, feel: 2, loadMethod: "duration" }]);
    expect(await originals()).toBe(1);

    for (const id of ["a%2F1", "a%2F1", "unknown"]) await app.ok("DELETE", `${path}/${id}`);
    expect([await app.activities(athleteId), await originals()]).toEqual([[], 0]);
    const told = ["created live", "updated edit", "updated live", "deleted live"];
    expect(await events()).toEqual(told.map((event) => `activity.${event}`));
    await app.pass(HOUR, HOUR);
    expect(await events()).toEqual(["activity.deleted live"]);

    expect((await app.ok("PUT", `${path}/a%2F1`, RUN)).result).toBe("created");
    expect(await originals()).toBe(1);
  });

  it("comes in a batch with a result for each row, which two senders at once store only once", async () => {
    const { app, athleteId, path, events, originals } = await started(engine);
    const good = seconds(60).map((day) => ({ ...RUN, externalId: `w${day}`, startTime: iso(START - day * DAY) }));
    const bad = [
      { ...RUN, externalId: "x", sport: "chess" },
      { ...RUN, externalId: "y", distanceM: 1e6 },
      good[0],
      null,
    ];
    const send = () =>
      app.ok("POST", path, { history: true, workouts: [...bad.slice(0, 2), ...good, ...bad.slice(2)] });
    const replies = await Promise.all([send(), send()]);
    const rows = replies.flatMap(({ workouts }) => workouts);
    expect(rows.filter(({ result }) => result === "created")).toHaveLength(60);
    expect(replies[0].workouts.flatMap(({ problem }, row) => (problem ? [[row, problem.rule]] : []))).toEqual([
      [0, "notAChoice"],
      [1, "tooFarForTime"],
      [62, "listedTwice"],
      [63, "required"],
    ]);
    expect(await events()).toEqual(good.map(() => "activity.created history"));
    expect(await originals()).toBe(60);

    // As HealthKit tells of an edit.
    const edit = await app.ok("POST", path, { workouts: [{ ...RUN, externalId: "new" }], deleted: ["w0", "unknown"] });
    expect(edit.deleted).toEqual([{ result: "deleted" }, { result: "unchanged" }]);
    expect(edit.workouts[0].activityId).toBe(replies[0].workouts[2].activityId);

    await app.ok("DELETE", `/v1/athletes/${athleteId}/sources/my-app`);
    expect((await app.call("DELETE", `/v1/athletes/${athleteId}/sources/garmn`)).status).toBe(404);
    expect([await originals(), await app.activities(athleteId)]).toEqual([0, []]);
  });
});

describe("an app's own workout", () => {
  it("with samples has streams, laps and a load of ours, and reads the same again", async () => {
    const { app, athleteId, path } = await started();
    await app.ok("PUT", `/v1/athletes/${athleteId}/thresholds/2020-01-01`, { ftpW: 200 });
    const [timeS, fixes] = [seconds(3601), seconds(720, 5)];
    const { activityId } = await app.ok("PUT", `${path}/ride`, {
      sport: "ride",
      startTime: iso(START),
      load: 12,
      samples: { timeS, powerW: timeS.map(() => 200), heartRate: timeS.map((s) => (s % 5 ? null : 150)) },
      route: {
        timeS: fixes.map((s) => s + 0.5),
        latitude: fixes.map((s) => 40 + (s * 8) / 111_200),
        longitude: fixes.map(() => -3.7),
      },
      laps: [{ startS: 0 }, { startS: 1200 }],
    });
    const older = {
      ...RUN,
      startTime: iso(START - DAY),
      activeS: 3000,
      pauses: [{ startS: 600, endS: 1200 }],
      load: 0,
    };
    await app.ok("PUT", `${path}/paused`, older);
    await app.ok("PUT", `${path}/bare`, { ...RUN, startTime: iso(START - 2 * DAY) });

    const before = await app.activities(athleteId);
    expect(before[0]).toMatchObject({ activeS: 3600, avgPowerW: 200, avgHr: 150, loadMethod: "power" });
    expect(before[0].load).toBeCloseTo(100, 0);
    expect(before[0].distanceM / 1000).toBeCloseTo(28.8, 0);
    expect(before[1]).toMatchObject({ activeS: 3000, distanceM: 10_000, load: 0, loadMethod: "stated" });
    const leg = `/v1/activities/${activityId}/legs/0`;
    expect((await app.ok("GET", `${leg}/laps`)).laps).toMatchObject([
      { elapsedS: 1200, avgPowerW: 200 },
      { elapsedS: 2400 },
    ]);
    expect(JSON.stringify(await app.ok("GET", `${leg}/streams`))).toContain("-3.7");
    for await (const { fault } of reprocessAthlete(app.deps, athleteId)) expect(fault).toBeNull();
    expect(await app.activities(athleteId)).toEqual(before);
  });

  it("joins the watch's recording, whose samples then give the load", async () => {
    const { app } = await started();
    const { athleteId, user } = await app.connected("polar");
    await app.sim.provider("polar").finish(user);
    await app.settle();
    const [{ id, sport, startTime, activeS, load }] = await app.activities(athleteId);
    await app.ok("PUT", `/v1/athletes/${athleteId}/sources/healthkit/workouts/1`, {
      sport,
      startTime,
      activeS,
      load: 999,
    });
    expect(await app.activities(athleteId)).toMatchObject([
      { id, load, recordings: [{ counts: false }, { counts: true }] },
    ]);
  });

  it("is refused with the field at fault, and leaves nothing", async () => {
    const { app, athleteId, path, originals } = await started();
    const faults = [
      [{ activeS: null }, "activeS"],
      [{ elapsedS: 60 }, "activeS"],
      [{ kind: "pool" }, "kind"],
      [{ startTime: iso(START + 3 * DAY) }, "startTime"],
      [{ samples: { timeS: [0, 1], heartRate: [120] } }, "samples.heartRate"],
      [{ samples: { timeS: [START / 1000], heartRate: [120] } }, "samples.timeS"],
      [{ activeS: null, samples: { timeS: [0] } }, "samples"],
    ];
    for (const [change, field] of faults) {
      expect((await app.call("PUT", `${path}/1`, { ...RUN, ...change })).body.errors).toMatchObject([{ field }]);
    }
    for (const source of ["garmin", "Garmin", "manual", "upload", "incoming", "a.b"]) {
      const at = `/v1/athletes/${athleteId}/sources/${source}/workouts/1`;
      for (const method of ["PUT", "DELETE"]) expect((await app.call(method, at, RUN)).body.code).toBe("notAppSource");
    }
    expect(await originals()).toBe(0);
  });

  it("leaves no original behind if it was archived and never committed", async () => {
    const { app, athleteId, path, originals } = await started();
    const { put } = app.deps.blobs;
    vi.spyOn(app.deps.blobs, "put").mockImplementationOnce(async (key, content) => {
      await put(key, content);
      throw new Error("The reply of the file store was lost.");
    });
    expect((await app.call("PUT", `${path}/1`, RUN)).status).toBe(500);
    await app.ok("PUT", `${path}/1`, RUN);
    expect(await originals()).toBe(2);
    await app.pass(HOUR, HOUR);
    const [{ id }] = await app.activities(athleteId);
    expect([await originals(), (await app.call("GET", `/v1/activities/${id}/original`)).status]).toEqual([1, 200]);
  });
});
