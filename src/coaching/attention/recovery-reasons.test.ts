import { expect, it } from "vitest";
import { recordReadings } from "../../recovery/record.ts";
import { testApp } from "../../testing/app.ts";
import { signedIn } from "../../testing/people.ts";
import { describeOnEngines } from "../../testing/storage.ts";
import { addDays } from "../../training/dates.ts";

const TODAY = "2026-11-15";
const BASELINE = Array(4).fill([58, 62, 66, 60, 70, 56, 64]).flat();

async function club(engine) {
  const app = await testApp(engine, { roles: { worker: false }, providers: [] });
  const coach = await signedIn(app, ["coach"]);
  const athlete = await signedIn(app, ["athlete"], { coach });
  const { athleteId } = athlete;
  const path = `/v1/athletes/${athleteId}`;
  await athlete.ok("PATCH", path, { recovery: "shared" });
  /** The last value is today's, and 0 is a gap. */
  function slept(measure, values, source = "polar") {
    const dateOf = (i) => addDays(TODAY, i + 1 - values.length);
    const readings = values.map((value, i) => ({ date: dateOf(i), measure, value, method: "unstated", rank: [] }));
    const covers = { from: dateOf(0), to: TODAY, measures: [measure] };
    const delivery = { athleteId, source, readings, covers, mode: "current", cause: "live" };
    return app.deps.db.transact((tx) => recordReadings(app.deps, tx, delivery));
  }
  const reasons = async (viewer = coach) => (await viewer.ok("GET", "/v1/attention")).items[0]?.reasons ?? [];
  const line = async (viewer = coach) => (await viewer.ok("GET", "/v1/roster")).items[0].recovery;
  return { app, coach, athlete, path, slept, reasons, line };
}

describeOnEngines("attention to recovery", (engine) => {
  it("is raised by a lasting change, never by one night or a new source, and names today's hard session", async () => {
    const { coach, path, slept, reasons, line } = await club(engine);
    const codes = async () => (await reasons()).map(({ code }) => code);
    await slept("hrvRmssdMs", [...BASELINE, 62, 61, 63, 60, 62, 61, 20]);
    await slept("restingHr", [...Array(34).fill(50), 90]);
    await slept("sleepS", [20_000, 27_000]);
    expect(await codes()).toEqual([]);
    expect(await line()).toMatchObject({ sleepS: 27_000, hrv: { state: "below", lasting: null }, checkIn: null });

    await slept("hrvRmssdMs", [60, 55, 0, 52, 57, 0, 54]);
    await coach.ok("POST", `${path}/plans`, { date: TODAY, sport: "run", workout: "40 min easy" });
    await coach.ok("POST", `${path}/plans`, { date: addDays(TODAY, 1), sport: "ride", load: 200 });
    const text = "HRV has stayed below normal: 56 ms over the past 7 days, against 60 to 64.";
    const params = { week: 55.5, low: 59.9, high: 64.4, hardSession: null };
    expect(await reasons()).toEqual([{ code: "hrvDrop", params, text }]);

    const track = {
      date: TODAY,
      sport: "run",
      name: "Track",
      workout: "10 min easy, 6 x (800 m at 3:50/km, 2 min jog)",
    };
    const { id } = await coach.ok("POST", `${path}/plans`, track);
    expect(await reasons()).toMatchObject([
      {
        params: { hardSession: { kind: "plan", id, name: "Track" } },
        text: `${text} A hard session is planned today.`,
      },
    ]);
    await coach.ok("POST", `${path}/races`, { date: TODAY, sport: "run", name: "10K" });
    expect(await reasons()).toMatchObject([{ params: { hardSession: { kind: "race", name: "10K" } } }]);

    await slept("hrvRmssdMs", Array(7).fill(75));
    await slept("restingHr", Array(7).fill(57));
    expect(await codes()).toEqual(["restingHrRise", "hrvRise"]);
    await slept("restingHr", Array(7).fill(42));
    await slept("hrvRmssdMs", Array(7).fill(35), "garmin");
    expect(await codes()).toEqual([]);
  });

  it("is raised by pain until it is over or a week old, for those who may see it, and leaves the risk index alone", async () => {
    const { app, coach, athlete, path, slept, reasons, line } = await club(engine);
    const figures = await coach.ok("GET", `${path}/training`);
    const checkIn = (back, body) => athlete.ok("PUT", `${path}/check-ins/${addDays(TODAY, -back)}`, body);
    const pain = { where: ["shin", "knee"], side: "left", note: null };
    await checkIn(7, { pain });
    expect(await reasons()).toEqual([]);
    await checkIn(6, { pain });
    const text = "Reported pain on 2026-11-09: shin, knee (left).";
    expect(await reasons()).toMatchObject([{ code: "painReported", params: pain, text }]);
    await checkIn(1, { soreness: 5 });
    expect(await reasons()).toEqual([]);

    await checkIn(0, { pain });
    await slept("hrvRmssdMs", [...BASELINE, ...Array(7).fill(45)]);
    expect(await coach.ok("GET", `${path}/training`)).toEqual(figures);
    const seen = async (viewer) => [(await reasons(viewer)).length, (await line(viewer)) !== null];
    const [all, nothing] = [
      [2, true],
      [0, false],
    ];
    for (const [recovery, byOthers, bySelf] of [
      ["shared", all, all],
      ["private", nothing, all],
      ["off", nothing, nothing],
    ]) {
      await athlete.ok("PATCH", path, { recovery });
      expect([await seen(coach), await seen(app), await seen(athlete)], recovery).toEqual([byOthers, byOthers, bySelf]);
    }
  });
});
