import { expect, it } from "vitest";
import { everythingStored } from "../connections/testing/athlete.ts";
import { iso } from "../platform/clock.ts";
import { testApp } from "../testing/app.ts";
import { signedIn } from "../testing/people.ts";
import { describeOnEngines } from "../testing/storage.ts";
import { addDays } from "../training/dates.ts";
import { recordReadings } from "./record.ts";
import { readRecovery } from "./series.ts";
import { ANY_KEY } from "./sight.ts";

const DATE = "2026-11-10";
const reading = (value, more = {}) => ({ date: DATE, measure: "sleepS", value, method: "asleep", rank: [], ...more });

async function start(engine, providers = []) {
  const app = await testApp(engine, { providers });
  const athleteId = providers[0] ? (await app.connected(providers[0])).athleteId : await app.athlete();
  const own = `/v1/athletes/${athleteId}`;
  const copy = new Map();
  let cursor = "";
  return {
    ...{ app, athleteId, own },
    record: (source, readings, more = {}) =>
      app.deps.db.transact((tx) =>
        recordReadings(app.deps, tx, { athleteId, source, readings, mode: "pushed", cause: "live", ...more }),
      ),
    day: async (date = DATE) => (await app.ok("GET", `${own}/recovery?from=${date}&to=${date}`)).items[0],
    /** The nights that a reader of the change feed holds, once it has caught up. */
    async copied() {
      const page = await app.ok("GET", `/v1/changes?limit=500${cursor}`);
      cursor = `&cursor=${page.nextCursor}`;
      for (const { kind, id, data } of page.items) if (kind === "night") copy.set(id, data);
      return [...copy.values()].filter(Boolean).sort((a, b) => a.date.localeCompare(b.date));
    },
  };
}

describeOnEngines("readings", (engine) => {
  it("are stored only with consent, count once, come from one source, and follow into the change feed", async () => {
    const { app, own, record, day, copied } = await start(engine);
    expect(await app.ok("GET", own)).toMatchObject({ recovery: "off", weightShared: false });
    expect(await record("garmin", [reading(27_123)])).toBe("off");
    const refused = await app.call("PUT", `${own}/sources/my-app/days/${DATE}`, { sleepS: 27_123 });
    expect(refused).toMatchObject({ status: 409, body: { code: "recoveryOff" } });
    expect(await app.deps.db.selectFrom("readings").selectAll().execute()).toEqual([]);

    await app.ok("PATCH", own, { recovery: "private" });
    const [first, revised] = [reading(20_000, { rank: [1] }), reading(25_000, { rank: [1] })];
    expect(await record("garmin", [first, reading(0, { measure: "restingHr" })])).toEqual([DATE]);
    expect(await record("garmin", [revised])).toEqual([DATE]);
    expect(await record("garmin", [first, revised, reading(30_000, { rank: [0] })])).toEqual([]);
    expect(await record("polar", [reading(26_000)], { mode: "current" })).toEqual([]);
    expect(await day()).toMatchObject({ sleepS: 25_000, restingHr: null, readings: { length: 2 } });
    const [night] = await copied();
    expect(night).toMatchObject({ date: DATE, sleepS: 25_000, sources: { sleep: { source: "garmin" } } });
    expect(await app.ok("GET", `/v1/nights/${night.id}`)).toEqual(night);

    const { sleep } = await app.ok("PATCH", `${own}/recovery/sources`, { sleep: "polar" });
    expect(sleep).toEqual({
      chosen: "polar",
      available: ["polar", "garmin"].map((source) => ({ source, days: 1, lastDate: DATE })),
    });
    expect(await copied()).toMatchObject([{ id: night.id, sleepS: 26_000 }]);

    const older = reading(24_000, { date: "2026-11-09", rank: [-1] });
    await record("polar", [older]);
    const covers = { from: "2026-11-01", to: DATE, measures: ["sleepS"] };
    await record("polar", [], { mode: "current", covers });
    expect(await copied()).toMatchObject([{ sleepS: 24_000 }, { sleepS: 25_000 }]);

    await app.ok("PATCH", own, { recovery: "off" });
    expect([await copied(), await day()]).toEqual([[], undefined]);
    await app.ok("PATCH", own, { recovery: "shared" });
    expect(await copied()).toHaveLength(2);

    await app.ok("DELETE", `${own}/recovery`);
    await record("polar", [reading(26_000)], { cause: "import" });
    expect(await copied()).toEqual([]);
    expect(await everythingStored(app)).not.toContain(DATE);

    const put = (date) => app.ok("PUT", `${own}/sources/my-app/days/${date}`, { sleepS: 27_000 });
    await put("2026-11-09");
    await signedIn(app, ["athlete"], { athleteId: own.split("/").at(-1) });
    await put(DATE);
    expect(await copied()).toMatchObject([{ date: "2026-11-09" }]);
  });
});

