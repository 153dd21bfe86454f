import { expect, it } from "vitest";
import { setupLink } from "../../../src/accounts/links.ts";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, expectAccessible, openPage, PHONE } from "../../../src/testing/browser.ts";
import { signedIn } from "../../../src/testing/people.ts";

const PASSWORD = "a made-up password";

const pathOf = ({ url }) => url.replace(/^https?:\/\/[^/]+/, "");
const meIn = async (page) => (await page.request.get("/v1/me")).json();

async function fillIn(page, fields) {
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
}

describeInBrowser("the account pages", () => {
  it("sets up for one athlete and leads to the import, after which the link is spent", async () => {
    const app = await testApp("sqlite");
    const link = pathOf(await setupLink(app.deps));
    const page = await openPage(app, link, { timezoneId: "America/Denver", locale: "en-US" });
    await fillIn(page, { Name: "Made-up runner", Email: "runner@example.com", Password: PASSWORD });
    await expectAccessible(page);
    await page.getByRole("button", { name: "Create my account" }).click();
    await page.waitForURL("**/import");

    const me = await meIn(page);
    expect(me).toMatchObject({ roles: ["admin", "athlete"], units: "imperial" });
    expect((await app.ok("GET", `/v1/athletes/${me.athleteId}`)).timeZone).toBe("America/Denver");
    await page.goto(link);
    await page.getByRole("heading", { name: "This link does not work" }).waitFor();
    await expectAccessible(page);
  });

  it("sets up for a club and leads to its join link", async () => {
    const app = await testApp("sqlite");
    const page = await openPage(app, pathOf(await setupLink(app.deps)));
    await page.getByLabel("Athletes that I coach").check();
    await fillIn(page, { Name: "Made-up coach", Email: "coach@example.com", Password: PASSWORD });
    await page.getByRole("button", { name: "Create my account" }).click();
    await page.waitForURL("**/add-athletes");
    expect((await meIn(page)).roles).toEqual(["admin", "coach"]);
  });

  it("joins a coach in Spanish, only with consent, from a link that was pasted with its full stop", async () => {
    const app = await testApp("sqlite");
    const coach = await signedIn(app, ["coach"]);
    const link = `${pathOf(await coach.ok("POST", "/v1/join-link", {}))}.`;
    const page = await openPage(app, link, { locale: "es-ES", viewport: PHONE, colorScheme: "dark" });
    await fillIn(page, { Nombre: "Atleta inventada", Correo: coach.email, Contraseña: PASSWORD });
    await page.getByRole("button", { name: "Unirme" }).click();
    expect(await page.locator("input:invalid").getAttribute("type")).toBe("checkbox");

    await page.getByLabel("Compartir mi entrenamiento con Made-up coach").check();
    await page.getByRole("button", { name: "Unirme" }).click();
    await page.getByText("Ya hay una cuenta con este correo.").waitFor();
    await expectAccessible(page);
    await fillIn(page, { Correo: "atleta@example.com" });
    await page.getByRole("button", { name: "Unirme" }).click();
    await page.waitForURL("**/connections");
    expect((await coach.ok("GET", "/v1/athletes")).items).toMatchObject([{ name: "Atleta inventada", language: "es" }]);
  });

  it("lets an athlete claim a profile without sharing it, and accept an invitation with that account", async () => {
    const app = await testApp("sqlite");
    const coach = await signedIn(app, ["coach", "admin"]);
    const { id } = await coach.ok("POST", "/v1/athletes", { name: "Made-up swimmer", timeZone: "UTC" });
    const page = await openPage(app, pathOf(await coach.ok("POST", `/v1/athletes/${id}/claim-link`)));
    await fillIn(page, { Email: "swimmer@example.com", Password: PASSWORD });
    await page.getByText("will no longer see your training").waitFor();
    await expectAccessible(page);
    await page.getByRole("button", { name: "Claim the profile" }).click();
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.waitForURL("**/sign-in");
    expect((await coach.ok("GET", "/v1/athletes")).items).toEqual([]);

    await page.goto(pathOf(await coach.ok("POST", "/v1/invitations", { roles: ["coach"] })));
    await page.getByRole("button", { name: "I already have an account" }).click();
    await fillIn(page, { Email: "swimmer@example.com", Password: PASSWORD });
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.getByText("You are signed in as swimmer@example.com.").waitFor();
    await expectAccessible(page);
    await page.getByRole("button", { name: "Accept" }).click();
    await page.waitForURL("**/coach");
    expect(await meIn(page)).toMatchObject({ roles: ["coach", "athlete"], athleteId: id });
  });

  it("resets and changes a password, and signs in to the page that was asked for if it is ours", async () => {
    const app = await testApp("sqlite");
    const coach = await signedIn(app, ["coach"]);
    const page = await openPage(app, pathOf(await app.ok("POST", `/v1/people/${coach.id}/reset-link`)));
    await fillIn(page, { "New password": "soon to be changed" });
    await expectAccessible(page);
    await page.getByRole("button", { name: "Save and sign in" }).click();
    await page.getByRole("link", { name: "Account" }).click();
    await page.getByRole("button", { name: "Change your password" }).click();
    await fillIn(page, { "Current password": "soon to be changed", "New password": PASSWORD });
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByText("Saved.").waitFor();

    await page.context().clearCookies();
    await page.goto("/groups");
    await fillIn(page, { Email: coach.email, Password: "soon to be changed" });
    await page.keyboard.press("Enter");
    await page.getByText("The email address or the password is wrong.").waitFor();
    await expectAccessible(page);
    await fillIn(page, { Password: PASSWORD });
    await page.keyboard.press("Enter");
    await page.waitForURL(`${app.url}/groups`);

    await page.goto(`/sign-in?next=${app.sim.url.replace("http:", "")}`);
    await fillIn(page, { Email: coach.email, Password: PASSWORD });
    await page.keyboard.press("Enter");
    await page.waitForURL(`${app.url}/coach`);
  });
});
