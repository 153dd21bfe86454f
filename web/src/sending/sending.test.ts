import { expect, it } from "vitest";
import { consentAt, linkFor } from "../../../src/connections/testing/athlete.ts";
import { iso } from "../../../src/platform/clock.ts";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, expectAccessible, openPage, PHONE, visit } from "../../../src/testing/browser.ts";
import { signedIn } from "../../../src/testing/people.ts";

describeInBrowser("sending plans", () => {
  it("is turned on through the provider's consent, and each plan says how it stands", async () => {
    const app = await testApp("sqlite", { providers: ["wahoo"] });
    const [athleteId, user] = [await app.athlete(), app.sim.provider("wahoo").addUnconnectedUser()];
    await consentAt(app, await linkFor(app, athleteId, { provider: "wahoo" }), { user });
    const date = iso(app.clock.now()).slice(0, 10);
    const plan = { date, sport: "ride", name: "Hills", workout: "until lap, 3 x (5 min at 250 W, 2 min rest)" };
    await app.ok("POST", `/v1/athletes/${athleteId}/plans`, plan);

    const as = await signedIn(app, ["athlete"], { athleteId });
    const page = await openPage(app, "/connections", { as, viewport: PHONE });
    await page.getByRole("switch").click();
    await page.getByRole("button", { name: "Allow", exact: true }).click();
    await page.getByText("The coming week is kept up to date at Wahoo").waitFor();
    await app.settle();
    expect(app.sim.provider("wahoo").watch(user)).toMatchObject([{ name: "Hills", date }]);
    await expectAccessible(page);

    await visit(page, "/");
    await page.getByText("Sent", { exact: true }).waitFor();
    await page.getByRole("button", { name: "Hills" }).click();
    await page.getByText("A step that ends with the lap button lasts 5 minutes").waitFor();
    await expectAccessible(page);
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: "Download FIT" }).click();
    expect((await download).suggestedFilename()).toBe(`${date}-Hills.fit`);
    await page.getByRole("button", { name: "Download for Zwift" }).click();
    await page.getByText("Enter the athlete's FTP").waitFor();
  });
});
