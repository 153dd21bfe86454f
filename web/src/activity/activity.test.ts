import { expect, it } from "vitest";
import { phoneTrack } from "../../../src/formats/testing/phone-track.ts";
import { upload } from "../../../src/sync/imports/testing/uploads.ts";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, expectAccessible, openPage, PHONE, visit } from "../../../src/testing/browser.ts";
import { signedIn } from "../../../src/testing/people.ts";

const press = (within, name) => within.getByRole("button", { name, exact: true }).click();

describeInBrowser("workouts whose files name no sport", () => {
  it("are marked as guesses, and are given their sport one by one, together or leg by leg", async () => {
    const app = await testApp("sqlite");
    const athlete = await signedIn(app, ["athlete"]);
    const loop = (hours, mps) => {
      const fixAt = (atS) => ({
        north: 100 * mps * Math.sin(atS / 100),
        east: 60 * mps * Math.cos(atS / 100),
        altitudeM: 400 + 20 * Math.sin(atS / 100),
        stampS: hours * 3600 + atS,
        extensions: "<cad>85</cad>",
      });
      return phoneTrack(600, fixAt, { head: "" });
    };
    await upload(app, athlete.athleteId, { "a.gpx": loop(0, 9), "b.gpx": loop(2, 9), "c.gpx": loop(4, 3.5) });
    const [run] = await app.activities(athlete.athleteId);

    const page = await openPage(app, `/activities/${run.id}`, { as: athlete, viewport: PHONE });
    await page.getByText("170 steps/min").first().waitFor();
    await press(page, "It is right");
    await page.getByText("is a guess").waitFor({ state: "detached" });
    await press(page, "Strong");
    await press(page, "Edit");
    await page.getByLabel("Kind").selectOption("Trail");
    await page.getByLabel("Description").fill("Muddy <b>loop</b>");
    await press(page.getByRole("dialog"), "Save");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await page.getByText("Muddy <b>loop</b>").waitFor();
    await expectAccessible(page);

    await visit(page, "/calendar?date=2026-05-01");
    await page.getByText("Ride (guessed)").first().waitFor();
    await press(page, "Set the sport of many workouts");
    await page.getByLabel("Choose all that are shown").check();
    await page.getByLabel("Sport", { exact: true }).selectOption("Ride");
    await page.getByLabel("Kind").selectOption("Gravel");
    await expectAccessible(page);
    await press(page, "Set for 2 workouts");
    await page.getByText("There are no such workouts.").waitFor();
    const gravel = { sport: "ride", kind: "gravel", sportInferred: false };
    expect(await app.activities(athlete.athleteId)).toMatchObject([
      { sport: "run", kind: "trail", feel: 4 },
      gravel,
      gravel,
    ]);

    await app.ok("POST", `/v1/activities/${run.id}/join`, {
      activityId: (await app.activities(athlete.athleteId))[1].id,
    });
    const [brick] = await app.activities(athlete.athleteId);
    await visit(page, `/activities/${brick.id}`);
    await press(page, "Edit");
    await page.getByRole("combobox", { name: "Leg 2" }).selectOption("Hike");
    await page.getByRole("group", { name: "Leg 2" }).getByLabel("Kind").selectOption("snowshoe");
    await expectAccessible(page);
    await press(page.getByRole("dialog"), "Save");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    expect((await app.activities(athlete.athleteId))[0].legs).toMatchObject([
      gravel,
      { sport: "hike", kind: "snowshoe" },
    ]);
  });
});
