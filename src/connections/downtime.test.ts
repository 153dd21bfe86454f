import { describe, expect, it } from "vitest";
import { trustedNow } from "../jobs/trusted-time.ts";
import { DAY, HOUR, MINUTE } from "../platform/clock.ts";
import { noteTrouble } from "../platform/troubles.ts";
import { generateFit } from "../simulator/fit/generate.ts";
import { formOf } from "../sync/imports/testing/uploads.ts";
import { testApp } from "../testing/app.ts";
import { describeOnEngines } from "../testing/storage.ts";
import { scheduleChecks } from "./checks.ts";
import { openGap } from "./gaps.ts";
import { oneThat, settledAthlete } from "./testing/athlete.ts";

const tier = (name) => ({ env: { LAPWING_GARMIN_TIER: name } });
const healthOf = async ({ app }) => (await app.ok("GET", "/v1/providers/health")).items[0];

/** Nothing runs while the clock moves, and the workout's webhooks are never delivered. */
async function downForTwoDays(scene) {
  const missed = scene.record({ start: scene.app.clock.now() + DAY });
  scene.app.clock.advance(2 * DAY);
  await scene.app.settle();
  await scene.app.pass(10 * MINUTE, 5 * MINUTE);
  return missed;
}

async function setClock({ app }, byMs) {
  app.clock.advance(byMs);
  await scheduleChecks(app.deps);
  await app.settle();
}

describeOnEngines("downtime", (engine) => {
  it("leaves days unknown where the key has no backfill, until the operator has resent them", async () => {
    const scene = await settledAthlete(engine, "garmin", tier("starter"));
    const { app, athleteId } = scene;
    await scene.finish();
    await downForTwoDays(scene);
    expect(await scene.unknown()).toMatchObject([
      { from: "2026-11-15", to: "2026-11-17", reason: "downtime", pending: false },
    ]);
    const { items } = await app.ok("GET", `/v1/athletes/${athleteId}/training?from=2026-11-16`);
    expect(items.map(({ load }) => load)).toEqual([null, null]);
    const period = { from: "2026-11-15T14:00:00.000Z", to: "2026-11-17T14:00:00.000Z" };
    expect((await healthOf(scene)).missedPeriods).toEqual([{ ...period, athletes: 1 }]);

    await app.ok("POST", "/v1/providers/garmin/resent", period);
    expect([await scene.unknown(), (await healthOf(scene)).missedPeriods]).toEqual([[], []]);
  });

  it("is taken back when it was only the clock that jumped ahead", async () => {
    const scene = await settledAthlete(engine, "garmin", tier("starter"));
    // The simulator shares this clock, and would end the athlete's refresh token after 90 days.
    await setClock(scene, 80 * DAY);
    expect(await scene.unknown()).toMatchObject([{ reason: "downtime" }]);
    await setClock(scene, MINUTE - 80 * DAY);
    expect([await scene.unknown(), (await healthOf(scene)).missedPeriods]).toEqual([[], []]);
    const { checkedAt, nextCheckAt } = await scene.app.deps.db.selectFrom("connections").selectAll().executeTakeFirst();
    expect(Math.max(checkedAt, nextCheckAt - DAY)).toBeLessThanOrEqual(scene.app.clock.now());
  });

  it("covers a pause that a clock far ahead dated", async () => {
    const scene = await settledAthlete(engine, "garmin", tier("starter"));
    const { deps, clock } = scene.app;
    const { athleteId } = await deps.db.selectFrom("connections").selectAll().executeTakeFirst();
    const gap = { reason: "paused", beganAt: clock.now() + 365 * DAY };
    await deps.db.transact((tx) => openGap(deps, tx, { athleteId, source: "garmin" }, gap));
    await scene.app.pass(MINUTE, MINUTE);
    expect(await scene.unknown()).toMatchObject([{ reason: "paused", from: "2026-11-15", to: null }]);
  });
});

