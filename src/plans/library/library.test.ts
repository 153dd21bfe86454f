import { expect, it } from "vitest";
import { testApp } from "../../testing/app.ts";
import { signedIn } from "../../testing/people.ts";
import { describeOnEngines } from "../../testing/storage.ts";
import { readWorkoutText } from "../../training/steps/text/read.ts";
import { starterWorkouts } from "./starters.ts";

const HILLS = { name: "Cuestas rápidas", sport: "run", workout: "8 x 45 s hard with 2 min jog" };

describeOnEngines("the library", (engine) => {
  it("is each coach's own, is searched without regard to case or accents, and can be planned from", async () => {
    const app = await testApp(engine, { roles: { worker: false } });
    const [coach, other] = [await signedIn(app, ["coach"]), await signedIn(app, ["coach"])];
    const { id, ...fields } = await coach.ok("POST", "/v1/library", HILLS);
    expect((await coach.ok("POST", "/v1/library", HILLS)).id).toBe(id);
    await coach.ok("POST", "/v1/library", { name: "Easy", sport: "ride", workout: "1 h Z2" });
    const found = async (query, who = coach) =>
      (await who.ok("GET", `/v1/library?${query}`)).items.map(({ name }) => name);
    expect(await found("q=RAPIDAS+jog")).toEqual([HILLS.name]);
    expect(await found("q=rapidas+z2")).toEqual([]);
    expect(await found("sport=ride")).toEqual(["Easy"]);
    expect([await found("", other), await found("", app)]).toEqual([[], []]);
    for (const method of ["GET", "DELETE"]) expect((await other.call(method, `/v1/library/${id}`)).status).toBe(404);

    const athlete = await coach.ok("POST", "/v1/athletes", { name: "Ana", timeZone: "UTC" });
    const plan = await coach.ok("POST", `/v1/athletes/${athlete.id}/plans`, { ...fields, date: "2026-11-16" });
    await coach.ok("PATCH", `/v1/library/${id}`, { workout: "10 x 45 s sprint" });
    expect(await found("q=sprint")).toEqual([HILLS.name]);
    await coach.ok("DELETE", `/v1/library/${id}`);
    expect(await coach.ok("GET", `/v1/plans/${plan.id}`)).toMatchObject({ ...HILLS, durationS: 8 * 165 });
  });
});

it("imports what it can, says what became of each file, and adds nothing twice", async () => {
  const app = await testApp("sqlite", { roles: { worker: false } });
  const zwo = '<workout_file><workout><SteadyState Duration="1200" Power="0.9"/></workout></workout_file>';
  const body = new FormData();
  const files = {
    "Tuesday.zwo": zwo,
    "notes.txt": "20 min",
    "big.fit": Buffer.alloc(2 ** 21),
    "again/Tuesday.zwo": zwo,
  };
  for (const [name, content] of Object.entries(files)) body.append("file", new File([content], name));
  const { items } = await app.ok("POST", "/v1/library-imports", body);
  expect(items.map(({ outcome }) => outcome)).toEqual(["added", "unknownFormat", "tooLarge", "alreadyThere"]);
  expect((await app.ok("GET", "/v1/library")).items).toMatchObject([{ name: "Tuesday", workout: "20 min at 90% FTP" }]);
});

it.each(["en", "es"])("has starters in %s that are understood whole", (language) => {
  for (const { workout, sport, steps } of starterWorkouts(language)) {
    expect(readWorkoutText(workout, sport)).toEqual({ steps, unread: [], tooBig: false });
    expect(JSON.stringify(steps)).not.toContain("note");
  }
});
