import { describe, expect, it } from "vitest";
import { steadyWeeks, storeLoads, storeWorkout } from "../calendar/figures/testing/workouts.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../platform/clock.ts";
import { generateFit } from "../simulator/fit/generate.ts";
import { upload } from "../sync/imports/testing/uploads.ts";
import { testApp } from "../testing/app.ts";
import { describeOnEngines } from "../testing/storage.ts";
import { consentAt, linkFor, PROVIDERS, sceneOf, settledAthlete } from "./testing/athlete.ts";

const TODAY = "2026-11-15";
const ENTERPRISE = { env: { LAPWING_GARMIN_TIER: "enterprise" } };
const WITH_HISTORY = { scopes: ["ACTIVITY_EXPORT", "HISTORICAL_DATA_EXPORT"] };

/** Through the consent page, with its boxes as they are offered unless the choice says otherwise. */
async function consent({ app, athleteId, provider, user }, choice = {}) {
  await consentAt(app, await linkFor(app, athleteId, { provider: provider.name }), {
    user,
    asOffered: true,
    ...choice,
  });
  await app.pass(20 * MINUTE, 5 * MINUTE);
}

async function newcomer(name, options = {}) {
  const app = await testApp("sqlite", { providers: [name], ...options });
  return sceneOf(app, name, await app.athlete(), app.sim.provider(name).addUnconnectedUser());
}

const planOn = ({ app, athleteId }, date) => app.ok("POST", `/v1/athletes/${athleteId}/plans`, { date, sport: "swim" });
const statusOn = async (scene, date) => (await planOn(scene, date)).status;
const reasons = async ({ app }) => (await app.ok("GET", "/v1/attention")).items.flatMap((entry) => entry.reasons);
const codes = async (scene) => (await reasons(scene)).map(({ code }) => code);

describe.each(PROVIDERS)("$name, with its consent page as offered", ({ name, history, reconciliation }) => {
  // Garmin's box for past workouts is offered unticked.
  const givesHistory = history.reachDays !== 0 && name !== "garmin";

  it("makes known just the past days that it gave, and says why of the rest", async () => {
    const scene = await newcomer(name);
    const { app, athleteId } = scene;
    const past = scene.record({ start: app.clock.now() - 5 * DAY });
    await consent(scene);

    const { history: progress } = await scene.connection();
    expect([progress.state, progress.shortfall === null]).toEqual(["done", givesHistory]);
    expect(await scene.calendar()).toEqual(givesHistory ? [past.id] : []);
    expect((await app.ok("GET", `/v1/athletes/${athleteId}/unknown-days`)).items).toMatchObject([
      { from: null, to: givesHistory ? "2026-09-16" : TODAY, reason: "beforeConnection", pending: false },
    ]);
    await scene.finish();
    expect(await statusOn(scene, "2026-11-13")).toBe(givesHistory ? "missed" : "nothingUploaded");
  });

  it("tells of a revocation, counts no rest after it, and fetches on reconnecting what it can", async () => {
    const scene = await settledAthlete("sqlite", name);
    const { app, remote, user, athleteId } = scene;
    await scene.finish();
    await remote.revoke(user).then(app.settle);
    await app.pass(DAY, DAY);
    const missed = scene.record();
    await app.pass(2 * DAY, DAY);

    expect(await scene.events("connection.needsAttention")).toHaveLength(1);
    expect(await reasons(scene)).toMatchObject([
      { code: "connectionBroken", params: { health: { fault: "athlete" } } },
    ]);
    expect((await app.ok("GET", "/v1/roster")).items).toMatchObject([{ sync: { state: "broken" } }]);
    expect(await statusOn(scene, "2026-11-17")).toBe("cannotSync");
    const [day] = (await app.ok("GET", `/v1/athletes/${athleteId}/training?from=2026-11-17`)).items;
    expect(day).toMatchObject({ load: null, unknown: expect.stringMatching(/revoked|paused/) });

    await consent(scene);
    expect((await scene.calendar()).includes(missed.id)).toBe(givesHistory);
    expect(await scene.unknown()).toMatchObject(givesHistory ? [] : [{ to: "2026-11-18", pending: false }]);
    expect(await codes(scene)).not.toContain("connectionBroken");
  });

  it("loses no day and no warning to a refusal during which the workout was announced", async () => {
    const scene = await settledAthlete("sqlite", name);
    const { app, remote, athleteId } = scene;
    const loads = [...steadyWeeks(4), 100, 100, 100, 100, 100, 100, 100];
    await storeLoads(app.deps, athleteId, "2026-11-14", loads, () => ({
      source: reconciliation?.recheck ? "upload" : name,
    }));
    await app.pass(HOUR, HOUR);
    const refusal = remote.inject({ kind: "revoked" });
    const workout = await scene.finish();
    expect(await codes(scene)).toEqual(expect.arrayContaining(["loadJump", "connectionBroken"]));

    await app.pass(14 * SECOND, 14 * SECOND);
    refusal.clear();
    await consent(scene);
    expect(await scene.calendar()).toContain(workout.id);
    expect(await scene.unknown()).toEqual([]);
    expect((await app.ok("GET", "/v1/roster")).items).toMatchObject([{ figures: { incomplete: [] } }]);
    expect(await codes(scene)).toContain("loadJump");
  });
});

