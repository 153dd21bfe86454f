import { expect, it } from "vitest";
import { startCoaching } from "../../../src/accounts/coaching.ts";
import { createAthlete } from "../../../src/athletes/athletes.ts";
import { steadyWeeks, storeLoads } from "../../../src/calendar/figures/testing/workouts.ts";
import { HOUR } from "../../../src/platform/clock.ts";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, expectAccessible, openPage, PHONE, visit } from "../../../src/testing/browser.ts";
import { signedIn } from "../../../src/testing/people.ts";

const TODAY = "2026-11-15";

async function club(names) {
  const app = await testApp("sqlite");
  const coach = await signedIn(app, ["coach"]);
  const ids = await app.deps.db.transact(async (tx) => {
    const made = [];
    for (const name of names) {
      made.push((await createAthlete(app.deps, tx, { name, timeZone: "UTC" })).id);
      await startCoaching(app.deps, tx, { athleteId: made.at(-1), coachId: coach.id, consented: false });
    }
    return made;
  });
  return { app, coach, ids, plans: async () => (await coach.ok("GET", "/v1/plans")).items };
}

async function expectAccessibleEverywhere(page) {
  await expectAccessible(page);
  await page.setViewportSize(PHONE);
  await page.emulateMedia({ colorScheme: "dark" });
  await expectAccessible(page);
}

