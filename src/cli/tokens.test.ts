import { expect, it } from "vitest";
import { DAY } from "../platform/clock.ts";
import { testApp } from "../testing/app.ts";
import { lapwing } from "../testing/process.ts";

it("gives back tokens that it has renewed, with which another system goes on syncing", async () => {
  const app = await testApp("sqlite", { providers: ["strava"] });
  const { athleteId, user } = await app.connected("strava", { externalId: "42" });
  const adopted = user.accessToken;
  await app.pass(DAY, DAY);
  await app.sim.provider("strava").finish(user, { durationS: 60 });
  await app.settle();
  await app.stop();

  const { externalId, athleteId: whose, ...row } = JSON.parse((await lapwing(["tokens"], app.env).ended).stdout);
  expect([whose, externalId, row.accessToken === adopted]).toEqual([athleteId, "42", false]);

  const other = await testApp("sqlite", { providers: [], clock: app.clock, env: app.sim.settings(["strava"]) });
  const there = await other.athlete();
  await other.ok("POST", `/v1/athletes/${there}/connections`, row);
  await other.pass(DAY, DAY);
  expect(await other.activities(there)).toHaveLength(1);
});
