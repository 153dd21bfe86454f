import { expect, it } from "vitest";
import { consentAt, deadLetters, linkFor, settledAthlete } from "../../connections/testing/athlete.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../time.ts";

const ON = { env: { LAPWING_POLAR_V4_HISTORY: "true" } };
const LINK = { provider: "polar", purpose: "history" };

async function withPast(options, ...inputs) {
  const scene = await settledAthlete("sqlite", "polar", options);
  const { app, athleteId, user } = scene;
  const past = inputs.map(({ days, ...input }) => {
    const start = app.clock.now() - days * DAY_MS;
    return scene.record({ start, uploadedAt: start + HOUR_MS, ...input });
  });
  await app.ok("POST", `/v1/connections/${(await scene.connection()).id}/history`, { from: "2025-01-01" });
  await app.settle();
  const consent = async (choice?) => consentAt(app, await linkFor(app, athleteId, LINK), { user, ...choice });
  return { ...scene, past, consent };
}

it("offers no second consent unless the operator opts in", async () => {
  const { app, athleteId, connection } = await withPast({});
  expect((await connection()).history).toMatchObject({ furthestDays: 0, needsConsent: false });
  expect((await app.call("POST", `/v1/athletes/${athleteId}/connect-links`, LINK)).status).toBe(409);
});

it("brings the past with its samples after a second consent, and then forgets the tokens", async () => {
  const run = {
    days: 80,
    utcOffsetS: -11 * 3600,
    home: { lat: -14, lon: -170 },
    durationS: 600,
    pauses: [{ atS: 200, forS: 100 }],
  };
  const inputs = [{ days: 200 }, run, { days: 30, sport: "triathlon", durationS: 900 }, { days: 5, manual: true }];
  const { app, athleteId, connection, consent, past, finish } = await withPast(ON, ...inputs);
  await finish();
  expect((await connection()).history).toMatchObject({ stored: 0, furthestDays: null, needsConsent: true });
  expect((await consent({ allow: false })).status).toBe(400);
  expect((await consent()).html).toContain("past workouts");
  await app.settle();

  const [, typed, triathlon, stored, ...others] = await app.activities(athleteId);
  expect([typed.activeS, triathlon.legs.length, others]).toEqual([120, 5, []]);
  const { start, distanceM, avgHr } = past[1].summary;
  expect(stored).toMatchObject({
    sport: "run",
    startTime: new Date(start).toISOString(),
    utcOffsetS: run.utcOffsetS,
    activeS: 600,
    avgHr,
  });
  expect(stored.distanceM).toBeCloseTo(distanceM, 0);
  expect(stored.recordings).toMatchObject([{ device: "Polar Vantage V3", originals: [{}] }]);
  expect((await connection()).history).toMatchObject({ state: "done", stored: 3, needsConsent: false });

  await app.pass(2 * HOUR_MS, HOUR_MS);
  expect((await connection()).history.needsConsent).toBe(true);
  await consent().then(app.settle);
  expect((await app.activities(athleteId)).map(({ recordings }) => recordings.length)).toEqual([1, 1, 1, 1]);
});

it("leaves the connection healthy when v4 fails or refuses, and loses nothing to either", async () => {
  const { app, athleteId, remote, connection, consent } = await withPast(ON, { days: 20 });
  const withFile = async () =>
    (await app.activities(athleteId)).map(({ recordings }) => recordings[0].originals.length);
  const refusal = remote.inject({ kind: "revoked", on: "streams" });
  await consent().then(app.settle);
  expect(await withFile()).toEqual([0]);
  expect(await connection()).toMatchObject({ state: "active", history: { needsConsent: true } });

  refusal.clear();
  remote.inject({ kind: "error", on: "streams", forMs: 90 * MINUTE_MS });
  await consent();
  await app.pass(80 * MINUTE_MS, 10 * MINUTE_MS);
  expect((await app.ok("GET", "/v1/providers/health")).items[0]).toMatchObject({
    health: { code: "ok" },
    lastFailure: null,
  });
  expect((await connection()).health.canSync).toBe(true);
  await app.pass(4 * HOUR_MS, HOUR_MS);
  expect([await withFile(), await deadLetters(app)]).toEqual([[1], []]);
});
