import { expect, it } from "vitest";
import { startMailServer } from "../../../src/notify/testing/mail-server.ts";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, expectAccessible, openPage, PHONE, visit } from "../../../src/testing/browser.ts";
import { signedIn } from "../../../src/testing/people.ts";

describeInBrowser("mail and the calendar feed", () => {
  it("let a coach back in, invite a squad, start and stop a digest, and follow a calendar", async () => {
    const smtp = await startMailServer();
    const app = await testApp("sqlite", { providers: [], env: smtp.env });
    const coach = await signedIn(app, ["coach"]);
    const athlete = await signedIn(app, ["athlete"], { coach });
    await coach.ok("POST", `/v1/athletes/${athlete.athleteId}/plans`, { date: "2026-11-15", sport: "run" });
    const page = await openPage(app, "/account", { as: coach, viewport: PHONE, timezoneId: "America/New_York" });
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    const delivered = () => app.pass(60_000, 60_000).then(smtp.take);

    await press("Mail me the link");
    await page.getByText("The link is on its way.").waitFor();
    await page.goto((await delivered())[0].links[0]);
    await press("It is mine");
    await page.getByRole("heading", { name: "Your address is confirmed" }).waitFor();
    await page.context().clearCookies();
    await page.goto("/sign-in");

    await page.getByRole("link", { name: "Forgot your password?" }).click();
    await page.getByText("Give the address").waitFor();
    await page.getByLabel("Email").fill(coach.email);
    await press("Send me a link");
    await page.getByText("a link is on its way").waitFor();
    await page.goto((await delivered())[0].links[0]);
    await page.getByLabel("New password").fill("a made-up password");
    await press("Save and sign in");
    await page.waitForURL((url) => url.pathname !== "/reset");

    await page.goto("/add-athletes");
    await press("Make a join link");
    await page
      .getByLabel("Or send it by mail")
      .fill('"Ruiz, Ana" <ana@example.com>; ben@example.com\nCy <cy@example.com>,');
    await press("Send");
    await page.getByText("3 invitations are on their way.").waitFor();
    expect((await delivered()).flatMap(({ recipients }) => recipients)).toEqual(
      ["ana", "ben", "cy"].map((name) => `${name}@example.com`),
    );

    await visit(page, `/athletes/${athlete.athleteId}/settings`);
    await press("Make a private address");
    const feed = await page.getByLabel("Private address").inputValue();
    expect(await (await fetch(feed)).text()).toContain("SUMMARY:Run");

    await visit(page, "/account");
    const saved = page.waitForResponse((reply) => reply.request().method() === "PATCH");
    await page.getByRole("switch", { name: "Morning digest" }).click();
    expect(await (await saved).json()).toMatchObject({ digest: true, timeZone: "America/New_York", details: [] });
    await expectAccessible(page);
    await page.goto((await delivered())[0].links.at(-1));
    await press("Stop it");
    await page.getByRole("heading", { name: "It is stopped" }).waitFor();
    expect((await app.deps.db.selectFrom("mailChoices").selectAll().executeTakeFirst()).digest).toBe(0);
  });
});
