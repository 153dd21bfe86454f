import { expect, it } from "vitest";
import { steadyWeeks, storeLoads } from "../../../src/calendar/figures/testing/workouts.ts";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, expectAccessible, openPage, visit } from "../../../src/testing/browser.ts";
import { signedIn } from "../../../src/testing/people.ts";

const press = (within, name) => within.getByRole("button", { name, exact: true }).click();

async function save(page) {
  await press(page.getByRole("dialog"), "Save");
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

describeInBrowser("a season", () => {
  it("has a group's race, days away that excuse a plan, and what was planned beside what was done", async () => {
    const app = await testApp("sqlite", { providers: ["polar"] });
    const coach = await signedIn(app, ["coach"]);
    const { athleteId, user } = await app.connected("polar", { name: "Made-up runner" });
    await signedIn(app, ["athlete"], { coach, athleteId });
    await coach.ok("POST", "/v1/athletes", { name: "Made-up other", timeZone: "UTC" });
    const own = `/v1/athletes/${athleteId}`;
    await storeLoads(app.deps, athleteId, "2026-11-08", steadyWeeks(6));
    await coach.ok("POST", `${own}/plans`, { date: "2026-11-11", sport: "run", name: "Hills", distanceM: 8000 });
    const workout = "10 min easy, 2 x (3 min at 100%, 2 min jog)";
    await coach.ok("POST", `${own}/plans`, { date: "2026-11-15", sport: "run", name: "Reps", workout });
    await app.sim.provider("polar").finish(user, { start: "2026-11-15T08:00:00Z", durationS: 1200 });
    await app.settle();
    const [done] = await app.activities(athleteId);
    const distance = `${(done.distanceM / 1000).toFixed(1)} km`;

    const page = await openPage(app, "/planner", { as: coach });
    await press(page, "Add a race");
    await page.getByLabel("Name").fill("City marathon");
    await page.getByRole("dialog").getByLabel("Date").fill("2026-12-06");
    await press(page, "Marathon");
    await page.getByLabel("Goal time, hours").fill("3");
    await save(page);
    const race = { date: "2026-12-06", distanceM: 42_195, goalS: 10_800, priority: "A" };
    expect((await coach.ok("GET", "/v1/races")).items).toMatchObject([race, race]);

    await visit(page, "/roster");
    const row = page.getByRole("row").filter({ hasText: "Made-up runner" });
    await row.getByText(distance, { exact: true }).waitFor();
    await row.getByRole("link", { name: /in 21 days/ }).click();
    const { eve } = (await coach.ok("GET", `${own}/season`)).items[0];
    const outlook = page.getByRole("region", { name: "City marathon", exact: true });
    await outlook.getByText("The last 20 days before it have no plan yet").waitFor();
    await outlook.getByText("Goal: 3:00:00 (4:16 /km)").waitFor();
    expect(await outlook.innerText()).toMatch(
      new RegExp(`21 days.*Fitness that day\\s+${Math.round(eve.fitness)}\\s`, "s"),
    );

    await visit(page, `/athletes/${athleteId}/calendar`);
    const sunday = page.getByRole("group", { name: /15 November/ });
    await sunday.getByText(distance, { exact: true }).waitFor();
    await sunday.getByRole("button", { name: /^Plan .*20\smin/ }).waitFor();
    await expect.poll(() => sunday.locator("svg[preserveAspectRatio]").count()).toBe(2);

    const wednesday = page.getByRole("group", { name: /11 November/ });
    await wednesday.getByRole("img", { name: "Missed" }).waitFor();
    await page.getByRole("button", { name: /Add to .*10 November/ }).click();
    await page.getByRole("menuitem", { name: "Rest, away or note" }).click();
    await page.getByRole("dialog").getByText("Away", { exact: true }).click();
    await page.getByLabel("Until").fill("2026-11-12");
    await page.getByLabel("Why").fill("<b>Sailing</b>");
    await save(page);
    await page.getByText("<b>Sailing</b>").waitFor();
    await wednesday.getByRole("img", { name: "Away" }).waitFor();
    await expectAccessible(page);

    await press(wednesday, "Away");
    await press(page, "Delete");
    await wednesday.getByRole("img", { name: "Missed" }).waitFor();
    await press(page, "Undo");
    await wednesday.getByRole("img", { name: "Away" }).waitFor();

    const saturday = page.getByRole("group", { name: /14 November/ });
    for (const text of [null, "Tired", null])
      await coach.ok("POST", `${own}/marks`, { kind: "rest", startDate: "2026-11-14", text });
    await coach.ok("POST", `${own}/races`, { date: "2026-11-14", name: "Overnight", sport: "ride" });
    await saturday.getByRole("button", { name: /^Overnight/ }).click();
    await page.getByRole("dialog").getByLabel("Result").selectOption(done.id);
    await save(page);
    expect((await coach.ok("GET", `${own}/season`)).items[0].result.activityId).toBe(done.id);
    expect(await saturday.getByRole("button", { name: /^Rest/ }).allInnerTexts()).toEqual([
      expect.stringContaining("Tired"),
    ]);
  });
});
