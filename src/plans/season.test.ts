import { expect, it } from "vitest";
import { steadyWeeks, storeLoads, storeWorkout } from "../calendar/figures/testing/workouts.ts";
import { DAY } from "../platform/clock.ts";
import { testApp } from "../testing/app.ts";
import { signedIn } from "../testing/people.ts";
import { describeOnEngines } from "../testing/storage.ts";
import { addDays } from "../training/dates.ts";

const TODAY = "2026-11-15";
const day = (ahead) => addDays(TODAY, ahead);
const quietApp = (engine) => testApp(engine, { providers: ["polar"], roles: { worker: false } });

describeOnEngines("races and marks", (engine) => {
  it("are listed, changed, deleted and restored, and the change feed follows", async () => {
    const app = await quietApp(engine);
    const own = `/v1/athletes/${await app.athlete()}`;
    const race = await app.ok("POST", `${own}/races`, { date: day(30), name: "City marathon", sport: "run" });
    const early = await app.ok("POST", `${own}/races`, { date: day(-900), name: "Sprint", sport: "multisport" });
    const trip = await app.ok("POST", `${own}/marks`, { kind: "away", startDate: day(2), endDate: day(5) });
    expect(race).toMatchObject({ priority: "A", distanceM: null, goalS: null });

    const first = await app.ok("GET", "/v1/races?limit=1");
    expect(first.items).toEqual([early]);
    expect((await app.ok("GET", `/v1/races?cursor=${first.nextCursor}`)).items).toEqual([race]);
    expect((await app.ok("GET", `${own}/marks?from=${day(5)}&to=${day(9)}`)).items).toEqual([trip]);
    expect((await app.ok("GET", `${own}/marks?from=${day(6)}`)).items).toEqual([]);
    expect((await app.ok("GET", `${own}/plans`)).items).toEqual([]);

    let { nextCursor } = await app.ok("GET", "/v1/changes");
    async function news() {
      const page = await app.ok("GET", `/v1/changes?cursor=${nextCursor}`);
      nextCursor = page.nextCursor;
      return page.items;
    }
    await app.ok("PATCH", `/v1/races/${race.id}`, { name: race.name });
    expect(await news()).toEqual([]);
    const moved = await app.ok("PATCH", `/v1/marks/${trip.id}`, { startDate: day(10) });
    expect(moved.endDate).toBe(day(13));
    await app.ok("DELETE", `/v1/races/${race.id}`);
    expect(await news()).toMatchObject([
      { kind: "mark", data: moved },
      { kind: "race", id: race.id, deleted: true },
    ]);
    for (const _ of [1, 2]) await app.ok("POST", `/v1/races/${race.id}/restore`);
    expect(await news()).toMatchObject([{ kind: "race", data: { ...race, version: expect.any(Number) } }]);
  });

  it("are given to a group once, and to nobody if one of them is not the coach's", async () => {
    const app = await quietApp(engine);
    const coach = await signedIn(app, ["coach"]);
    const add = async (name) => (await coach.ok("POST", "/v1/athletes", { name, timeZone: "UTC" })).id;
    const [one, two, stranger] = [await add("One"), await add("Two"), await app.athlete()];
    for (const [path, body] of [
      ["/v1/races", { date: day(30), name: "Relay", sport: "run" }],
      ["/v1/marks", { kind: "rest", startDate: day(31) }],
    ]) {
      const give = (...athleteIds) => coach.call("POST", path, { ...body, athleteIds });
      expect((await give(one, stranger)).status).toBe(404);
      expect((await give(one)).body.items).toMatchObject([{ athleteId: one }]);
      expect((await give(one, two)).body.items).toMatchObject([{ athleteId: two }]);
      expect((await app.ok("GET", path)).items).toHaveLength(2);
    }
  });
});

it("refuses a slip in a race or a mark, and keeps nothing of it", async () => {
  const app = await quietApp("sqlite");
  const own = `/v1/athletes/${await app.athlete()}`;
  const rest = { kind: "rest", startDate: TODAY };
  const faultOf = async (what, body) => (await app.call("POST", `${own}/${what}`, body)).body.errors?.[0].field;
  expect(await faultOf("races", { date: "2062-04-01", name: "Typo", sport: "run" })).toBe("date");
  expect(await faultOf("marks", { ...rest, endDate: day(-1) })).toBe("endDate");
  expect(await faultOf("marks", { ...rest, endDate: day(366) })).toBe("endDate");
  expect(await faultOf("marks", { ...rest, kind: "note" })).toBe("text");
  for (let made = 0; made < 12; made++) await app.ok("POST", `${own}/marks`, rest);
  expect(await faultOf("marks", rest)).toBe("startDate");
  expect((await app.ok("GET", `${own}/marks`)).items).toHaveLength(12);
  expect((await app.ok("GET", `${own}/races`)).items).toEqual([]);
});

