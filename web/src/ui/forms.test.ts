import { expect, it } from "vitest";
import { storeWorkout } from "../../../src/calendar/figures/testing/workouts.ts";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, expectAccessible, openPage, visit } from "../../../src/testing/browser.ts";
import { signedIn } from "../../../src/testing/people.ts";

const TODAY = "2026-11-15";

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const clickOutside = (page) => page.mouse.click(5, 450);

describeInBrowser("what a person types", () => {
  it("is neither lost nor doubled in the planner", async () => {
    const app = await testApp("sqlite", { providers: [] });
    const coach = await signedIn(app, ["coach", "admin"]);
    const { athleteId } = await signedIn(app, ["athlete"], { coach });
    const plans = async () => (await coach.ok("GET", "/v1/plans")).items;
    const page = await openPage(app, "/planner", { as: coach, expectedErrors: /ERR_FAILED/ });
    const dialog = page.getByRole("dialog");

    await press(page, "New workout");
    await dialog.getByLabel("Name").fill("Lengths");
    await dialog.getByLabel("Sport").selectOption("swim");
    await dialog.getByLabel("Date").fill(TODAY);
    await dialog.getByLabel("Distance").pressSequentially("1,500");
    await dialog.getByLabel("Minutes").fill("9999");
    await clickOutside(page);
    await press(page, "Save");
    await dialog.getByText(/This must be at most 48\sh\./).waitFor();
    await dialog.getByLabel("Minutes").fill("30");
    await page.route("**/v1/plans", (route) => route.fetch().then(() => route.abort()), { times: 2 });
    await press(page, "Save");
    await dialog.getByText("Lapwing cannot be reached").waitFor();
    await press(page, "Save");
    await dialog.waitFor({ state: "hidden" });
    expect(await plans()).toMatchObject([{ distanceM: 1500, durationS: 1800 }]);

    const [{ id }] = await plans();
    const open = () => page.getByRole("button", { name: /Lengths/ }).first();
    await open().click();
    await app.ok("PATCH", `/v1/plans/${id}`, { date: "2026-11-14", notes: "Theirs" });
    await dialog.getByLabel("Minutes").fill("40");
    await press(page, "Save");
    await dialog.waitFor({ state: "hidden" });
    expect(await plans()).toMatchObject([{ date: "2026-11-14", notes: "Theirs", durationS: 2400 }]);

    await open().click();
    await press(page, "Delete");
    await press(page, "Undo");
    await open().waitFor();
    await storeWorkout(app.deps, athleteId, { start: "2026-11-14", sport: "swim", activeS: 2400, distanceM: 1500 });
    await page.getByRole("button", { name: /Lengths.*On target/s }).press("Shift+ArrowLeft");
    await page.getByText("no longer counts for it").waitFor();
    await expectAccessible(page);
    await Promise.all([page.waitForResponse(`**/v1/plans/${id}`), press(page, "Undo")]);
    expect(await plans()).toMatchObject([{ id, date: "2026-11-14", status: "onTarget" }]);

    await visit(page, "/admin/keys");
    await press(page, "New key");
    await dialog.getByLabel("What is it for?").fill("Made up");
    await dialog.locator("[type=submit]").click();
    await dialog.getByRole("button", { name: "Done" }).waitFor();
    await clickOutside(page);
    await page.keyboard.press("Escape");
    await press(page, "Done");
  });

  it("can be kept apart from a workout that it matched, found after a merge, and brought back", async () => {
    const app = await testApp("sqlite", { providers: [] });
    const athlete = await signedIn(app, ["athlete"]);
    const page = await openPage(app, "/today", { as: athlete });
    for (const said of ["on the calendar", "they count as one"]) {
      await page.getByRole("button", { name: "Add a workout" }).first().click();
      await page.getByLabel("Start").fill(`${TODAY}T07:00`);
      await page.getByLabel("Duration, minutes").fill("30");
      await press(page, "Save");
      await page.getByText(said).waitFor();
      // Sooner, the same again would be a double click.
      await page.clock.setSystemTime(app.clock.now() + 60_000);
    }
    await Promise.all([page.waitForResponse("**/split"), press(page, "Keep them apart")]);
    expect(await app.activities(athlete.athleteId)).toHaveLength(2);

    const [newer, older] = (await app.activities(athlete.athleteId))
      .map(({ id }) => id)
      .sort()
      .reverse();
    await page.goto(`/activities/${newer}`);
    await page.getByText("Live", { exact: true }).waitFor();
    await athlete.ok("POST", `/v1/activities/${older}/join`, { activityId: newer });
    await page.waitForURL(`**/activities/${older}`);
    expect((await (await signedIn(app, ["coach"])).call("GET", `/v1/activities/${newer}`)).body.rule).toBe("notFound");

    await visit(page, "/calendar");
    await page.getByLabel("Go to a day").fill("2019-05-17");
    await page.getByRole("heading", { name: /Friday,? 17 May 2019/ }).waitFor();

    const injury = { kind: "injury", startDate: TODAY, note: "Made-up knee" };
    await athlete.ok("POST", `/v1/athletes/${athlete.athleteId}/injuries`, injury);
    await visit(page, "/injuries");
    for (const button of ["Edit", "Delete", "Undo"]) await press(page, button);
    await page.getByText("Made-up knee").waitFor();
  });
});
