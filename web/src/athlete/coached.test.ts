import { expect, it, vi } from "vitest";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, openPage, settled } from "../../../src/testing/browser.ts";
import { signedIn } from "../../../src/testing/people.ts";

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

describeInBrowser("a coach on one athlete's pages", () => {
  it("looks after an athlete who has no account", async () => {
    const app = await testApp("sqlite");
    const coach = await signedIn(app, ["coach"]);
    const { id } = await coach.ok("POST", "/v1/athletes", { name: "Made-up junior", timeZone: "UTC" });
    const listed = async (what) => (await coach.ok("GET", `/v1/athletes/${id}/${what}`)).items;
    await coach.ok("PUT", `/v1/athletes/${id}/thresholds/2026-11-15`, { maxHr: 200 });
    const page = await openPage(app, `/athletes/${id}/connections`, { as: coach });

    await press(page, "Connect Suunto");
    expect(await page.getByLabel("Link for the athlete").inputValue()).toContain(`${app.url}/connect/`);
    await page.keyboard.press("Escape");

    await page.getByRole("link", { name: "Set-up" }).click();
    await page.getByRole("link", { name: "Thresholds" }).click();
    await press(page, "From a race");
    await page.getByLabel("Distance").fill("10");
    await page.getByLabel("Time, minutes").fill("40");
    await press(page, "Work it out");
    await press(page, "Use from today");
    await page.getByText("being scored again").waitFor();
    const { value } = await coach.ok("GET", "/v1/threshold-suggestions/race?distanceM=10000&timeS=2400");
    expect(await listed("thresholds")).toMatchObject([{ maxHr: 200, runPaceSPerKm: value }]);

    await page.getByRole("link", { name: "Health" }).click();
    await page.getByRole("link", { name: "Injuries" }).click();
    await press(page, "Report one");
    await page.getByLabel("Began").fill("2026-11-01");
    await press(page, "Save");
    await press(page, "Recovered");
    await page.getByText("Ongoing").waitFor({ state: "detached" });
    expect(await listed("injuries")).toMatchObject([
      { kind: "injury", startDate: "2026-11-01", endDate: "2026-11-15" },
    ]);
  });

  it("zooms, renames and comments, until the athlete stops sharing", async () => {
    const app = await testApp("sqlite");
    const coach = await signedIn(app, ["coach"]);
    const { athleteId, user } = await app.connected("polar");
    const athlete = await signedIn(app, ["athlete"], { coach, athleteId });
    await app.sim.provider("polar").finish(user, { durationS: 600 });
    await app.settle();
    const [{ id }] = await app.activities(athleteId);
    const page = await openPage(app, `/activities/${id}`, { as: coach });

    const chart = page.getByRole("img", { name: "Chart of Heart rate" }).locator(".u-over");
    const zoomed = page.waitForRequest(/fromS/);
    // The chart is made anew when the rest of the page's data arrives, and for that moment has no box.
    await settled(page);
    const { width } = await vi.waitUntil(() => chart.boundingBox(), { timeout: 20_000 });
    await chart.hover({ position: { x: width / 4, y: 20 } });
    await page.mouse.down();
    await chart.hover({ position: { x: width / 2, y: 20 } });
    await page.mouse.up();
    const { searchParams } = new URL((await zoomed).url());
    expect(["fromS", "toS"].map((name) => Math.round(searchParams.get(name) / 10))).toEqual([15, 30]);

    await press(page, "Edit");
    await page.getByLabel("Name").fill("Shakeout");
    await press(page, "Save");
    await page.getByRole("heading", { name: "Shakeout" }).waitFor();
    await page.getByLabel("Write a comment").fill("Good legs");
    await press(page, "Send");
    await page.getByRole("listitem").getByText("Good legs").waitFor();

    const own = await openPage(app, "/settings", { as: athlete });
    await press(own, "Stop sharing");
    await own.getByText("No longer sees your training.").waitFor();
    await page.getByText("no longer shared with you").waitFor();
    await press(own, "Share again");
    await own.getByRole("button", { name: "Stop sharing" }).waitFor();
    expect((await coach.ok("GET", `/v1/activities/${id}`)).name).toBe("Shakeout");
  });
});
