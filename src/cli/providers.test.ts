import { describe, expect, it } from "vitest";
import { namesOf, settledAthlete } from "../connections/testing/athlete.ts";
import { HOUR, iso } from "../platform/clock.ts";
import { testApp } from "../testing/app.ts";
import { manualClock } from "../testing/clock.ts";
import { lapwing } from "../testing/process.ts";
import { scratchStorage } from "../testing/storage.ts";

const run = (app, args, env) => lapwing(args, { ...app.env, LAPWING_PUBLIC_URL: app.url, ...env }).ended;

describe("lapwing doctor and lapwing providers setup", () => {
  it("find a missing subscription and create it", async () => {
    const app = await testApp("sqlite");
    app.sim.provider("strava").unsubscribe();
    const ill = await run(app, ["doctor"]);
    expect(ill).toMatchObject({ code: 1, stdout: expect.stringMatching(/^fail +strava .*providers setup strava/m) });
    expect(ill.stdout.match(/^fail/gm)).toHaveLength(1);
    expect(ill.stdout).toMatch(/^ok +database.*^ok +files.*^ok +queue/ms);
    for (const name of namesOf()) expect(ill.stdout).not.toContain(app.sim.provider(name).app.webhookSecret);

    expect((await run(app, ["providers", "setup", "Strava"])).code).toBe(0);
    expect((await run(app, ["doctor"])).code).toBe(0);
  });

  it("print what to enter in a portal, but not without a public address", async () => {
    const app = await testApp("sqlite", { providers: ["suunto"] });
    const { stdout } = await run(app, ["providers", "setup", "suunto"]);
    expect(stdout).toContain(`${app.url}/webhooks/suunto`);
    expect(stdout).toContain(`${app.url}/oauth/suunto/callback`);
    expect(await run(app, ["providers", "setup", "suunto"], { LAPWING_PUBLIC_URL: "" })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("LAPWING_PUBLIC_URL is missing"),
    });
  });

  it("name a host that files were refused from, as does lapwing providers check", async () => {
    const scene = await settledAthlete("sqlite", "wahoo");
    const { app, remote } = scene;
    remote.vary({ fileOrigin: `http://localhost:${new URL(app.sim.url).port}` });
    await scene.finish({ start: Date.now() - HOUR });
    const told = /^fail .*Wahoo pointed to localhost:\d+ .* LAPWING_WAHOO_FILE_HOSTS/m;
    const checked = await run(app, ["providers", "check", "wahoo"]);
    expect(checked).toMatchObject({ code: 1, stdout: expect.stringMatching(told) });
    expect(checked.stdout).toMatch(/^Wahoo, with Lapwing \d.*^ok +grant.*^ok +list/ms);
    expect(await run(app, ["doctor"])).toMatchObject({ code: 1, stdout: expect.stringMatching(told) });
  });

  it("name the downtime that must be resent from Garmin's portal", async () => {
    const options = { env: { LAPWING_GARMIN_TIER: "starter" }, clock: manualClock(Date.now() - 50 * HOUR) };
    const { app } = await settledAthlete("sqlite", "garmin", options);
    const from = iso(app.clock.now());
    app.clock.advance(48 * HOUR);
    await app.settle();
    const { stdout } = await run(app, ["doctor"]);
    expect(stdout).toMatch(new RegExp(`^note +garmin .* from ${from} to ${iso(app.clock.now())}.*Resend`, "m"));
  });

  it("name a setting that is missing", async () => {
    const env = { ...(await scratchStorage("sqlite")), LAPWING_POLAR_CLIENT_ID: "made-up" };
    expect(await lapwing(["doctor"], env).ended).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("LAPWING_POLAR_CLIENT_SECRET is missing"),
    });
  });
});

describe("a subscription", () => {
  it("is switched back on unattended, but one that is gone shows in every connection's health", async () => {
    const scene = await settledAthlete("sqlite", "polar");
    const { app, remote } = scene;
    remote.switchOffWebhook();
    await app.pass(6 * HOUR, 6 * HOUR);
    const workout = await scene.finish();
    expect(await scene.calendar()).toEqual([workout.id]);

    remote.unsubscribe();
    await app.pass(6 * HOUR, 6 * HOUR);
    expect((await scene.connection()).health).toMatchObject({ code: "webhooksMissing", fault: "operator" });
    expect(remote.subscription()).toBeUndefined();
  });
});
