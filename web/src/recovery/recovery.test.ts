import { expect, it } from "vitest";
import { recordReadings } from "../../../src/recovery/record.ts";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, expectAccessible, openPage, PHONE, visit } from "../../../src/testing/browser.ts";
import { signedIn } from "../../../src/testing/people.ts";
import { addDays } from "../../../src/training/dates.ts";

const TODAY = "2026-11-15";

describeInBrowser("recovery", () => {
  it("is turned on, checked into, entered by hand, shared with a coach and erased", { timeout: 120_000 }, async () => {
    const app = await testApp("sqlite", { providers: [] });
    const coach = await signedIn(app, ["coach"]);
    const athlete = await signedIn(app, ["athlete"], { coach });
    const { athleteId } = athlete;
    const path = `/v1/athletes/${athleteId}`;
    const today = async () => (await athlete.ok("GET", `${path}/recovery?from=${TODAY}`)).items[0];
    const page = await openPage(app, "/recovery", { as: athlete, viewport: PHONE, locale: "en-US" });
    const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();

    await press("Turn on recovery");
    await page.getByText("No nights in this period").waitFor();
    expect(await athlete.ok("GET", path)).toMatchObject({ recovery: "private", weightShared: false });
    const readings = Array.from({ length: 35 }, (_, back) => {
      const value = (back < 7 ? 45 : 58) + (back % 5);
      return { date: addDays(TODAY, -back), measure: "hrvRmssdMs", value, method: "wholeNight", rank: [] };
    });
    const delivery = { athleteId, source: "garmin", readings, mode: "pushed", cause: "history" };
    await app.deps.db.transact((tx) => recordReadings(app.deps, tx, delivery));
    await page.getByText("Lasting drop").waitFor();

    await press("Enter by hand");
    await page.getByLabel("Sleep, hours").fill("7,5");
    await page.getByLabel("HRV (RMSSD)").fill("7000");
    await page.getByRole("dialog").getByLabel("Weight").fill("150");
    await press("Save");
    await page.getByText("This value is not possible").waitFor();
    await page.getByLabel("HRV (RMSSD)").fill("70");
    await press("Save");
    await page.getByRole("dialog").waitFor({ state: "hidden" });
    expect(await today()).toMatchObject({ sleepS: 27_000, hrvMs: 70, weightKg: 68.04 });
    await page.getByRole("combobox", { name: "HRV" }).selectOption("Garmin");
    await page.getByText("By hand: 70").waitFor();
    await page.getByRole("switch", { name: "Remind me" }).check();
    await page.getByText("the reminder cannot reach you").waitFor();
    await page.getByRole("radio", { name: "Me and my coaches" }).click();
    await page.getByText("Saved.").waitFor();
    await expectAccessible(page);

    await visit(page, "/today");
    await page.getByRole("link", { name: "How do you feel today?" }).click();
    await press("Poor", page.getByRole("group", { name: "Sleep" }));
    await press("High", page.getByRole("group", { name: "Fatigue" }));
    await page.getByRole("switch", { name: "Something hurts" }).check();
    await press("Save");
    await page.getByText("Say where it hurts.").waitFor();
    for (const name of ["Knee", "Left"]) await press(name);
    await expectAccessible(page);
    await press("Save");
    await page.getByText("knee (left)").waitFor();
    expect((await today()).checkIn).toMatchObject({ sleep: 4, fatigue: 4, stress: null });

    await coach.ok("POST", `${path}/plans`, { date: TODAY, sport: "ride", name: "Hills", load: 150 });
    const coached = await openPage(app, "/", { as: coach });
    await coached.getByText(/HRV has stayed low.*A hard session is planned today. Hills/).waitFor();
    await visit(coached, "/roster");
    await coached
      .getByRole("row")
      .filter({ hasText: /Lasting drop.*knee \(left\)/ })
      .waitFor();
    await visit(coached, `/athletes/${athleteId}/recovery`);
    const columns = coached.getByRole("table", { name: "Day by day" }).getByRole("columnheader");
    expect(await columns.allTextContents()).toEqual(["Woke on", "Sleep h:min", "HRV ms"]);

    await visit(page, "/recovery");
    await press("Turn off");
    await press("Turn off", page.getByRole("dialog"));
    await page.getByRole("button", { name: "Erase earlier nights and check-ins" }).waitFor();
    await press("Turn on recovery");
    await page.getByText("knee (left)").waitFor();
    await press("Turn off");
    await page.getByRole("radio", { name: "Erase it" }).check();
    await press("Turn off and erase");
    await page.getByText("Your nights and check-ins are erased.").waitFor();
    await coached.getByText("does not share recovery").waitFor();
    await athlete.ok("PATCH", path, { recovery: "private" });
    expect(await today()).toMatchObject({ readings: [], checkIn: null });
  });
});
