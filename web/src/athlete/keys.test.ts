import { expect, it } from "vitest";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, openPage } from "../../../src/testing/browser.ts";
import { signedIn } from "../../../src/testing/people.ts";

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

describeInBrowser("connecting by a key", () => {
  it("lets an athlete paste theirs, and a coach match the athletes that theirs reaches", async () => {
    const app = await testApp("sqlite", { providers: ["garmin-personal"] });
    const remote = app.sim.provider("intervals");
    const users = ["Coach", "Lone", "Made-up ÁNA", "Made-up Bea"].map((name) => remote.addUnconnectedUser({ name }));
    const [coachThere, lone, ...squad] = users;
    for (const user of squad) remote.share(user, coachThere, "WRITE");
    remote.record(lone, { device: "Strava", durationS: 60 });

    const own = await openPage(app, "/connections", { as: await signedIn(app, ["athlete"]) });
    await press(own, "Connect Intervals.icu");
    expect(await own.getByText("Garmin Connect").count()).toBe(0);
    await own.getByLabel("API key").fill("mistyped");
    await press(own, "Connect");
    await own.getByText("does not accept this key").waitFor();
    await own.getByLabel("API key").fill(remote.byKey(lone).apiKey);
    await press(own, "Connect");
    await own.getByText("One workout is missing: it came from Strava").waitFor();

    const coach = await signedIn(app, ["coach"]);
    await coach.ok("POST", "/v1/athletes", { name: "Made-up Ana", timeZone: "UTC" });
    const page = await openPage(app, "/add-athletes", { as: coach });
    await press(page, "Paste your key");
    await page.getByLabel("API key").fill(remote.byKey(coachThere).apiKey);
    await press(page, "Find my athletes");
    await press(page, "Connect");
    await page.getByText("2 athletes are connected").waitFor();
    const { items } = await coach.ok("GET", "/v1/athletes");
    expect(items.map(({ name }) => name).sort()).toEqual(["Made-up Ana", "Made-up Bea"]);
    for (const { id } of items) {
      expect((await coach.ok("GET", `/v1/athletes/${id}/connections`)).items).toMatchObject([{ byKey: true }]);
    }
  });
});
