import { expect, it } from "vitest";
import { storeWorkout } from "../../../src/calendar/figures/testing/workouts.ts";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, expectAccessible, openPage, PHONE } from "../../../src/testing/browser.ts";
import { signedIn } from "../../../src/testing/people.ts";

describeInBrowser("a coach and an athlete", () => {
  it("hear from each other on their first pages, until the athlete leaves", async () => {
    const app = await testApp("sqlite", { providers: [] });
    const coach = await signedIn(app, ["coach"]);
    const athlete = await signedIn(app, ["athlete"], { name: "Made-up Ana", coach });
    const own = `/v1/athletes/${athlete.athleteId}`;
    const run = await storeWorkout(app.deps, athlete.athleteId, { start: "2026-11-14" });
    await athlete.ok("PATCH", `/v1/activities/${run.id}`, { rpe: 10 });
    const desk = await openPage(app, "/", { as: coach });
    await desk.getByText("Live", { exact: true }).waitFor();

    await athlete.ok("POST", `/v1/activities/${run.id}/comments`, { text: "My knee really hurt" });
    const inbox = desk.getByRole("region", { name: "Inbox" });
    await inbox.getByText("effort 10 of 10").waitFor();
    await expectAccessible(desk);
    await inbox.getByRole("link", { name: "Made-up Ana" }).click();
    await desk.getByText("New", { exact: true }).waitFor();
    await desk.getByRole("navigation").getByRole("img", { name: "1 new comment" }).waitFor({ state: "detached" });

    const box = desk.getByLabel("Write a comment");
    await desk.route("**/comments", async (route) => {
      if (route.request().method() === "POST") await box.pressSequentially(" And ice it.");
      await route.continue();
    });
    await box.fill("Rest tomorrow.");
    await desk.getByRole("button", { name: "Send" }).click();
    await expect.poll(() => box.inputValue(), { timeout: 20_000 }).toBe("And ice it.");

    const plan = await coach.ok("POST", `${own}/plans`, { date: "2026-11-17", sport: "run", durationS: 1800 });
    await coach.ok("POST", `/v1/plans/${plan.id}/comments`, { text: "Only if it is better" });
    const phone = await openPage(app, "/", { as: athlete, viewport: PHONE });
    await phone.getByRole("img", { name: "2 new comments" }).waitFor();
    await expectAccessible(phone);
    await phone.getByRole("listitem").filter({ hasText: "Only if it is better" }).getByRole("link").click();
    await phone.getByRole("heading", { name: "Planned workout" }).waitFor();
    await phone.getByRole("navigation").getByRole("img", { name: "1 new comment" }).waitFor();

    await athlete.ok("DELETE", `${own}/coaches/${coach.id}`);
    await desk.getByText("no longer shared with you").waitFor();
    expect(await desk.getByText("My knee really hurt").count()).toBe(0);
  });
});
