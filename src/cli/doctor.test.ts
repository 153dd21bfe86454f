import { expect, it } from "vitest";
import { ALLOW_LOOPBACK, startReceiver } from "../notify/testing/receiver.ts";
import { DAY } from "../platform/clock.ts";
import { noteTrouble } from "../platform/troubles.ts";
import { testApp } from "../testing/app.ts";
import { manualClock } from "../testing/clock.ts";
import { lapwing } from "../testing/process.ts";

it("names a receiver that has long failed, a failing chore, and upkeep that has stopped", async () => {
  const clock = manualClock(Date.now() - 10 * DAY);
  const app = await testApp("sqlite", { env: ALLOW_LOOPBACK, providers: [], clock });
  const { url, port } = await startReceiver(500);
  await app.ok("POST", "/v1/webhook-endpoints", { url: `${url}/its-secret` });
  await app.ok("POST", `/v1/athletes/${await app.athlete()}/plans`, { date: "2026-11-20", sport: "run" });
  await app.settle();
  await noteTrouble(app.deps, { kind: "chore", about: "prune events" }, "It has not ended.");
  await app.stop();

  const { code, stdout } = await lapwing(["doctor"], app.env).ended;
  expect(stdout).toMatch(/^fail +upkeep +"prune events" has failed since .*\nnote +upkeep +No scheduled work/m);
  expect(stdout).toMatch(new RegExp(`^fail +webhooks +127.0.0.1:${port} has taken nothing since`, "m"));
  expect([code, stdout.includes("its-secret")]).toEqual([1, false]);
});
