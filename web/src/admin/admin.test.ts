import { once } from "node:events";
import { createServer } from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { HOUR, SECOND } from "../../../src/platform/clock.ts";
import { apiAt } from "../../../src/testing/api.ts";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, expectAccessible, openPage, PHONE } from "../../../src/testing/browser.ts";
import { signedIn } from "../../../src/testing/people.ts";

describeInBrowser("the admin's pages", () => {
  it("leads from the status to a dead letter and its cause, and replays it", async () => {
    const app = await testApp("sqlite");
    const { athleteId, user } = await app.connected("polar");
    await signedIn(app, ["athlete"], { athleteId, name: "Made-up runner" });
    await app.pass(2 * HOUR, HOUR);
    const polar = app.sim.provider("polar");
    polar.inject({ kind: "error", on: "download", times: 3 });
    await polar.announce((await polar.finish(user)).workout);
    await app.pass(40 * SECOND, 5 * SECOND);
    await app.connected("wahoo");
    await app.settle();

    const page = await openPage(app, "/", { as: await signedIn(app, ["admin"]) });
    await page.getByRole("region", { name: "Polar" }).getByText("Calls today").waitFor();
    await page.getByRole("region", { name: "Wahoo" }).getByText("Calls this hour").waitFor();
    expect(await page.getByRole("listitem").filter({ hasText: "The same message" }).innerText()).toMatch(/\n1$/);
    await expectAccessible(page);
    await page.getByRole("link", { name: "Review and replay" }).click();
    const letter = page.getByRole("listitem").filter({ hasText: "Made-up runner" });
    expect(await letter.innerText()).toMatch(/^The provider did not answer.*Polar.*Gave up after 3 attempts/s);
    expect(await letter.locator("details").textContent()).toContain("503");
    expect((await app.ok("GET", `/v1/athletes/${athleteId}/journeys`)).items).toMatchObject([
      { causeCode: "providerDown", attempts: Array(3).fill({ code: "providerDown" }) },
    ]);
    await expectAccessible(page);
    expect(await app.activities(athleteId)).toEqual([]);

    await letter.getByRole("button", { name: "Replay" }).click();
    await page.getByText("Nothing has failed").waitFor();
    await app.settle();
    expect(await app.activities(athleteId)).toHaveLength(1);
  });

  it("invites, changes roles, keeps the last admin, and makes and revokes a key", async () => {
    const app = await testApp("sqlite");
    const coach = await signedIn(app, ["coach"]);
    const page = await openPage(app, "/admin/people", { as: await signedIn(app, ["admin"]), colorScheme: "dark" });
    const press = (name) => page.getByRole("dialog").getByRole("button", { name }).click();
    async function choose(person, action) {
      await page.getByRole("button", { name: `Manage ${person}` }).click();
      await page.getByRole("menuitem", { name: action }).click();
    }

    await page.getByRole("button", { name: "Invite" }).click();
    await press("Make the link");
    expect(await page.getByLabel("Invitation link").inputValue()).toContain("/invite#");
    await press("Done");
    await page.getByRole("region", { name: "Open invitations" }).waitFor();
    await expectAccessible(page);
    await choose("Made-up admin", "Remove the account");
    await press("Remove the account");
    await page.getByText("This is the only admin.").waitFor();
    await press("Cancel");
    await choose("Made-up coach", "Change roles");
    await page.getByRole("checkbox", { name: "Admin" }).check();
    await press("Save");
    await page.getByText(`Admin · Coach · ${coach.email}`).waitFor();

    await page.getByRole("link", { name: "API keys" }).click();
    await page.getByRole("button", { name: "New key" }).click();
    await page.getByLabel("What is it for?").fill("Club app");
    await press("Make the key");
    const holder = apiAt(app.url, {
      authorization: `Bearer ${await page.getByLabel("Key", { exact: true }).inputValue()}`,
    });
    expect((await holder.call("GET", "/v1/athletes")).status).toBe(200);
    expect((await holder.call("POST", "/v1/groups", { name: "Juniors" })).status).toBe(403);
    await expectAccessible(page);
    await press("Done");
    const row = page.getByRole("listitem").filter({ hasText: "Club app" });
    await row.getByRole("button", { name: "Revoke" }).click();
    await press("Revoke");
    await row.waitFor({ state: "detached" });
    expect((await holder.call("GET", "/v1/athletes")).status).toBe(401);
  });

  it("adds a webhook endpoint, shows why a delivery failed, and resends it", async () => {
    let status = 500;
    const receiver = createServer((_request, response) => response.writeHead(status).end("<i>Not today</i>"));
    await once(receiver.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void receiver.close());
    const app = await testApp("sqlite", { env: { LAPWING_ALLOW_PRIVATE_ADDRESSES: "true" } });
    const page = await openPage(app, "/admin/webhooks", { as: await signedIn(app, ["admin"]), viewport: PHONE });

    await page.getByRole("button", { name: "New endpoint" }).click();
    await page.getByLabel("URL").fill(`http://127.0.0.1:${receiver.address().port}/events`);
    await page.getByLabel("Every type of event").uncheck();
    await page.getByLabel("activity.created").check();
    await page.getByRole("button", { name: "Save" }).click();
    expect(await page.getByLabel("Signing secret").inputValue()).toMatch(/^whsec_/);
    await page.getByRole("button", { name: "Done" }).click();
    await expectAccessible(page);
    expect((await app.ok("GET", "/v1/webhook-endpoints")).items).toMatchObject([{ types: ["activity.created"] }]);

    await page.getByRole("link", { name: "Open" }).click();
    await page.getByRole("button", { name: "Send a test" }).click();
    const delivery = page.getByRole("listitem").filter({ hasText: "webhook.test" });
    await delivery.locator("summary", { hasText: "Answered 500" }).click();
    await delivery.getByText("<i>Not today</i>").waitFor();
    await expectAccessible(page);
    const [text, resend] = await Promise.all(["details", "button"].map((part) => delivery.locator(part).boundingBox()));
    expect(resend.y, "the button is under the text, not beside it").toBeGreaterThanOrEqual(text.y + text.height);
    status = 200;
    await delivery.getByRole("button", { name: "Resend" }).click();
    await delivery.getByText("Delivered").waitFor();
  });
});