describeInBrowser("the coach's pages", () => {
  it("shows a workout with no reload, linked to its plan, and who needs attention and why", async () => {
    const name = `<b>Made-up</b> {{total}} $t(load) & "co"`;
    const { app, coach, ids } = await club([name, "Made-up jumper"]);
    await storeLoads(app.deps, ids[1], "2026-11-14", [...steadyWeeks(6), ...Array(7).fill(130)]);
    await coach.ok("POST", `/v1/athletes/${ids[0]}/plans`, { date: TODAY, sport: "run", durationS: 3600 });
    const polar = app.sim.provider("polar");
    const user = polar.addUser();
    await app.ok("POST", `/v1/athletes/${ids[0]}/connections`, { provider: "polar", ...user });
    await app.pass(2 * HOUR, HOUR);

    const page = await openPage(app, "/", { as: coach });
    const attention = page.getByRole("region", { name: "Needs attention" });
    const newest = page.getByRole("region", { name: "Latest workouts" }).getByRole("listitem").first();
    await attention.getByText(/Load jump\. The last 7 days are \d+% above/).waitFor();
    await page.getByText("Live", { exact: true }).waitFor();
    await polar.finish(user);
    await newest.getByText("On target").waitFor();
    expect(await newest.innerText()).toContain(`${name} · Run`);
    // The simulator's route is in Madrid, where 13:00 UTC is 14:00.
    expect(await newest.innerText()).toContain("14:00 · Polar");
    await page.getByText(`Just in from ${name}.`).waitFor();
    await page.getByText("1 of 1 done").waitFor();

    await polar.finish(user, { sport: "ride", start: app.clock.now() - 2 * HOUR, durationS: 1200 });
    await newest.getByText(`${name} · Ride`).waitFor();
    await coach.ok("POST", `/v1/athletes/${ids[0]}/injuries`, { kind: "injury", startDate: TODAY });
    await attention.getByText("Injured. Since 15 Nov.").waitFor();
    await expectAccessibleEverywhere(page);

    await coach.ok("POST", `/v1/athletes/${ids[0]}/plans`, { date: TODAY, sport: "swim", durationS: 1800, load: 500 });
    const { week } = (await coach.ok("GET", "/v1/roster")).items.find(({ athleteId }) => athleteId === ids[0]);
    await visit(page, "/roster");
    const row = page.getByRole("row").filter({ hasText: name });
    await row.getByText(`Load ${Math.round(week.load)} of ${Math.round(week.plannedLoad)}`).waitFor();
    await row.getByText("1.3 of 1.5 h").waitFor();
  });

  it("sorts and filters a roster of 500, with unknown figures last", async () => {
    const { app, coach, ids } = await club([
      ...Array.from({ length: 499 }, (_, at) => `Made-up ${at + 1}`),
      "José Núñez",
    ]);
    await storeLoads(app.deps, ids[9], TODAY, Array(30).fill(30));
    await storeLoads(app.deps, ids[399], TODAY, Array(30).fill(80));
    await coach.ok("POST", "/v1/groups", { name: "Juniors", athleteIds: ids.slice(8, 11) });
    const page = await openPage(app, "/roster", { as: coach });
    const rows = page.locator("tbody th");
    const top = () =>
      expect.poll(() => rows.evaluateAll((all) => all.slice(0, 3).map((row) => row.textContent)), { timeout: 20_000 });

    await rows.nth(499).waitFor({ state: "attached" });
    await top().toEqual(["José Núñez", "Made-up 1", "Made-up 2"]);
    const sort = page.locator("thead").getByText("Fitness");
    await sort.click();
    await top().toEqual(["Made-up 400", "Made-up 10", "José Núñez"]);
    await sort.click();
    await top().toEqual(["Made-up 10", "Made-up 400", "José Núñez"]);
    await page.getByPlaceholder("Search by name").fill(" nunez JOSE");
    await top().toEqual(["José Núñez"]);
    await page.locator("select").selectOption("Juniors");
    await page.reload();
    await top().toEqual(["Made-up 10", "Made-up 9", "Made-up 11"]);
    await expectAccessibleEverywhere(page);
  });

  it("shares a join link, adds an athlete with a claim link, groups them and lets them go", async () => {
    const { app, coach } = await club([]);
    const page = await openPage(app, "/add-athletes", { as: coach });
    await page.getByRole("button", { name: "Make a join link" }).click();
    const joinLink = await page.getByRole("textbox", { name: "Join link" }).inputValue();
    expect(joinLink).toBe((await coach.ok("GET", "/v1/join-link")).link.url);
    await page.getByLabel("Name").fill("Made-up rower");
    await page.getByLabel("Year of birth").fill("90");
    await page.getByRole("button", { name: "Add the athlete" }).click();
    await page.locator("[name=birthYear][aria-invalid=true]").waitFor();
    await expectAccessible(page);
    await page.getByLabel("Year of birth").fill("1990");
    await page.getByRole("button", { name: "Add the athlete" }).click();
    await page.getByRole("button", { name: "Make a claim link" }).click();
    const [, token] = (await page.getByLabel("Claim link").inputValue()).split("#");
    expect(await app.ok("POST", "/v1/links/inspect", { token })).toMatchObject({
      kind: "claim",
      name: "Made-up rower",
    });

    await visit(page, "/groups");
    await page.getByRole("button", { name: "New group" }).click();
    await page.getByLabel("Name").fill("Juniors");
    await page.getByLabel("Made-up rower").check();
    await expectAccessible(page);
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByText("1 athlete · Made-up rower").waitFor();

    await page.getByRole("link", { name: "Juniors" }).click();
    await page.getByRole("button", { name: "Manage Made-up rower" }).click();
    await page.getByRole("button", { name: "Stop coaching" }).click();
    await page.getByText("You will no longer see this athlete.").waitFor();
    await page.getByRole("button", { name: "Stop coaching" }).click();
    await page.getByText("No athletes yet").waitFor();
  });

  it("plans for a group, moves by drag and by keyboard, and copies the week", async () => {
    const { app, coach, ids, plans } = await club(["Made-up A", "Made-up B", "Made-up C"]);
    await coach.ok("POST", "/v1/groups", { name: "Juniors", athleteIds: ids.slice(0, 2) });
    await coach.ok("PATCH", "/v1/me", { units: "imperial" });
    const page = await openPage(app, "/planner?week=2026-11-18", { as: coach });
    const day = (name, date) => page.getByRole("region", { name }).getByRole("group", { name: date });
    const dates = async () =>
      (await plans()).map(({ athleteId, date }) => "ABC"[ids.indexOf(athleteId)] + date.slice(8)).sort();

    await page.getByLabel("Whose plans").selectOption("Juniors");
    await page.getByRole("button", { name: "Plan for all on Tuesday" }).click();
    await page.getByLabel("Name").fill("Tempo");
    await page.getByLabel("Distance (mi)").pressSequentially("6,5");
    await expectAccessible(page);
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByRole("dialog").waitFor({ state: "detached" });
    expect((await plans()).map(({ distanceM }) => Math.round(distanceM))).toEqual([10_461, 10_461]);

    await day("Made-up A", "Tuesday").getByText("Tempo").dragTo(day("Made-up A", "Friday"));
    await page.getByText("Moved to Friday 20 November.").waitFor();
    await day("Made-up A", "Friday").getByText("Tempo").dragTo(day("Made-up B", "Monday"));
    await page.getByText("Copied to Monday 16 November.").waitFor();
    await day("Made-up B", "Tuesday").getByRole("button", { name: "Tempo" }).focus();
    for (const key of ["Right", "Right", "Right", "Left"]) await page.keyboard.press(`Shift+Arrow${key}`);
    await expect.poll(dates, { timeout: 20_000 }).toEqual(["A20", "B16", "B19"]);
    await day("Made-up B", "Thursday").locator(":focus").waitFor();

    await page.getByRole("button", { name: "Copy a week" }).click();
    await page.getByRole("button", { name: "Copy", exact: true }).click();
    await page.getByText("3 workouts copied.").waitFor();
    expect(await dates()).toEqual(["A20", "A27", "B16", "B19", "B23", "B26"]);

    await day("Made-up A", "Friday").getByRole("button", { name: "Tempo" }).press("Shift+ArrowUp");
    await day("Made-up A", "Friday 13").locator(":focus").waitFor();
    await expectAccessibleEverywhere(page);
  });

  it("warns of a spike before it is run, and keeps the amounts that an edit leaves alone", async () => {
    const { app, coach, ids, plans } = await club(["Made-up A"]);
    await storeLoads(app.deps, ids[0], TODAY, steadyWeeks(7));
    await coach.ok("POST", `/v1/athletes/${ids[0]}/plans`, {
      date: "2026-11-18",
      sport: "ride",
      name: "Hills",
      distanceM: 40_123,
      load: 60,
    });
    const page = await openPage(app, `/planner?who=${ids[0]}&week=2026-11-16`, { as: coach });
    await page.getByRole("region", { name: "Projected load" }).locator("canvas").waitFor();
    expect(await page.getByText("Spike on").count()).toBe(0);

    await page.getByRole("button", { name: "Hills" }).click();
    await page.getByLabel("Load", { exact: true }).fill("600");
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByText("Spike on Wed").waitFor();
    expect(await plans()).toMatchObject([{ distanceM: 40_123, load: 600 }]);
    await expectAccessibleEverywhere(page);
  });
});
