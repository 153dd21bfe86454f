import { expect, it } from "vitest";
import { generateFit } from "../../../src/simulator/fit/generate.ts";
import { upload } from "../../../src/sync/imports/testing/uploads.ts";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, expectAccessible, openPage } from "../../../src/testing/browser.ts";
import { signedIn } from "../../../src/testing/people.ts";
import { datesOfRival, shifted, yearBefore } from "./periods.ts";

it("finds the period before, and the same one a year earlier", () => {
  const march = { from: "2028-02-29", to: "2028-03-09" };
  expect(datesOfRival("before", march, "2028-04-01", {})).toEqual({ from: "2028-02-19", to: "2028-02-28" });
  expect(datesOfRival("yearBefore", march, "2028-04-01", {})).toEqual({ from: "2027-02-28", to: "2027-03-09" });
  expect(datesOfRival("before", {}, "2028-04-01", {})).toBeNull();
  expect([shifted("month", "2027-01-01", -2), yearBefore("2026-11-09", "week")]).toEqual(["2026-11-01", "2025-11-10"]);
});

describeInBrowser("a coach who wants to see progress", () => {
  it("follows a new best from the feed, compares it, finds it on the curve and excludes it", async () => {
    const app = await testApp("sqlite", { providers: [] });
    const coach = await signedIn(app, ["coach"]);
    const { athleteId } = await signedIn(app, ["athlete"], { name: "Made-up Ana", coach });
    const run = (date, intensity) => generateFit({ start: `${date}T08:00:00Z`, durationS: 600, intensity });
    await upload(app, athleteId, { "easy.fit": run("2026-11-03", 0.7), "fast.fit": run("2026-11-13", 1) });
    await app.settle();
    const [fast, easy] = await app.activities(athleteId);
    await coach.ok("PATCH", `/v1/activities/${easy.id}`, { name: "Rodaje fácil" });

    const page = await openPage(app, "/", { as: coach });
    await page.getByRole("listitem").filter({ hasText: "New best: 1 km +1" }).getByRole("link").click();
    await page.getByText(/^1 km: \d:\d\d\. The best was \d:\d\d, on 3 Nov/).waitFor();
    await page.getByRole("link", { name: "Compare" }).click();
    await page.getByRole("checkbox", { checked: true }).waitFor();
    await page.getByLabel("Name").fill("FACIL");
    await page.getByRole("checkbox", { checked: true }).waitFor({ state: "detached" });
    await page.getByRole("checkbox").click();
    await expectAccessible(page);
    await page.getByRole("link", { name: "Compare the two" }).click();
    await page.getByRole("row", { name: /^Distance.* \+\d+\.\d\s%$/ }).waitFor();
    await page.getByRole("img", { name: /Pace, 3 Nov.*Pace, 13 Nov/ }).waitFor();
    await expectAccessible(page);

    await page.goto(`/athletes/${athleteId}/volume?sport=run&by=month`);
    await page.getByRole("row", { name: /^Run.*2 workouts/ }).waitFor();
    await expectAccessible(page);
    await page.getByRole("link", { name: "Bests and curves" }).click();
    const chart = page.getByRole("region", { name: "Pace curve" }).locator(".u-over");
    await chart.waitFor();
    await expectAccessible(page);
    await chart.click();
    await page.waitForURL(`**/activities/${fast.id}`);
    await page.getByRole("button", { name: "Not right?" }).click();
    await page.getByRole("dialog").getByLabel("Pace").selectOption("all");
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByText("Excluded").first().waitFor();
    expect(await page.getByText("New best").count()).toBe(0);
    await page.goBack();
    await page
      .getByRole("row", { name: /^5\smin/ })
      .locator(`a[href$="${easy.id}"]`)
      .waitFor();
  });
});
