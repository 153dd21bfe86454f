import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { HOUR } from "../../../src/platform/clock.ts";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, expectAccessible, openPage, PHONE, settled } from "../../../src/testing/browser.ts";
import { signedIn } from "../../../src/testing/people.ts";

describeInBrowser("the shell", () => {
  it("keeps a person's language on the account, and their theme on the device", async () => {
    const app = await testApp("sqlite");
    const athlete = await signedIn(app, ["athlete"]);
    const page = await openPage(app, "/account", { as: athlete });
    await expectAccessible(page);
    await page.getByText("Dark").click();
    const saved = page.waitForResponse((reply) => reply.request().method() === "PATCH");
    await page.getByText("Español").click();
    await page.getByRole("heading", { name: "Cuenta" }).waitFor();
    await saved;
    await expectAccessible(page);
    expect((await athlete.ok("GET", `/v1/athletes/${athlete.athleteId}`)).language).toBe("es");

    const otherDevice = await openPage(app, "/account", { as: athlete });
    await otherDevice.getByRole("heading", { name: "Cuenta" }).waitFor();
    expect(await otherDevice.locator("html").getAttribute("lang")).toBe("es");
    expect(await otherDevice.locator("html").getAttribute("data-mantine-color-scheme")).toBe("light");
  });

  it("shows each role's first screen with under 250 kB of gzipped JavaScript", async () => {
    const app = await testApp("sqlite");
    const coach = await signedIn(app, ["coach"]);
    const athlete = await signedIn(app, ["athlete"], { coach });
    const sleeper = await signedIn(app, ["athlete"], { coach });
    await sleeper.ok("PATCH", `/v1/athletes/${sleeper.athleteId}`, { recovery: "shared" });
    const run = { sport: "run", startTime: new Date(app.clock.now() - HOUR), activeS: 1800 };
    for (const one of [athlete, sleeper]) await one.ok("POST", `/v1/athletes/${one.athleteId}/activities`, run);
    const people = {
      stranger: undefined,
      coach,
      athlete,
      "athlete with recovery": sleeper,
      admin: await signedIn(app, ["admin"]),
    };
    for (const [role, as] of Object.entries(people)) {
      // Without the app's clock, since Playwright's stand-in for it keeps no record of resources.
      const page = await openPage({ url: app.url }, "/", { as, locale: "es-ES" });
      if (as === sleeper) await page.locator('a[href="/check-in"]').waitFor();
      await settled(page);
      const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
      let bytes = 0;
      for (const url of loaded.filter((name) => name.endsWith(".js"))) {
        bytes += gzipSync(await (await fetch(url)).arrayBuffer()).length;
      }
      console.info(`First screen, ${role}: ${Math.round(bytes / 1000)} kB of gzipped JavaScript.`);
      expect(bytes, role).toBeGreaterThan(50_000);
      expect(bytes, role).toBeLessThan(250_000);
    }
  });

  it("is dark before the app has started", async () => {
    const app = await testApp("sqlite");
    const page = await openPage(app, "/healthz", {
      colorScheme: "dark",
    });
    await page.route("**/assets/*.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
    await page.goto("/");
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(11, 19, 17)");
  });

  it("leads a phone to every page of a person's roles, and to no other", async () => {
    const app = await testApp("sqlite");
    const page = await openPage(app, "/", { as: await signedIn(app, ["coach"]), viewport: PHONE });
    await page.getByText("No athletes yet").waitFor();
    await expectAccessible(page);
    await page.getByRole("button", { name: "More" }).click();
    await page.getByRole("dialog").getByRole("link", { name: "Add athletes" }).waitFor();
    expect(await page.getByRole("link", { name: "Dead letters" }).count()).toBe(0);
    await page.keyboard.press("Escape");
    await page.locator("button:focus", { hasText: "More" }).waitFor();

    await page.goto("/admin/keys");
    await page.getByRole("heading", { name: "This page is not for your account" }).waitFor();
    await page.goto("/no/such/page");
    await page.getByRole("heading", { name: "There is no page here" }).waitFor();
    await expectAccessible(page);
  });

  it("says when it is offline, keeps what was typed, and saves it once back", async () => {
    const app = await testApp("sqlite");
    const coach = await signedIn(app, ["coach"]);
    const page = await openPage(app, "/groups", { as: coach, expectedErrors: /net::ERR_/ });
    await page.getByRole("button", { name: "New group" }).click();
    await page.getByLabel("Name").fill("Juniors");
    await page.context().setOffline(true);
    await page.getByText("You are offline.").waitFor();
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByRole("dialog").getByText("Lapwing cannot be reached.").waitFor();

    await page.context().setOffline(false);
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByRole("link", { name: "Juniors" }).waitFor();
  });

  it("opens with no connection, says so, and has kept nobody's data", async () => {
    const app = await testApp("sqlite");
    const page = await openPage(app, "/sign-in", {
      as: await signedIn(app, ["coach"]),
      serviceWorkers: "allow",
      expectedErrors: /net::ERR_|Failed to fetch/,
    });
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    await page.goto("/coach");
    await page.getByText("No athletes yet").waitFor();
    await app.stop();
    await page.context().setOffline(true);
    await page.reload();
    await page.getByRole("heading", { name: "This could not be loaded" }).waitFor();
    const kept = await page.evaluate(async () => (await (await caches.open("lapwing")).keys()).map(({ url }) => url));
    expect(kept.filter((url) => !url.includes("/assets/")).sort()).toEqual(
      ["/", "/icon.svg", "/theme.js"].map((path) => app.url + path),
    );
  });

  it("asks someone whose session has ended to sign in", async () => {
    const app = await testApp("sqlite");
    const coach = await signedIn(app, ["coach"]);
    const page = await openPage(app, "/coach", { as: coach });
    await page.getByText("Live", { exact: true }).waitFor();
    await coach.ok("DELETE", "/v1/session");
    await page.waitForURL("**/sign-in?next=%2Fcoach");
  });
});
