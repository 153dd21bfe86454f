import { expect, it } from "vitest";
import { countingQueries } from "../../calendar/figures/testing/queries.ts";
import { steadyWeeks, storeLoads, storeWorkout } from "../../calendar/figures/testing/workouts.ts";
import { pause } from "../../connections/pause.ts";
import { DAY } from "../../platform/clock.ts";
import { ANY_KEY } from "../../recovery/sight.ts";
import { testApp } from "../../testing/app.ts";
import { describeOnEngines } from "../../testing/storage.ts";
import { listAttention } from "./attention.ts";
import { listRoster } from "./roster.ts";
import { emptyShelves } from "./shelves.ts";

const TODAY = "2026-11-15";

async function club(engine) {
  const app = await testApp(engine, { roles: { worker: false } });
  return {
    app,
    async member(name, loads, profile = {}) {
      const { athleteId } = await app.connected("polar", { name, ...profile });
      await storeLoads(app.deps, athleteId, TODAY, loads, (load) => ({ distanceM: 200 * load }));
      return athleteId;
    },
    plan: (id, date) => app.ok("POST", `/v1/athletes/${id}/plans`, { date, sport: "run" }),
    async attention() {
      const { items } = await app.ok("GET", "/v1/attention");
      return items.map(({ name, reasons }) => [name, ...reasons.map(({ code }) => code)]);
    },
  };
}

