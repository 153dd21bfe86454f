import { expect, it } from "vitest";
import { storeWorkout } from "../calendar/figures/testing/workouts.ts";
import { testApp } from "../testing/app.ts";
import { describeOnEngines } from "../testing/storage.ts";

const [TODAY, TOMORROW] = ["2026-11-15", "2026-11-16"];
const TEMPO = "10 min easy, 5 km tempo, 10 min easy";

async function planning(engine = "sqlite") {
  const app = await testApp(engine);
  const athlete = async (thresholds, profile) => {
    const { id } = await app.ok("POST", "/v1/athletes", { name: "Ana", timeZone: "UTC", ...profile });
    if (thresholds) await app.ok("PUT", `/v1/athletes/${id}/thresholds/2026-01-01`, thresholds);
    return id;
  };
  const plan = (id, fields) => app.ok("POST", `/v1/athletes/${id}/plans`, { date: TOMORROW, sport: "run", ...fields });
  return { app, athlete, plan };
}

describeOnEngines("a plan's steps", (engine) => {
  it("give each athlete their own figures, which follow new thresholds into the projection", async () => {
    const { app, athlete } = await planning(engine);
    const ids = [await athlete({ runPaceSPerKm: 240 }), await athlete()];
    const { items } = await app.ok("POST", "/v1/plans", {
      athleteIds: ids,
      date: TOMORROW,
      sport: "run",
      workout: TEMPO,
    });
    const [fast, unknown] = ids.map((id) => items.find(({ athleteId }) => athleteId === id));
    expect(fast).toMatchObject({
      workout: TEMPO,
      durationS: 2463,
      distanceM: 8875,
      load: 53,
      estimated: [],
      missing: [],
    });
    expect(unknown).toMatchObject({ steps: fast.steps, missing: ["runPaceSPerKm"] });
    expect(unknown.estimated).toContain("durationS");

    await storeWorkout(app.deps, ids[1], { start: TODAY });
    const stream = await app.follow();
    await app.ok("PUT", `/v1/athletes/${ids[1]}/thresholds/${TODAY}`, { runPaceSPerKm: 300 });
    const [{ data }] = await stream.until("plan.updated");
    expect(data.plan).toMatchObject({ id: unknown.id, durationS: 2779, estimated: [], missing: [] });
    const figures = await app.ok("GET", `/v1/athletes/${ids[1]}/training?from=${TOMORROW}&to=${TOMORROW}`);
    expect(figures.items[0].load).toBe(data.plan.load);
  });
});

it("announces a plan whose targets a new FTP moves, although its amounts stay", async () => {
  const { app, athlete, plan } = await planning();
  const id = await athlete({ ftpW: 200 });
  const ride = await plan(id, { sport: "ride", workout: "1 h at 90-100% FTP, stay seated" });
  const stream = await app.follow();
  await app.ok("PUT", `/v1/athletes/${id}/thresholds/${TODAY}`, { ftpW: 250 });
  expect((await stream.until("plan.updated"))[0].data.plan).toMatchObject({ id: ride.id, load: ride.load });
  expect(await app.ok("GET", `/v1/plans/${ride.id}/steps`)).toMatchObject({
    steps: [{ range: { measure: "power", low: 225, high: 250 }, note: "stay seated" }],
    unread: [{ from: 20, to: 31, text: "stay seated" }],
  });
});

it("keeps text and steps together through edits, and refuses what would part them", async () => {
  const { app, athlete, plan } = await planning();
  const steps = [{ kind: "work", end: { by: "time", seconds: 1800 }, target: { by: "word", word: "easy" } }];
  const { id, workout, durationS } = await plan(await athlete(null, { language: "es" }), { steps, durationS: 60 });
  expect([workout, durationS]).toEqual(["30 min suave", 1800]);
  const change = (body) => app.ok("PATCH", `/v1/plans/${id}`, body);
  const refusal = async (body) => (await app.call("PATCH", `/v1/plans/${id}`, body)).body.code;

  expect(await change({ workout: "40' easy", steps, durationS })).toMatchObject({
    workout: "40' easy",
    durationS: 2400,
  });
  expect(await change({ date: TODAY })).toMatchObject({ workout: "40' easy", durationS: 2400 });
  expect(await refusal({ durationS: 600 })).toBe("followsFromSteps");
  expect(await refusal({ workout: "5 min", steps })).toBe("textAndSteps");
  expect(await refusal({ workout: "500 x 1 min" })).toBe("workoutTooBig");
  expect(await change({ workout: "By feel", durationS: 900 })).toMatchObject({
    steps: [{ note: "By feel" }],
    durationS: 900,
  });
  await change({ steps });
  expect(await change({ workout: null })).toMatchObject({ workout: null, steps: null, durationS: null, load: null });
});

it("copies a week once, with the figures of the athlete who gets it", async () => {
  const { app, athlete, plan } = await planning();
  const [from, to] = [await athlete({ runPaceSPerKm: 240 }), await athlete({ runPaceSPerKm: 300 })];
  await plan(from, { workout: TEMPO });
  const copy = () =>
    app.ok("POST", "/v1/plans/copy-week", { athleteIds: [to], fromAthleteId: from, from: TODAY, to: TODAY });
  expect((await copy()).items).toMatchObject([{ workout: TEMPO, durationS: 2779 }]);
  expect((await copy()).items).toEqual([]);
});

it("judges a workout by what its steps ask, and never by an estimate", async () => {
  const { app, athlete, plan } = await planning();
  const id = await athlete();
  await storeWorkout(app.deps, id, { start: TODAY, activeS: 2500, distanceM: 10_000 });
  expect(await plan(id, { date: TODAY, workout: "10 km easy" })).toMatchObject({
    status: "onTarget",
    link: { target: "distanceM" },
  });
});
