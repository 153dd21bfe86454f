import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { DAY } from "../../../src/platform/clock.ts";
import { generateFit } from "../../../src/simulator/fit/generate.ts";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, expectAccessible, openPage, PHONE, settled, visit } from "../../../src/testing/browser.ts";
import { corpusFile, describeWithCorpus } from "../../../src/testing/needs.ts";
import { signedIn } from "../../../src/testing/people.ts";
import { pathForCoach, SECTIONS } from "./sections.ts";

async function club(provider?) {
  const app = await testApp("sqlite");
  const coach = await signedIn(app, ["coach"]);
  const connected = provider && (await app.connected(provider));
  const athlete = await signedIn(app, ["athlete"], { coach, athleteId: connected?.athleteId });
  return { app, coach, athlete, user: connected?.user, at: `/v1/athletes/${athlete.athleteId}` };
}

const press = (within, name) => within.getByRole("button", { name, exact: true }).click();

async function liveFeed(app, coach) {
  const page = await openPage(app, "/coach", { as: coach });
  await page.getByText("Live", { exact: true }).waitFor();
  await settled(page);
  return page.getByRole("listitem").filter({ has: page.locator("a[href^='/activities/']"), hasText: "Load" });
}

async function save(page) {
  await press(page.getByRole("dialog"), "Save");
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

describeInBrowser("an athlete's pages", () => {
  it("take a newcomer from the join link to a workout on the coach's screen, linked to its plan", async () => {
    const app = await testApp("sqlite");
    const coach = await signedIn(app, ["coach"]);
    const user = app.sim.provider("polar").addUnconnectedUser();
    const page = await openPage(app, (await coach.ok("POST", "/v1/join-link", {})).url, {
      viewport: PHONE,
      serviceWorkers: "allow",
    });
    await page.getByLabel("Name").fill("Made-up newcomer");
    await page.getByLabel("Email").fill("newcomer@example.com");
    await page.getByLabel("Password").fill("a long enough password");
    await page.getByRole("checkbox").check();
    await page.locator("button[type=submit]").click();

    await press(page, "Connect Polar");
    await press(page, "Deny");
    await page.getByText("Access was not allowed").waitFor();
    await press(page, "Connect Polar");
    await press(page, "Allow");
    await page.getByText("Polar is connected.").waitFor();

    const [{ id }] = (await coach.ok("GET", "/v1/athletes")).items;
    await coach.ok("POST", `/v1/athletes/${id}/plans`, {
      date: "2026-11-15",
      sport: "run",
      name: "Steady hour",
      durationS: 3600,
    });
    const feed = await liveFeed(app, coach);
    app.clock.advance(2 * 3_600_000);
    await app.sim.provider("polar").finish(user);
    await feed.filter({ hasText: "Made-up newcomer" }).getByText("On target").waitFor();
    await feed.getByRole("link").click();
    await feed.page().getByRole("region", { name: "Plan" }).getByText("100% of the planned time.").waitFor();
  });

  describeWithCorpus("with files from real devices", () => {
    it("show the coach each provider's workout live, with the device's values", async () => {
      const app = await testApp("sqlite");
      const coach = await signedIn(app, ["coach"]);
      const expected = JSON.parse(corpusFile("expected.json").toString());
      const files = {
        polar: "polar-ignite-run.fit",
        suunto: "suunto-9-baro-trail-run.fit",
        garmin: "garmin-edge810-ride-power.fit",
      };
      const users = {};
      for (const provider of Object.keys(files)) {
        const { athleteId, user } = await app.connected(provider, { name: `Made-up ${provider} owner` });
        await signedIn(app, ["athlete"], { coach, athleteId });
        await app.ok("PUT", `/v1/athletes/${athleteId}/thresholds/2013-01-01`, { ftpW: 315 });
        users[provider] = user;
      }
      const feed = await liveFeed(app, coach);
      const page = feed.page();
      for (const [provider, name] of Object.entries(files)) {
        await app.sim.provider(provider).finish(users[provider], { file: corpusFile(name) });
        const [{ distanceM, timerS, avgHr }] = expected.find(({ file }) => file === name).sessions;
        const row = feed.filter({ hasText: `${provider} owner` });
        await row.getByText(`${(distanceM / 1000).toFixed(1)} km`, { exact: true }).waitFor();
        // Garmin's summary may show first, scored by heart rate until its file brings the power.
        if (provider === "garmin") await row.locator("b").getByText("119", { exact: true }).waitFor();

        await row.getByRole("link").first().click();
        await page.getByRole("img", { name: "Chart of Heart rate" }).waitFor();
        const totals = (await page.locator("main dl").first().innerText()).replace(/\s+/g, " ");
        expect(totals).toContain(
          new Date(Math.round(timerS) * 1000)
            .toISOString()
            .slice(11, 19)
            .replace(/^[0:]+/, ""),
        );
        expect(totals).toContain(`${avgHr} bpm`);
        await page.goBack();
        await settled(page);
      }
    });
  });

  it("import files, and say what became of each", async () => {
    const { app, athlete } = await club();
    const page = await openPage(app, "/import", { as: athlete });
    const buffer = Buffer.from(generateFit({ start: app.clock.now() - DAY, durationS: 600 }));
    const file = (name, buffer) => ({ name, buffer, mimeType: "application/octet-stream" });
    await page
      .locator("input[type=file]")
      .setInputFiles([file("run.fit", buffer), file("notes.txt", Buffer.from("Felt good"))]);
    await press(page, "Not workouts: 1");
    await page.getByText("It is not a FIT, TCX or GPX file.").waitFor();
    await page.keyboard.press("Escape");

    const dataTransfer = await page.evaluateHandle(
      (bytes) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], "again.fit"));
        return transfer;
      },
      [...buffer],
    );
    await page.dispatchEvent("main", "drop", { dataTransfer });
    await page.getByRole("button", { name: "Already here: 1" }).waitFor();
    await press(page, "Added: 1");
    await page.getByRole("link", { name: "Open the workout" }).click();
    await page.getByRole("img", { name: /shape of the route/ }).waitFor();
    expect(await app.activities(athlete.athleteId)).toHaveLength(1);
  });

  it("cancel an upload, and then take a dropped folder with all that is under it", async () => {
    const { app, athlete, at } = await club();
    const folder = mkdtempSync(join(tmpdir(), "lapwing-test-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    mkdirSync(join(folder, "older"));
    for (const [index, name] of ["run.fit", "older/run.fit"].entries()) {
      writeFileSync(join(folder, name), generateFit({ start: app.clock.now() - (index + 1) * DAY, durationS: 300 }));
    }
    const page = await openPage(app, "/import", { as: athlete });
    await settled(page);
    const browser = await page.context().newCDPSession(page);
    async function drop() {
      const data = { items: [], files: [folder], dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"])
        await browser.send("Input.dispatchDragEvent", { type, x: 800, y: 250, data });
    }

    // Never passed on, as on a line that has stalled.
    await page.route("**/uploads", () => {}, { times: 1 });
    await Promise.all([page.waitForRequest("**/uploads"), drop()]);
    await Promise.all([
      page.waitForEvent("requestfailed", (request) => request.url().endsWith("/uploads")),
      press(page, "Cancel"),
    ]);
    await page.getByRole("button", { name: "Choose files" }).waitFor();
    expect(await page.getByText("Send it again").count()).toBe(0);
    expect((await athlete.ok("GET", `${at}/imports`)).items).toEqual([]);

    await drop();
    await page.getByRole("button", { name: "Added: 2" }).waitFor();
  });

  it("list once a workout that came in two parts, reconnect, and change brand", async () => {
    const { app, athlete, at, user } = await club("garmin");
    await app.settle();
    await app.sim.provider("garmin").finish(user, { durationS: 300 });
    await app.settle();
    const connections = async () => (await athlete.ok("GET", `${at}/connections`)).items;
    const [{ id }] = await connections();
    expect((await athlete.ok("GET", `${at}/journeys`)).items.length).toBeGreaterThan(1);
    const page = await openPage(app, "/where", { as: athlete, expectedErrors: /favicon/ });
    await page.getByText("It reached the calendar.").first().waitFor();
    expect(await page.getByText("It reached the calendar.").count()).toBe(1);

    await visit(page, "/connections");
    await press(page, "Reconnect");
    await press(page, "Allow");
    await page.getByText("Garmin is connected.").waitFor();
    expect(await connections()).toMatchObject([{ id }]);

    app.sim.provider("wahoo").addUnconnectedUser();
    await press(page, "Change to Wahoo");
    await page.getByRole("link", { name: "Connect with Wahoo" }).click();
    await press(page, "Allow");
    await page.getByText("Wahoo is connected.").waitFor();
    await app.settle();
    expect(await connections()).toMatchObject([{ provider: "wahoo" }]);
    expect(await app.activities(athlete.athleteId)).toHaveLength(1);
  });

  it("copy a week's plans once, and say in Spanish why two workouts cannot be joined", async () => {
    const { app, athlete, at } = await club();
    await athlete.ok("POST", `${at}/plans`, { date: "2026-11-10", sport: "swim" });
    const add = (startTime) => athlete.ok("POST", `${at}/activities`, { sport: "run", startTime, activeS: 1800 });
    const [{ id }] = [await add("2026-11-13T06:00:00Z"), await add("2026-11-14T20:00:00Z")];
    const page = await openPage(app, "/calendar?view=week", { as: athlete, locale: "es-ES" });
    await press(page, "Copiar a la semana siguiente");
    await page.getByText("Se copió un plan a la semana siguiente.").waitFor();
    // Sooner, the same again would be a double click.
    await page.clock.setSystemTime(app.clock.now() + 60_000);
    await press(page, "Copiar a la semana siguiente");
    await page.getByText("La semana siguiente ya tiene estos planes.").waitFor();
    expect((await athlete.ok("GET", "/v1/plans")).items.map(({ date }) => date).sort()).toEqual([
      "2026-11-10",
      "2026-11-17",
    ]);

    await visit(page, `/activities/${id}`);
    await page.getByText("De dónde viene").click();
    await press(page, "Unir con otro");
    await page.getByRole("radio").check();
    await press(page.getByRole("dialog"), "Unir");
    await page.getByText("Hay más de un día entre estos entrenamientos").waitFor();
  });

  it("store what is typed in miles as metres, and delete and restore it", async () => {
    const { app, athlete, at } = await club();
    await athlete.ok("PATCH", at, { timeZone: "America/Denver" });
    const page = await openPage(app, "/thresholds", { as: athlete, locale: "en-US", viewport: PHONE });
    await press(page, "Enter thresholds");
    await page.getByLabel("Threshold running pace /mi, minutes").fill("8");
    await page.getByLabel("Maximum heart rate").fill("19");
    await press(page, "Save");
    await page.getByText(/Must be from 100\sbpm to 230\sbpm/).waitFor();
    await page.getByLabel("Maximum heart rate").fill("191");
    await save(page);
    expect((await athlete.ok("GET", `${at}/thresholds`)).items).toMatchObject([
      { maxHr: 191, runPaceSPerKm: expect.closeTo(298.3, 1) },
    ]);

    await page.getByRole("link", { name: "My day" }).click();
    await press(page, "Add a workout");
    await page.getByLabel("Start").fill("2026-11-14T19:30");
    await page.getByLabel("Duration, minutes").fill("90");
    await page.getByLabel("Distance").fill("10");
    await press(page, "6, hard");
    await expectAccessible(page);
    await save(page);
    const [added] = await app.activities(athlete.athleteId);
    expect(added).toMatchObject({
      startTime: "2026-11-15T02:30:00.000Z",
      localDate: "2026-11-14",
      activeS: 5400,
      rpe: 6,
    });
    expect(added.distanceM).toBeCloseTo(16_093.44);

    await visit(page, `/activities/${added.id}`);
    await press(page, "Delete");
    await page.getByText("This workout is deleted.").waitFor();
    expect(await app.activities(athlete.athleteId)).toEqual([]);
    await press(page, "Restore");
    await page.getByText("back on the calendar").waitFor();
    expect(await app.activities(athlete.athleteId)).toEqual([{ ...added, version: expect.any(Number) }]);
  });

  it("pick, split and join recordings, and unlink and link a plan", async () => {
    const { app, athlete, at, user } = await club("suunto");
    await athlete.ok("POST", `${at}/plans`, { date: "2026-11-15", sport: "run", name: "Steady" });
    await app.sim.provider("suunto").finish(user, { start: "2026-11-15T08:00:00Z", durationS: 1200 });
    await app.settle();
    const { id } = await athlete.ok("POST", `${at}/activities`, {
      sport: "run",
      startTime: "2026-11-15T08:00:00Z",
      activeS: 1260,
    });
    const page = await openPage(app, `/activities/${id}`, { as: athlete });
    const durations = async () => (await app.activities(athlete.athleteId)).map(({ activeS }) => activeS).sort();

    await press(page, "Zoom in on lap 2");
    await press(page, "Show all");
    await page.getByRole("slider").press("End");
    expect(await page.getByRole("slider").getAttribute("aria-valuetext")).toMatch(
      /^(19:5\d|20:00), Pace .* Cadence 1[5-9]\d\ssteps/,
    );
    await press(page, "Unlink");
    await press(page, "Link a plan");
    await page.getByRole("radio", { name: "Steady" }).check();
    await press(page, "Link");
    await page.getByText("linked by hand").waitFor();

    await page.getByText("Where this came from (2 recordings)").click();
    await press(page, "Use this one");
    await page.getByText("Counts, by choice").waitFor();
    expect(await durations()).toEqual([1260]);
    await press(page.getByRole("listitem").filter({ hasText: "Entered by hand" }), "Split off");
    await page.getByText("a workout of its own").waitFor();
    expect(await durations()).toEqual([1200, 1260]);
    await press(page, "Join another workout");
    await page.getByRole("radio").check();
    await press(page, "Join");
    await page.getByText("Does not count").waitFor();
    expect(await durations()).toHaveLength(1);
  });

  it("show a triathlon's legs, and put its load down to no one method", async () => {
    const { app, athlete, at, user } = await club("suunto");
    await athlete.ok("PUT", `${at}/thresholds/2026-01-01`, { ftpW: 250 });
    await app.sim.provider("suunto").finish(user, { sport: "triathlon", durationS: 1800 });
    await app.settle();
    const [{ id, legs }] = await app.activities(athlete.athleteId);
    expect(new Set(legs.filter(({ load }) => load).map(({ loadMethod }) => loadMethod)).size).toBeGreaterThan(1);
    const page = await openPage(app, `/activities/${id}`, { as: athlete, viewport: PHONE });
    await expectAccessible(page);
    expect(await page.locator("main dl").first().innerText()).toMatch(/Load\s+\d+\s*$/);
  });

  it("find a workout whose webhook was lost, and warn before a disconnection that erases", async () => {
    const { app, athlete, coach, user } = await club("strava");
    await app.settle();
    app.clock.advance(2 * 3_600_000);
    await app.settle();
    app.sim.provider("strava").record(user, { durationS: 600 });
    const page = await openPage(app, `/athletes/${athlete.athleteId}/where`, { as: coach });
    await page.getByText("Strava has not told Lapwing about it yet").waitFor();
    await press(page, "Sync now");
    await page.getByText("It reached the calendar.").waitFor();

    const own = await openPage(app, "/connections", { as: athlete });
    await press(own, "Disconnect");
    await own.getByRole("dialog").getByText("Leaving Strava erases every workout").waitFor();
    await press(own.getByRole("dialog"), "Disconnect");
    await own.getByRole("button", { name: "Connect Strava" }).waitFor();
    await app.settle();
    expect(await app.activities(athlete.athleteId)).toEqual([]);
  });

  it("erase the workouts that were kept on disconnecting", async () => {
    const { app, athlete, user } = await club("wahoo");
    await app.sim.provider("wahoo").finish(user, { durationS: 600 });
    await app.settle();
    const page = await openPage(app, "/connections", { as: athlete, viewport: PHONE });
    await press(page, "Disconnect");
    await press(page.getByRole("dialog"), "Disconnect");
    await page.getByText("One workout from it is still here.").waitFor();
    await press(page, "Erase…");
    await press(page.getByRole("dialog"), "Erase for good");
    await page.getByRole("heading", { name: "Earlier watches" }).waitFor({ state: "detached" });
    expect(await app.activities(athlete.athleteId)).toEqual([]);
  });

  it("export and then erase everything", async () => {
    const { app, athlete, coach, at, user } = await club("suunto");
    await app.sim.provider("suunto").finish(user, { durationS: 600 });
    await app.settle();
    const page = await openPage(app, "/settings", { as: athlete });
    const download = page.waitForEvent("download");
    await page.getByRole("link", { name: "Download" }).click();
    expect((await download).suggestedFilename()).toBe("lapwing-2026-11-15.zip");

    await press(page, "Erase…");
    await press(page, "Erase for good");
    expect((await coach.call("GET", at)).status).toBe(200);
    await page.getByRole("checkbox", { name: "I understand" }).check();
    await press(page, "Erase for good");
    await page.getByRole("heading", { name: "Erasure has begun" }).waitFor();
    await expectAccessible(page);
    await app.pass(60_000);
    expect((await coach.ok("GET", "/v1/athletes")).items).toEqual([]);
    expect(await app.deps.db.selectFrom("recordings").select("id").execute()).toEqual([]);
  });

  it("are accessible, and keep people's text as text", async () => {
    const { app, athlete, coach, at, user } = await club("suunto");
    const text = `<img src=x onerror="alert(1)"> {{count}} $t(ui:action.save) ${"w".repeat(60)}`;
    await athlete.ok("PATCH", at, { name: text });
    await athlete.ok("POST", `${at}/injuries`, { kind: "injury", startDate: "2026-11-10", note: text });
    for (const date of ["2026-11-13", "2026-11-15"])
      await coach.ok("POST", `${at}/plans`, { date, sport: "run", name: text, notes: text });
    for (const days of [40, 20, 9, 5]) {
      await athlete.ok("POST", `${at}/activities`, {
        sport: "run",
        startTime: new Date(app.clock.now() - days * DAY),
        activeS: 1800,
      });
    }
    await app.sim.provider("suunto").finish(user, { durationS: 900, name: text });
    await app.settle();
    const [{ id }] = await app.activities(athlete.athleteId);
    await athlete.ok("PATCH", `/v1/activities/${id}`, { name: text });
    await coach.ok("POST", `/v1/activities/${id}/comments`, { text });

    const own = await openPage(app, "/account", { as: athlete, viewport: PHONE, locale: "es-ES" });
    const coaches = await openPage(app, "/coach", { as: coach, colorScheme: "dark" });
    async function tour(page, paths) {
      for (const path of [...paths, `/activities/${id}`]) {
        await visit(page, path);
        await expectAccessible(page);
        expect(await page.locator("main img").count(), path).toBe(0);
      }
    }
    await Promise.all([
      tour(own, [...SECTIONS.map((name) => `/${name}`), "/calendar?view=week"]),
      tour(
        coaches,
        SECTIONS.map((name) => pathForCoach(athlete.athleteId, name)),
      ),
    ]);
    // The title, the athlete, the plan, its notes and the comment.
    expect(await coaches.getByText(text, { exact: true }).count()).toBe(5);
  }, 180_000);
});