describeOnEngines("the roster and the attention list", (engine) => {
  it("shows each athlete's own day, week, last activity and source", async () => {
    const { app, member, plan } = await club(engine);
    const id = await member("Steady", steadyWeeks(6));
    for (const date of ["2026-11-08", "2026-11-09", "2026-11-10", TODAY]) await plan(id, date);
    await app.athlete({ name: "New", timeZone: "Pacific/Auckland" });

    const first = await app.ok("GET", "/v1/roster?limit=1");
    const [{ injuryRisk, ...figures }] = (await app.ok("GET", `/v1/athletes/${id}/training?from=${TODAY}`)).items;
    expect(first.items).toMatchObject([
      {
        name: "Steady",
        figures: { ...figures, acwr: 1, injuryRisk: { score: injuryRisk.score, band: "low" } },
        week: { from: "2026-11-09", planned: 3, done: 2, missed: 1, activities: 5, load: 280 },
        lastActivity: { localDate: TODAY, sport: "run" },
        sync: { state: "ok" },
        attribution: [{ provider: "polar", text: "Polar" }],
      },
    ]);
    expect((await app.ok("GET", `/v1/roster?cursor=${first.nextCursor}`)).items).toMatchObject([
      {
        figures: { date: "2026-11-16", form: null, injuryRisk: { score: null, band: null } },
        week: { from: "2026-11-16", planned: 0 },
        lastActivity: null,
        sync: { state: "notConnected" },
      },
    ]);
  });

  it("sets the week's planned load and time against what was done, estimating as the projection does", async () => {
    const { app } = await club(engine);
    app.clock.advance(DAY);
    const id = await app.athlete();
    const path = `/v1/athletes/${id}`;
    // 80 an hour at 12 km/h, last week and on this Monday.
    for (const date of ["2026-11-12", "2026-11-14", "2026-11-16"]) {
      const run = { sport: "run", startTime: `${date}T08:00:00Z`, activeS: 1800, distanceM: 6000, rpe: 8 };
      await app.ok("POST", `${path}/activities`, run);
    }
    for (const plan of [
      { date: "2026-11-16", sport: "run", durationS: 2000, load: 45 },
      { date: "2026-11-18", sport: "run", distanceM: 18_000 },
      { date: "2026-11-19", sport: "swim" },
      { date: "2026-11-22", sport: "ride", durationS: 7200 },
      { date: "2026-11-23", sport: "ride", load: 500 },
    ]) {
      await app.ok("POST", `${path}/plans`, plan);
    }
    const [{ week }] = (await app.ok("GET", "/v1/roster")).items;
    expect(week).toMatchObject({ plannedLoad: 45 + 120 + 100, plannedDurationS: 2000 + 5400 + 7200 });
    expect(week).toMatchObject({ planned: 4, done: 1, activities: 1, load: 40, activeS: 1800 });
    const { items } = await app.ok("GET", `${path}/training?from=2026-11-17&to=2026-11-22`);
    expect(items.map(({ load }) => load)).toEqual([0, 120, 0, 0, 0, 100]);
  });

  it("gives each reason, most pressing first, and leaves out whoever is well", async () => {
    const { app, member, plan, attention } = await club(engine);
    await member("Steady", steadyWeeks(5));
    const quiet = await member("Quiet", [50, 0, 0, 0, 0, 0, 0, 0]);
    await plan(quiet, "2026-11-12");
    await plan(await member("Skipped", [50, 0, 50]), "2026-11-14");
    await member("Eager", [...steadyWeeks(5), 80, 80, 80, 80, 80, 80, 180]);
    const hurt = await member("Hurt", [...steadyWeeks(5), 0, 0, 0, 0, 0, 0, 0]);
    const injury = await app.ok("POST", `/v1/athletes/${hurt}/injuries`, { kind: "injury", startDate: "2026-11-09" });

    expect(await attention()).toEqual([
      ["Hurt", "injuryReported"],
      ["Eager", "riskUp", "loadJump"],
      ["Skipped", "missedWorkout"],
      ["Quiet", "silent"],
    ]);
    const { nextCursor } = await app.ok("GET", "/v1/attention?limit=3");
    expect(await app.ok("GET", `/v1/attention?cursor=${nextCursor}`)).toMatchObject({
      items: [
        { reasons: [{ params: { days: 7, lastDate: "2026-11-08" }, text: "No workout has arrived for 7 days." }] },
      ],
      nextCursor: null,
    });
    await app.ok("PATCH", `/v1/injuries/${injury.id}`, { endDate: TODAY });
    expect(await attention()).toContainEqual(["Hurt", "silent"]);
  });

  it("treats days lost to a broken connection as unknown: no rest, nothing missed, and no warning hidden", async () => {
    const { app, member, plan, attention } = await club(engine);
    const id = await member("Cut off", [...steadyWeeks(5), 80, 80, 120, 120, 120, 120, 180]);
    const planned = await plan(id, "2026-11-16");
    app.clock.advance(2 * DAY);
    expect(await attention()).toEqual([["Cut off", "riskUp", "loadJump", "missedWorkout"]]);

    const connection = await app.deps.db.selectFrom("connections").selectAll().executeTakeFirstOrThrow();
    await pause(app.deps, connection, {
      capability: "workouts",
      trouble: "reconnectNeeded",
      note: "The grant was refused.",
    });
    expect(await attention()).toEqual([["Cut off", "riskUp", "loadJump", "connectionBroken"]]);
    expect((await app.ok("GET", `/v1/plans/${planned.id}`)).status).toBe("cannotSync");
    const [{ figures, sync, week }] = (await app.ok("GET", "/v1/roster")).items;
    expect(figures).toMatchObject({ load: null, missing: { load: { reason: "unknownDay" } } });
    expect(figures.incomplete).toEqual(expect.arrayContaining(["fitness", "acwr", "injuryRisk"]));
    expect(sync).toMatchObject({ state: "broken", connections: [{ health: { code: "reconnectNeeded" } }] });
    expect(week).toMatchObject({ planned: 1, missed: 0 });
    app.clock.advance(10 * DAY);
    expect(await attention()).toEqual([["Cut off", "connectionBroken"]]);
  });

  it("gives a newcomer a week before calling them silent", async () => {
    const { app, member, attention } = await club(engine);
    await member("New", []);
    expect(await attention()).toEqual([]);
    app.clock.advance(7 * DAY);
    expect(await attention()).toEqual([["New", "silent"]]);
  });

  it("takes as many queries for twenty athletes as for one", async () => {
    const { app, plan } = await club(engine);
    const everyone = app.deps.db.selectFrom("athletes").select("athletes.id");
    async function queriesAfterAdding(count) {
      for (let added = 0; added < count; added++) {
        const id = await app.athlete();
        await Promise.all(["2025-11-15", TODAY].map((start) => storeWorkout(app.deps, id, { start })));
        await plan(id, TODAY);
        await app.ok("PATCH", `/v1/athletes/${id}`, { recovery: "shared" });
        await app.ok("PUT", `/v1/athletes/${id}/check-ins/${TODAY}`, { pain: { where: ["knee"] } });
      }
      const { deps, queries } = countingQueries({ ...app.deps, shelves: emptyShelves() });
      await listRoster(deps, ANY_KEY, everyone, { limit: 500 });
      await listAttention(deps, ANY_KEY, everyone, { limit: 500 });
      return queries();
    }
    const forOne = await queriesAfterAdding(1);
    expect(forOne).toBeGreaterThan(0);
    expect(await queriesAfterAdding(19)).toBe(forOne);
  });
});
