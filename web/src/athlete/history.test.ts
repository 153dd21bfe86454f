import { expect, it } from "vitest";
import { DAY } from "../../../src/platform/clock.ts";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, expectAccessible, openPage, PHONE } from "../../../src/testing/browser.ts";
import { signedIn } from "../../../src/testing/people.ts";

const press = (within, name) => within.getByRole("button", { name, exact: true }).click();

describeInBrowser("the button for older workouts", () => {
  it("shows progress and an estimate, and leads through a second consent where there is one", async () => {
    const env = { LAPWING_POLAR_V4_HISTORY: "true" };
    const app = await testApp("sqlite", { providers: ["strava", "polar"], env });
    async function askedBy(provider, workouts) {
      const { athleteId, user } = await app.connected(provider);
      await app.settle();
      for (let day = 0; day < workouts; day++) {
        app.sim.provider(provider).record(user, { start: app.clock.now() - (70 + day) * DAY, durationS: 60 });
      }
      const page = await openPage(app, "/connections", {
        as: await signedIn(app, ["athlete"], { athleteId }),
        viewport: PHONE,
      });
      await press(page, "Get older workouts");
      await page.getByLabel("Back to a date").check();
      await expectAccessible(page);
      await press(page, "Get them");
      return page;
    }

    app.sim.provider("strava").setLimits({ short: 20 });
    const strava = await askedBy("strava", 15);
    await strava.getByText(/Still to come: \d+\. They should be in by about/).waitFor();

    const polar = await askedBy("polar", 1);
    await press(polar, "Continue at Polar");
    await press(polar, "Allow");
    await polar.getByText("One past workout").waitFor();
    expect(new URL(polar.url()).pathname).toBe("/connections");
  });
});