it("counts down to a race, projects to its eve, and sets what was run beside its goal", async () => {
  const app = await quietApp("sqlite");
  const id = await app.athlete();
  const own = `/v1/athletes/${id}`;
  await storeLoads(app.deps, id, day(-4), steadyWeeks(8));
  const run = (hour, distanceM, activeS) =>
    storeWorkout(app.deps, id, { start: `${day(-2)}T${hour}:00:00Z`, distanceM, activeS });
  await run("07", 3000, 1200);
  await run("09", 10_080, 2390);
  await run("11", 7000, 3000);
  const race = { sport: "run", distanceM: 10_000, goalS: 2400 };
  for (const date of ["1999-05-02", day(-2), day(21)])
    await app.ok("POST", `${own}/races`, { ...race, name: date, date });
  for (const ahead of [0, 6, 18, 21])
    await app.ok("POST", `${own}/plans`, { date: day(ahead), sport: "run", load: 90 });

  const [ancient, past, next] = (await app.ok("GET", `${own}/season`)).items;
  const figures = async (date) => (await app.ok("GET", `${own}/training?from=${date}&to=${date}`)).items[0];
  expect(ancient).toMatchObject({ eve: null, result: null });
  expect(past).toMatchObject({ daysToGo: -2, eve: await figures(day(-3)), unplannedDays: 0 });
  expect(past.result).toMatchObject({ distanceM: 10_080, timeS: 2390, overGoalS: -10 });
  expect(next).toMatchObject({ daysToGo: 21, eve: await figures(day(20)), unplannedDays: 2, result: null });
  expect(next.eve).toMatchObject({ projected: true, fitness: expect.any(Number) });
  expect((await app.ok("GET", "/v1/roster")).items[0].nextRace).toMatchObject({ id: next.id });

  const resultAt = async (distanceM) => {
    await app.ok("PATCH", `/v1/races/${past.id}`, { distanceM });
    return (await app.ok("GET", `${own}/season?from=${day(-2)}`)).items[0].result;
  };
  expect(await resultAt(15_000)).toMatchObject({ distanceM: 10_080, overGoalS: null });
  expect(await resultAt(42_195)).toBeNull();
  expect(await resultAt(null)).toMatchObject({ timeS: 3000, overGoalS: 600 });

  const [, , warmUp] = (await app.ok("GET", `${own}/activities?from=${day(-2)}`)).items;
  await app.ok("PATCH", `/v1/races/${past.id}`, { activityId: warmUp.id });
  expect(await resultAt(42_195)).toMatchObject({ activityId: warmUp.id, timeS: 1200 });
  const other = await app.ok("POST", `/v1/athletes/${await app.athlete()}/races`, { ...race, name: "B", date: TODAY });
  expect((await app.call("PATCH", `/v1/races/${other.id}`, { activityId: warmUp.id })).status).toBe(404);

  // The race of 40 minutes outweighs its day's plan only once that is a warm-up.
  const loads = async (...aheads) =>
    (await Promise.all(aheads.map((one) => figures(day(one))))).map(({ load }) => Math.round(load));
  expect(await loads(6, 21)).toEqual([90, 90]);
  await app.ok("PATCH", `/v1/plans/${(await app.ok("GET", `${own}/plans`)).items.at(-1).id}`, { load: 10 });
  await app.ok("POST", `${own}/marks`, { kind: "away", startDate: day(5), endDate: day(6) });
  expect(await loads(6, 21)).toEqual([0, 72]);
});

it("lets days away excuse a plan, and lets marks explain a silence", async () => {
  const app = await quietApp("sqlite");
  const { athleteId } = await app.connected("polar");
  const own = `/v1/athletes/${athleteId}`;
  await storeLoads(app.deps, athleteId, TODAY, [40]);
  app.clock.advance(10 * DAY);
  for (const ahead of [4, 8]) await app.ok("POST", `${own}/plans`, { date: day(ahead), sport: "run" });
  const statuses = async () => (await app.ok("GET", `${own}/plans`)).items.map(({ status }) => status);
  const silence = async () =>
    (await app.ok("GET", "/v1/attention")).items[0]?.reasons.find(({ code }) => code === "silent")?.params;
  const mark = (kind, from, to, text) =>
    app.ok("POST", `${own}/marks`, { kind, startDate: day(from), endDate: day(to), text });

  expect(await silence()).toMatchObject({ days: 10, note: null });
  await mark("note", 2, 3, "Exams");
  const trip = await mark("away", 3, 5);
  expect(await silence()).toMatchObject({ days: 10, note: "Exams" });
  expect(await statuses()).toEqual(["away", "nothingUploaded"]);

  await mark("rest", 8, 8);
  expect(await silence()).toBeUndefined();
  expect(await statuses()).toEqual(["away", "missed"]);
  expect((await app.ok("GET", "/v1/roster")).items[0]).toMatchObject({ offToday: null, week: { missed: 1 } });

  await app.ok("DELETE", `/v1/marks/${trip.id}`);
  await mark("rest", 10, 10);
  expect(await silence()).toBeDefined();
  await mark("away", 10, 12, "Sailing");
  expect(await silence()).toBeUndefined();
  expect((await app.ok("GET", "/v1/roster")).items[0].offToday).toMatchObject({ kind: "away", endDate: day(12) });
});
