import { expect, it } from "vitest";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, expectAccessible, openPage } from "../../../src/testing/browser.ts";
import { signedIn } from "../../../src/testing/people.ts";

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

describeInBrowser("a profile that nobody looks after", () => {
  it("is given a watch and a coach by an admin, and merged by its athlete", async () => {
    const app = await testApp("sqlite", { providers: ["polar"] });
    const admin = await signedIn(app, ["admin", "coach"], { name: "Made-up Cleo" });
    const id = await app.athlete({ name: "Made-up Ana" });
    const page = await openPage(app, "/admin/profiles", { as: admin });
    await page.getByText("Nobody looks after it").waitFor();
    await expectAccessible(page);
    async function choose(name) {
      await press(page, "Manage Made-up Ana");
      await page.getByRole("menuitem", { name }).click();
    }

    const user = app.sim.provider("polar").addUser();
    await choose("Adopt provider tokens");
    await page.getByLabel(/^Provider/).selectOption("polar");
    await page.getByLabel("user id").fill(user.providerUserId);
    await page.getByLabel("Access token").fill("garbage");
    await press(page, "Save");
    await page.getByText("Polar did not accept these tokens").waitFor();
    await press(page, "Try again");
    await page.getByLabel("Access token").fill(user.accessToken);
    await press(page, "Save");
    await page.getByText("Polar is connected.").waitFor();
    await press(page, "Done");

    await choose("Hand over to a coach");
    await page.getByLabel("Made-up Cleo", { exact: true }).check();
    await press(page, "Save");
    await page.getByText("Coached by Made-up Cleo").waitFor();
    await choose("Hand over to the athlete");
    const link = new URL(await page.getByLabel("Claim link").first().inputValue());
    await page.goto(`${app.url}/planner?who=${id}`);

    const athlete = await signedIn(app, ["athlete"], { coach: admin });
    const own = await openPage(app, link.pathname + link.hash, { as: athlete });
    await own.getByLabel("I am Made-up Ana").check();
    await press(own, "Merge the two profiles");
    await own.getByRole("heading", { name: "Today", exact: true }).waitFor();
    await page.getByText("no longer yours to plan for").waitFor();
    await app.pass(10_000);
    expect((await admin.ok("GET", "/v1/profiles")).items).toMatchObject([
      { id: athlete.athleteId, connections: [{ provider: "polar" }] },
    ]);
  });
});