it("takes a day from an app or by hand, judges its week, and says what is wrong with a bad one", async () => {
  const { app, own, athleteId, day, copied } = await start("sqlite");
  await app.ok("PATCH", own, { recovery: "private" });
  const put = (date, body, source = "my-app") => app.call("PUT", `${own}/sources/${source}/days/${date}`, body);
  const nights = [...Array(4).fill([58, 62, 66, 60, 70, 56, 64]).flat(), 60, 55, 0, 52, 57, null, 54];
  for (const [n, hrvRmssdMs] of nights.entries()) await put(addDays(DATE, n - 34), { hrvRmssdMs, restingHr: 50 });
  const hrv = { weekMs: 55.5, lowMs: 59.9, highMs: 64.4, state: "below", baseline: { source: "my-app" } };
  expect(await day()).toMatchObject({ hrvMs: 54, hrv, resting: { weekBpm: 50, state: "within" } });

  await put(DATE, { hrvSdnnMs: 120, weightKg: 57.4 }, "manual");
  expect(await day()).toMatchObject({ hrvMs: 120, weightKg: 57.4, restingHr: 50, hrv });
  await put(DATE, { weightKg: 57 }, "manual");
  expect(await day()).toMatchObject({ hrvMs: 54, weightKg: 57 });
  expect(await copied()).toHaveLength(35);
  for (const source of ["manual", "my-app", "my-app"]) await app.ok("DELETE", `${own}/sources/${source}/days/${DATE}`);
  expect(await copied()).toHaveLength(34);

  const today = iso(app.clock.now()).slice(0, 10);
  const bad = [
    await put(DATE, { sleepS: 7.5 }),
    await put(DATE, { restingHr: -1 }),
    await put(DATE, {}),
    await put(DATE, { sleepS: 27_000 }, "polar"),
    await put("2026-02-30", { sleepS: 27_000 }),
    await put(addDays(today, 2), { sleepS: 27_000 }),
    await app.call("GET", `${own}/recovery?from=1990-01-01`),
  ];
  expect(bad.map(({ status, body }) => `${status} ${body.errors?.[0]?.rule ?? body.rule}`)).toEqual(
    "impossibleReading impossibleReading noReading notEntrySource notDate dateOutOfRange badRecoveryRange"
      .split(" ")
      .map((rule) => `400 ${rule}`),
  );
  expect((await app.ok("GET", `${own}/recovery?from=${addDays(today, 1)}`)).items).toHaveLength(90);
  // Without a database, so it would throw if it asked anything.
  expect(await readRecovery(undefined, ANY_KEY, [{ id: athleteId, recovery: "off" }], {})).toEqual(new Map());
});

it("erases a source's nights with its connection, and takes an app's sight away when its user claims the profile", async () => {
  const { app, own, athleteId, record, copied } = await start("sqlite", ["polar"]);
  await app.ok("PATCH", own, { recovery: "private" });
  await app.settle();
  await record("polar", [reading(26_000), reading(24_000, { date: "2026-11-09", rank: [-1] })]);
  await record("my-app", [reading(25_000)]);
  await record("apple-health", [reading(23_000, { date: "2026-11-08" })]);
  await app.ok("DELETE", `${own}/sources/apple-health`);
  const [connection] = (await app.ok("GET", `${own}/connections`)).items;
  await app.ok("DELETE", `/v1/connections/${connection.id}?erase=true`);
  await app.settle();
  expect(await copied()).toMatchObject([{ date: DATE, sleepS: 25_000 }]);

  const athlete = await signedIn(app, ["athlete"], { athleteId });
  expect(await copied()).toEqual([]);
  await athlete.ok("PATCH", own, { recovery: "shared" });
  expect(await copied()).toHaveLength(1);
  await signedIn(app, ["admin"]);
  await app.ok("DELETE", `/v1/people/${athlete.id}`);
  expect([await copied(), (await app.ok("GET", own)).recovery]).toEqual([[], "off"]);
  await app.ok("PATCH", own, { recovery: "private" });
  expect([await copied(), (await app.ok("GET", `${own}/recovery/sources`)).sleep.available]).toEqual([[], []]);
});

it("joins the nights of two profiles, and shares them only as far as both did", async () => {
  const { app, own, record, copied } = await start("sqlite");
  await app.ok("PATCH", own, { recovery: "private" });
  await record("manual", [
    reading(20_000),
    reading(50, { measure: "restingHr" }),
    reading(60, { measure: "weightKg" }),
  ]);
  await record("my-app", [reading(21_000, { date: "2026-11-09" })]);
  await copied();
  const athlete = await signedIn(app, ["athlete"]);
  const theirs = `/v1/athletes/${athlete.athleteId}`;
  await athlete.ok("PATCH", theirs, { recovery: "shared" });
  await athlete.ok("PUT", `${theirs}/sources/manual/days/${DATE}`, { sleepS: 28_000 });
  const token = (await app.ok("POST", `${own}/claim-link`)).url.split("#")[1];
  await athlete.ok("POST", "/v1/me/claim", { token, consent: true, merge: true });
  await app.settle();
  expect([await copied(), (await athlete.ok("GET", theirs)).recovery]).toEqual([[], "private"]);
  await athlete.ok("PATCH", theirs, { recovery: "shared" });
  expect(await copied()).toMatchObject([
    { athleteId: athlete.athleteId, sleepS: 21_000 },
    { athleteId: athlete.athleteId, sleepS: 28_000, restingHr: 50, weightKg: null },
  ]);
});
