import { expect, it } from "vitest";
import { testApp } from "../../testing/app.ts";
import { describeOnEngines } from "../../testing/storage.ts";

const outcomes = (rows) => rows.map(({ result, problem }) => problem?.rule ?? result);

describeOnEngines("a migration in batches", (engine) => {
  it("adopts athletes and their tokens with a result for each row, and changes nothing when run again", async () => {
    const app = await testApp(engine, { providers: ["polar"] });
    const profile = (externalId, more) => ({ externalId, name: "Made-up athlete", timeZone: "UTC", ...more });
    const rows = [profile("1"), profile("2"), profile("3", { timeZone: "Mars" }), profile("4", { birthYear: 2999 })];
    const adopt = async (athletes) => (await app.ok("POST", "/v1/athletes/batch", { athletes })).athletes;
    const athletes = await adopt(rows);
    expect(outcomes(athletes)).toEqual(["created", "created", "notTimeZone", "bornInFuture"]);
    expect(await adopt([rows[0], profile("2", { sex: "female" })])).toMatchObject([
      { result: "unchanged", athleteId: athletes[0].athleteId },
      { result: "updated", athleteId: athletes[1].athleteId },
    ]);

    const polar = app.sim.provider("polar");
    const user = polar.addUser();
    const connections = [athletes[0].athleteId, athletes[1].athleteId, "unknown", undefined].map((athleteId) => ({
      athleteId,
      provider: "polar",
      ...user,
    }));
    for (const first of ["created", "unchanged"]) {
      const reply = await app.ok("POST", "/v1/connections/batch", { connections });
      expect(outcomes(reply.connections)).toEqual([first, "accountTaken", "notFound", "required"]);
    }
    await polar.finish(user);
    await app.settle();
    expect(await app.activities(athletes[0].athleteId)).toHaveLength(1);
  });

  it("stores, replaces and deletes plans by the app's ids", async () => {
    const app = await testApp(engine, { providers: [] });
    const path = `/v1/athletes/${await app.athlete()}/plans`;
    const run = { date: "2026-11-20", sport: "run" };
    const [a, b] = [
      { ...run, externalId: "a", name: "Long", durationS: 5400 },
      { ...run, externalId: "b", workout: "30 min easy" },
    ];
    const send = (body) => app.ok("POST", `${path}/batch`, body);
    const { plans } = await send({ plans: [a, b, a, { ...a, externalId: "c", date: "2040-01-01" }] });
    expect(outcomes(plans)).toEqual(["created", "created", "listedTwice", "dateOutOfRange"]);
    expect(outcomes((await send({ plans: [a, b] })).plans)).toEqual(["unchanged", "unchanged"]);
    expect((await app.call("POST", path, a)).body.code).toBe("planIdTaken");

    const reply = await send({ plans: [{ ...run, externalId: "a", distanceM: 5000 }], deleted: ["b", "unknown"] });
    expect(outcomes([...reply.plans, ...reply.deleted])).toEqual(["updated", "deleted", "unchanged"]);
    expect((await app.ok("GET", path)).items).toMatchObject([
      { id: plans[0].planId, externalId: "a", name: null, durationS: null, distanceM: 5000 },
    ]);
    await app.ok("PATCH", `/v1/plans/${plans[0].planId}`, { externalId: "b" });
    expect((await app.ok("POST", `/v1/plans/${plans[1].planId}/restore`)).externalId).toBeNull();
  });
});
