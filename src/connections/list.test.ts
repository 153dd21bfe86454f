import { expect, it } from "vitest";
import { testApp } from "../testing/app.ts";
import { signedIn } from "../testing/people.ts";
import { describeOnEngines } from "../testing/storage.ts";
import { namesOf } from "./testing/athlete.ts";

describeOnEngines("the list of connections", (engine) => {
  it("is filtered by health, in pages, among the athletes whom the caller may see", async () => {
    const [provider, other] = namesOf();
    const app = await testApp(engine, { providers: [provider] });
    const coach = await signedIn(app, ["coach"]);
    const coached = await coach.ok("POST", "/v1/athletes", { name: "Made-up Ana", timeZone: "UTC" });
    const dead = { accessToken: "garbage", refreshToken: "garbage" };
    const ids = [];
    for (const [athleteId, tokens] of [[await app.athlete(), dead], [await app.athlete()], [coached.id, dead]]) {
      const grant = { provider, ...app.sim.provider(provider).addUser(), ...tokens };
      ids.push((await app.ok("POST", `/v1/athletes/${athleteId}/connections`, grant)).id);
    }
    await app.settle();
    const list = (query, caller = app) => caller.ok("GET", `/v1/connections?${query}`);
    const listed = async (...asked) => (await list(...asked)).items.map(({ id }) => id);

    expect(await listed("")).toEqual(ids);
    expect(await listed(`health=ok&provider=${provider}`)).toEqual([ids[1]]);
    expect(await listed(`provider=${other}`)).toEqual([]);
    for (const query of ["health=reconnectNeeded", "fault=athlete", "canSync=false"]) {
      const first = await list(`${query}&limit=1`);
      const second = await list(`${query}&limit=1&cursor=${first.nextCursor}`);
      expect([first, second]).toMatchObject([
        { items: [{ id: ids[0] }] },
        { items: [{ id: ids[2] }], nextCursor: null },
      ]);
      expect(first.items[0].version).toBeGreaterThan(0);
    }
    expect(await listed("", coach)).toEqual([ids[2]]);
    expect((await app.call("GET", "/v1/connections?health=broken")).status).toBe(400);
  });
});
