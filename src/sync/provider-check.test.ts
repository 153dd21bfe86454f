import { expect, it } from "vitest";
import { connectByKey, KEYED, keyedAthlete, namesOf, settledAthlete } from "../connections/testing/athlete.ts";
import { checkProvider } from "./provider-check.ts";

async function check({ app, provider }) {
  const steps = [];
  await checkProvider(app.deps, provider, undefined, (step) => steps.push(step));
  return steps;
}

it.each(namesOf())("checks %s with calls that change nothing, and tells nothing personal", async (name) => {
  const scene = await settledAthlete("sqlite", name);
  const { remote, provider, user, athleteId } = scene;
  const workout = scene.record({ name: "Secret loop", device: "Secret watch" });
  if (provider.grants.renewal) remote.expireToken(user);
  const before = remote.calls.recent().length;
  const steps = await check(scene);

  expect(steps.filter(({ verdict }) => verdict === "fail")).toEqual([]);
  expect(steps.at(-1)).toMatchObject(
    provider.reconciliation ? { topic: "decode", message: expect.stringContaining("heartRate") } : { topic: "list" },
  );
  const calls = remote.calls.recent().slice(before);
  expect(
    calls.filter(({ method, kind }) => kind === "backfill" || (method !== "GET" && !/refresh|token/.test(kind))),
  ).toEqual([]);
  expect(await scene.calendar()).toEqual([]);
  const secrets = ["Secret", workout.id, athleteId, ...Object.values(user), ...Object.values(remote.tokensOf(user))];
  expect(secrets.filter((secret) => JSON.stringify(steps).includes(secret))).toEqual([]);
});

it.each(KEYED.map(({ name }) => name))("checks a connection by a key of %s, and tells nothing of it", async (name) => {
  const scene = await keyedAthlete("sqlite", name);
  const { app, remote, user } = scene;
  await connectByKey(scene).then(app.settle);
  const workout = scene.record({ name: "Secret loop", device: "Secret watch" });
  const steps = await check(scene);
  expect(steps.filter(({ verdict }) => verdict !== "ok")).toEqual([]);
  expect(steps.at(-1)).toMatchObject({ topic: "decode", message: expect.stringContaining("heartRate") });
  expect(await scene.calendar()).toEqual([]);
  const secrets = ["Secret", workout.id, user.providerUserId, remote.byKey(user).apiKey ?? "GCDC"];
  expect(secrets.filter((secret) => JSON.stringify(steps).includes(secret))).toEqual([]);
});

it("says why nothing comes from a log that is fed by Strava alone", async () => {
  const scene = await keyedAthlete("sqlite", "intervals");
  await connectByKey(scene);
  scene.record({ device: "Strava" });
  expect((await check(scene)).at(-2)).toMatchObject({ message: expect.stringMatching(/1 more.*Strava/) });
});

it("names the step and the field that fail, and pauses no one", async () => {
  const scene = await settledAthlete("sqlite", "strava");
  const { app, remote } = scene;
  remote.inject({ kind: "garble", field: "average_heartrate" });
  await scene.finish();
  expect(await scene.calendar()).toHaveLength(1);
  const [{ surprises }] = (await app.ok("GET", "/v1/providers/health")).items;
  expect(surprises).toMatchObject([{ code: "unreadField", about: "average_heartrate" }]);

  remote.inject({ kind: "error", on: "streams", status: 502 });
  expect((await check(scene)).slice(-3)).toMatchObject([
    { verdict: "fail", topic: "file", message: "Strava answered 502 when asked for the streams. (transient)" },
    { topic: "replies", message: expect.stringContaining('"average_heartrate"') },
    { topic: "replies", message: expect.stringContaining('"[].average_heartrate"') },
  ]);

  remote.inject({ kind: "revoked" });
  expect((await check(scene))[1]).toMatchObject({ verdict: "fail", topic: "grant" });
  expect((await scene.connection()).state).toBe("active");
});
