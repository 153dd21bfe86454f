import { expect, it } from "vitest";
import { steadyWeeks, storeLoads, storeWorkout } from "../../../src/calendar/figures/testing/workouts.ts";
import { settledAthlete } from "../../../src/connections/testing/athlete.ts";
import { DAY, MINUTE } from "../../../src/platform/clock.ts";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, expectAccessible, openPage, PHONE, visit } from "../../../src/testing/browser.ts";
import { signedIn } from "../../../src/testing/people.ts";

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

describeInBrowser("what the app says of days", () => {
  it("tells the athlete and the operator what downtime lost, and takes their word for it", async () => {
    const { app, athleteId, remote, user } = await settledAthlete("sqlite", "garmin", {
      env: { LAPWING_GARMIN_TIER: "starter" },
    });
    await storeLoads(app.deps, athleteId, "2026-11-15", steadyWeeks(7), () => ({ source: "garmin" }));
    app.clock.advance(3 * DAY);
    await app.pass(2 * MINUTE, MINUTE);
    const admin = await signedIn(app, ["admin", "coach"]);
    const athlete = await signedIn(app, ["athlete"], { coach: admin, athleteId });

    const status = await openPage(app, "/admin/status", { as: admin });
    await status.getByText("Resend that period from Garmin’s portal").waitFor();

    const page = await openPage(app, "/where", { as: athlete, viewport: PHONE });
    await page.getByText("Lapwing was not running").waitFor();
    expect(await page.getByText("Nothing is held up here").count()).toBe(0);
    await visit(page, "/fitness");
    await page.getByRole("heading", { name: "Days missing" }).waitFor();
    await expectAccessible(page);
    await press(page, "I did not train");
    await page.getByRole("heading", { name: "Fresh" }).waitFor();
    await press(page, "Undo");
    await page.getByRole("heading", { name: "Days missing" }).waitFor();
    await press(status, "I have resent it");
    await status.getByText("Resend that period").waitFor({ state: "detached" });

    await remote.revoke(user).then(app.settle);
    await visit(page, "/where");
    await page.getByText("Access was removed at Garmin", { exact: true }).waitFor();
  });

  it("goes by each athlete's own date, and shows all that they did, sport by sport", async () => {
    const app = await testApp("sqlite");
    const coach = await signedIn(app, ["coach"]);
    const add = (name, timeZone) => coach.ok("POST", "/v1/athletes", { name, timeZone });
    const [kiwi, traveller] = [await add("In Auckland", "Pacific/Auckland"), await add("Traveller", "UTC")];
    const plan = ({ id }, date, name) => coach.ok("POST", `/v1/athletes/${id}/plans`, { date, sport: "run", name });
    await plan(kiwi, "2026-11-15", "Their yesterday");
    await plan(kiwi, "2026-11-16", "Their today");
    await plan(traveller, "2026-11-16", "Abroad");
    const abroad = { utcOffsetS: 13 * 3600, distanceM: 10_000, activeS: 1500 };
    await storeWorkout(app.deps, traveller.id, { ...abroad, start: "2026-11-15T11:00:00Z", distanceM: 5000 });
    await storeWorkout(app.deps, traveller.id, { ...abroad, start: "2026-11-15T11:30:00Z", sport: "ride" });

    const page = await openPage(app, "/", { as: coach });
    await page.getByText("Their today").waitFor();
    await page.getByText("Abroad").waitFor();
    expect(await page.getByText("Their yesterday").count()).toBe(0);
    await visit(page, `/planner?who=${traveller.id}&week=2026-11-16`);
    await page.getByText("Unplanned, load").waitFor();

    await visit(page, `/athletes/${traveller.id}`);
    const week = page.getByRole("region", { name: "This week" }).locator("b");
    await week.filter({ has: page.getByLabel("Run"), hasText: /5.0\skm/ }).waitFor();
    await week.filter({ has: page.getByLabel("Ride"), hasText: /10.0\skm/ }).waitFor();
    await page.getByText("* Provisional").waitFor();
    app.clock.advance(1.5 * DAY);
    await page.clock.fastForward(MINUTE);
    await page.getByText("Tuesday, 17 November").or(page.getByText("Tuesday 17 November")).waitFor();
  });
});