describe("downtime", () => {
  it("that is only a jump of the clock leaves no count of calls that never resets", async () => {
    const scene = await settledAthlete("sqlite", "coros");
    const { deps, clock } = scene.app;
    const count = {
      name: "own-count",
      limit: 1000,
      used: 900,
      resetsAt: clock.now() + 365 * DAY,
      readAt: clock.now() + 1,
    };
    await deps.db
      .updateTable("providerStates")
      .set({ windows: JSON.stringify([count]) })
      .execute();
    const missed = scene.record({ start: clock.now() - HOUR });
    await scene.app.ok("POST", `/v1/connections/${(await scene.connection()).id}/sync`);
    await scene.app.pass(MINUTE, MINUTE);
    expect(await scene.calendar()).toEqual([missed.id]);
  });

  it("is not vouched for by an upload that was sent before it and read after it", async () => {
    const scene = await settledAthlete("sqlite", "garmin", tier("starter"));
    await scene.app.stop();
    const web = await testApp("sqlite", { beside: scene.app, roles: { worker: false } });
    const file = generateFit({ start: web.clock.now() - HOUR, durationS: 60 });
    await web.ok("POST", `/v1/athletes/${scene.athleteId}/uploads`, formOf({ "morning.fit": file }));
    await web.stop();
    web.clock.advance(2 * DAY);
    const app = await testApp("sqlite", { beside: scene.app });
    await app.pass(10 * MINUTE, 5 * MINUTE);
    expect(await app.activities(scene.athleteId)).toHaveLength(1);
    const { items } = await app.ok("GET", `/v1/athletes/${scene.athleteId}/unknown-days`);
    expect(items.filter(({ reason }) => reason === "downtime")).toMatchObject([{ from: "2026-11-15" }]);
  });

  it.each([
    ["garmin", tier("enterprise")],
    ["polar", {}],
  ])("is fetched from %s where it can be", async (name, options) => {
    const scene = await settledAthlete("sqlite", name, options);
    const missed = await downForTwoDays(scene);
    expect(await scene.calendar()).toEqual([missed.id]);
    expect([await scene.unknown(), (await healthOf(scene)).missedPeriods]).toEqual([[], []]);
  });

  it("that is only a jump of the clock leaves no budget spent and no check put off", async () => {
    const scene = await settledAthlete("sqlite", "suunto");
    const { app, provider } = scene;
    provider.quota.calls = 1;
    await setClock(scene, 20 * DAY);
    app.clock.advance(MINUTE - 20 * DAY);
    const missed = scene.record();
    await setClock(scene, 0);
    await app.pass(9 * DAY, DAY);
    expect(await scene.calendar()).toEqual([missed.id]);
  });

  it("that is only a clock gone ahead and then behind spends no backfill, and is taken back", async () => {
    const scene = await settledAthlete("sqlite", "garmin", tier("enterprise"));
    const asked = scene.remote.calls.count("backfill");
    await trustedNow(scene.app.deps);
    for (const stepMs of [80 * DAY, -87 * DAY, 7 * DAY + MINUTE]) await setClock(scene, stepMs);
    expect([scene.remote.calls.count("backfill"), await scene.unknown()]).toEqual([asked, []]);
  });

  it("is also the time in which only a worker ran", async () => {
    const scene = await settledAthlete("sqlite", "garmin", tier("starter"));
    await scene.app.stop();
    const worker = await testApp("sqlite", { beside: scene.app, roles: { web: false, takesWebhooks: false } });
    await worker.pass(2 * HOUR, HOUR / 2);
    const app = await testApp("sqlite", { beside: scene.app });
    await app.pass(10 * MINUTE, 5 * MINUTE);
    expect((await healthOf({ app })).missedPeriods).toMatchObject([{ from: "2026-11-15T14:00:00.000Z", athletes: 1 }]);
  });

  it("stays unknown beyond the 30 days that Polar lists", async () => {
    const scene = await settledAthlete("sqlite", "polar");
    await setClock(scene, 35 * DAY);
    expect(await scene.unknown()).toMatchObject([{ from: "2026-11-15", to: "2026-11-20", pending: false }]);
  });

  it("is not a restart, nor a slow clock being set right", async () => {
    const scene = await settledAthlete("sqlite", "garmin", tier("starter"));
    for (const stepMs of [20 * MINUTE, -3 * DAY, 3 * DAY + MINUTE]) await setClock(scene, stepMs);
    expect(await scene.unknown()).toEqual([]);
  });

  it("that is only a jump of the clock erases no connection that is being refused", async () => {
    const scene = await settledAthlete(
      "sqlite",
      oneThat(({ eraseOnDisconnect }) => eraseOnDisconnect),
    );
    const kept = await scene.finish();
    scene.remote.inject({ kind: "revoked" });
    await scene.finish();
    await setClock(scene, 365 * DAY);
    await setClock(scene, MINUTE - 365 * DAY);
    expect(await scene.calendar()).toEqual([kept.id]);
    expect(await scene.connection()).toMatchObject({ state: "paused" });
  });
});

describe("a provider's health", () => {
  it("is not ok, nor is a connection's, while files cannot be stored", async () => {
    const scene = await settledAthlete("sqlite", "polar");
    await noteTrouble(scene.app.deps, { kind: "fileStore" }, "The disk is full.");
    const health = { code: "storageFailing", fault: "operator", canSync: false };
    expect([await healthOf(scene), await scene.connection()]).toMatchObject([{ health }, { health }]);
    expect(await scene.unknown()).toEqual([]);
  });

  it("shows a failure with its time, and clears it with no workout to help", async () => {
    const scene = await settledAthlete("sqlite", "garmin");
    const { app, remote } = scene;
    remote.inject({ kind: "error", on: "download", times: 3 });
    await scene.finish();
    expect(await healthOf(scene)).toMatchObject({
      health: { code: "callsFailing" },
      lastFailure: expect.stringContaining("503"),
      lastFailureAt: new Date(app.clock.now()).toISOString(),
    });
    await app.pass(HOUR / 6, MINUTE);
    expect(await healthOf(scene)).toMatchObject({ health: { code: "ok" }, lastFailure: null, lastFailureAt: null });
  });
});