describe("Garmin's history", () => {
  it("ends at once when it is refused, and is asked for again once the athlete allows it", async () => {
    const scene = await newcomer("garmin", ENTERPRISE);
    const { app, athleteId, user } = scene;
    const past = scene.record({ start: app.clock.now() - 5 * DAY });
    await consentAt(app, await linkFor(app, athleteId, { provider: "garmin" }), { user, asOffered: true });
    await app.settle();
    expect((await scene.connection()).history).toMatchObject({ state: "done", shortfall: { reason: "notAllowed" } });

    const first = await scene.finish();
    await app.pass(20 * MINUTE, 10 * MINUTE);
    await consent(scene, WITH_HISTORY);
    expect(await scene.calendar()).toEqual([past.id, first.id]);
    expect(await statusOn(scene, "2026-11-02")).toBe("missed");
    expect(await statusOn(scene, "2026-10-02")).toBe("nothingUploaded");
  });
});

describeOnEngines("unknown days", (engine) => {
  async function afterBreak() {
    const scene = await settledAthlete(engine, "polar");
    await scene.finish();
    await scene.remote.revoke(scene.user);
    await scene.app.pass(4 * DAY, DAY);
    return { ...scene, path: `/v1/athletes/${scene.athleteId}` };
  }
  const spans = async (scene) => (await scene.unknown()).map(({ from, to }) => [from, to]);

  it("become rest on the athlete's word, though not today while workouts still cannot arrive", async () => {
    const scene = await afterBreak();
    const { app, path } = scene;
    const days = { from: "2026-11-17", to: "2026-11-25" };
    for (const _ of [1, 2]) await app.ok("POST", `${path}/rest-days`, days);
    expect(await spans(scene)).toEqual([
      [TODAY, "2026-11-16"],
      ["2026-11-19", null],
    ]);
    expect(await statusOn(scene, "2026-11-18")).toBe("missed");

    await app.ok("DELETE", `${path}/rest-days?${new URLSearchParams(days)}`);
    expect(await spans(scene)).toEqual([[TODAY, null]]);
    expect((await app.call("POST", `${path}/rest-days`, { from: days.to, to: days.from })).status).toBe(400);
  });

  it("become known from the first to the last workout of an import", async () => {
    const scene = await afterBreak();
    await consent(scene);
    const fileOf = (day) => generateFit({ start: `${day}T08:00:00Z`, durationS: 120 });
    await upload(scene.app, scene.athleteId, { "a.fit": fileOf("2026-11-14"), "b.fit": fileOf("2026-11-17") });
    expect(await spans(scene)).toEqual([["2026-11-18", "2026-11-19"]]);
  });

  it("leave alone a log that is kept by hand, before a connection and after it", async () => {
    const app = await testApp(engine, { providers: ["polar"] });
    const scene = sceneOf(app, "polar", await app.athlete(), app.sim.provider("polar").addUnconnectedUser());
    const log = (start) => storeWorkout(app.deps, scene.athleteId, { start, source: "upload" });
    for (const start of ["2026-11-02", "2026-11-12"]) await log(start);
    await consent(scene);
    const all = async () => (await app.ok("GET", `/v1/athletes/${scene.athleteId}/unknown-days`)).items;
    expect(await all()).toMatchObject([{ to: "2026-11-01" }, { from: "2026-11-13", to: TODAY }]);

    await app.ok("DELETE", `/v1/connections/${(await scene.connection()).id}`);
    app.clock.advance(6 * DAY);
    expect(await scene.unknown()).toMatchObject([{ reason: "disconnected", from: TODAY, to: null }]);
    await log("2026-11-18");
    expect(await spans(scene)).toEqual([[TODAY, "2026-11-17"]]);
  });
});

it("takes no day for rest whose past workout is a dead letter, until that is replayed", async () => {
  const app = await testApp("sqlite", { providers: ["suunto"] });
  const scene = sceneOf(app, "suunto", await app.athlete(), app.sim.provider("suunto").addUser());
  const { athleteId, remote, user } = scene;
  const stuck = async () =>
    (await app.ok("GET", `/v1/athletes/${athleteId}/unknown-days`)).items.filter(({ reason }) => reason === "stuck");
  const past = scene.record({ start: app.clock.now() - 5 * DAY });
  const refusal = remote.inject({ kind: "error", on: "download", status: 400 });
  await app.ok("POST", `/v1/athletes/${athleteId}/connections`, { provider: "suunto", ...user }).then(app.settle);
  expect(await stuck()).toMatchObject([{ from: "2026-11-10", to: "2026-11-10", pending: false }]);

  refusal.clear();
  const [letter] = (await app.ok("GET", "/v1/dead-letters")).items;
  await app.ok("POST", `/v1/dead-letters/${letter.id}/replay`).then(app.settle);
  expect([await scene.calendar(), await stuck()]).toEqual([[past.id], []]);
});
