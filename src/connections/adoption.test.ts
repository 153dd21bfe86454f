import { describe, expect, it } from "vitest";
import { DAY, HOUR } from "../platform/clock.ts";
import { testApp } from "../testing/app.ts";
import { describeOnEngines } from "../testing/storage.ts";
import { deadLetters, namesOf, sceneOf } from "./testing/athlete.ts";

const [first, second, third] = namesOf();

function adopt(app, athleteId, provider, user = app.sim.provider(provider).addUser()) {
  return app.call("POST", `/v1/athletes/${athleteId}/connections`, { provider, ...user });
}

describe.each(namesOf())("adopting %s tokens", (name) => {
  it("loses no workout from before, during or after the move", async () => {
    const app = await testApp("sqlite", { providers: [name] });
    const scene = sceneOf(app, name, await app.athlete(), app.sim.provider(name).addUser());
    const { remote, athleteId, user } = scene;
    await app.pass(2 * DAY, DAY);
    // The old system was told of this one.
    const before = scene.record({ start: app.clock.now() - DAY });
    // The webhooks now come here, but the tokens, which have expired, are yet to be adopted.
    const during = await scene.finish();
    await app.pass(3 * HOUR, 3 * HOUR);

    expect((await adopt(app, athleteId, name, user)).status).toBe(201);
    const after = await scene.finish();
    await app.pass(2 * HOUR, HOUR);
    expect(await scene.calendar()).toEqual([before.id, during.id, after.id]);
    expect(await deadLetters(app)).toEqual([]);

    // The script is run again, with tokens that Lapwing has since replaced.
    expect((await adopt(app, athleteId, name, user)).status).toBe(409);
    await app.pass(DAY, DAY);
    await scene.finish();
    expect(await scene.calendar()).toHaveLength(4);
    expect(remote.users()).toMatchObject([{ connected: true }]);
  });

  it("calls no tokens good until the provider has accepted them", async () => {
    const app = await testApp("sqlite", { providers: [name] });
    const remote = app.sim.provider(name);
    const garbage = { ...remote.addUser(), accessToken: "garbage", refreshToken: "garbage" };
    for (const [user, verdict] of [
      [garbage, "reconnectNeeded"],
      [remote.addUser(), "ok"],
    ]) {
      const scene = sceneOf(app, name, await app.athlete(), user);
      expect((await adopt(app, scene.athleteId, name, user)).body.health.code).toBe("unconfirmed");
      await app.settle();
      expect((await scene.connection()).health.code).toBe(verdict);
    }
  });

  it("syncs the next workout however history fails", async () => {
    const app = await testApp("sqlite", { providers: [name] });
    for (const status of [400, 401, 403, 503, 429]) {
      const scene = sceneOf(app, name, await app.athlete(), app.sim.provider(name).addUser());
      const { remote, athleteId, user } = scene;
      const faults = ["list", "backfill"].map((on) => remote.inject({ kind: "error", on, status, user }));
      await adopt(app, athleteId, name, user).then(app.settle);
      expect(faults.some(({ hits }) => hits > 0)).toBe(true);

      const workout = await scene.finish();
      expect({ status, activities: await app.activities(athleteId) }).toMatchObject({
        status,
        activities: [{ recordings: [{ sourceId: workout.id, originals: [{}] }] }],
      });
    }
  });
});

describe("adopting tokens", () => {
  it("calls no provider, and takes an id as a number or says why it cannot", async () => {
    const app = await testApp("sqlite", { roles: { worker: false } });
    const [athleteId, tokens] = [await app.athlete(), { accessToken: "made-up\n", refreshToken: "" }];
    const faultOf = async (changes) =>
      (await adopt(app, athleteId, first, { providerUserId: 7, ...tokens, ...changes })).body.detail;
    expect(await faultOf({ providerUserId: 2 ** 53 + 2 })).toMatch(/providerUserId.*as text/);
    expect(await faultOf({ expiresAt: 1794761200 })).toMatch(/expiresAt.*ISO 8601/);
    expect(await faultOf({ accessToken: "Bearer made-up" })).toMatch(/accessToken.*token alone/);
    expect(await faultOf({ provider: "abacus" })).toContain(`Use ${namesOf().join(", ")}`);

    const adopted = await adopt(app, athleteId, first, {
      providerUserId: 7,
      ...tokens,
      expiresAt: "2026-11-16T09:00:00+01:00",
    });
    expect(adopted.status).toBe(201);
    expect((await adopt(app, await app.athlete(), first, { providerUserId: "7", ...tokens })).status).toBe(409);
    expect(app.sim.provider(first).calls.count()).toBe(0);
  });
});

describeOnEngines("one source for an athlete", (engine) => {
  it("holds when several are adopted at once", async () => {
    const app = await testApp(engine);
    const athleteId = await app.athlete();
    const answers = await Promise.all([first, first, second, third].map((name) => adopt(app, athleteId, name)));
    expect(answers.map(({ status }) => status).sort()).toEqual([201, 409, 409, 409]);
  });

  it("can be lifted and put back without breaking a connection or letting one more in", async () => {
    const strict = await testApp(engine);
    const loose = await testApp(engine, { beside: strict, env: { LAPWING_SEVERAL_SOURCES: "true" } });
    const athleteId = await strict.athlete();
    const original = await adopt(strict, athleteId, first);
    const user = strict.sim.provider(second).addUser();
    expect((await adopt(strict, athleteId, second, user)).status).toBe(409);
    expect((await adopt(loose, athleteId, second, user)).status).toBe(201);
    expect((await adopt(loose, athleteId, second)).status).toBe(409);
    await loose.stop();

    await strict.ok("DELETE", `/v1/connections/${original.body.id}`);
    expect((await adopt(strict, athleteId, third)).status).toBe(409);
    expect(await strict.deps.db.selectFrom("connections").select("slot").execute()).toEqual([{ slot: "only" }]);
    const scene = sceneOf(strict, second, athleteId, user);
    const workout = await scene.finish();
    await strict.pass(HOUR, HOUR);
    expect(await scene.calendar()).toEqual([workout.id]);
  });
});
