import { expect, it, vi } from "vitest";
import { pendingJobs } from "../jobs/queries.ts";
import { AT_ONCE } from "../jobs/runner.ts";
import { DAY, MINUTE } from "../platform/clock.ts";
import { testApp } from "../testing/app.ts";
import { REVOKE_GRANT } from "./jobs.ts";
import { queueRevocation } from "./revoke.ts";
import { namesOf } from "./testing/athlete.ts";

it("keeps the outbound lane open while a provider hangs on a crowd of revocations", async () => {
  const [hung, healthy] = namesOf();
  const app = await testApp("sqlite", { providers: [hung, healthy] });
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const revoke = vi.spyOn(app.deps.providers.get(hung).grants, "revoke").mockReturnValue(released);
  const crowd = Array.from({ length: AT_ONCE.outbound + 6 }, () => hung);

  await app.deps.db.transact(async (tx) => {
    for (const provider of [...crowd, healthy]) {
      const { providerUserId, accessToken } = app.sim.provider(provider).addUser();
      const tokens = { accessToken, refreshToken: null, expiresAt: null };
      await queueRevocation(app.deps, tx, { provider, providerUserId, tokens });
    }
  });
  try {
    await expect
      .poll(() => app.sim.provider(healthy).users(), { timeout: 10_000 })
      .toMatchObject([{ connected: false }]);
    expect(revoke.mock.calls.length).toBeLessThanOrEqual(4);
  } finally {
    release();
  }
  await app.settle();
  expect(revoke).toHaveBeenCalledTimes(crowd.length);
});

it("does not keep the tokens of someone who has left for more than a fortnight of trying", async () => {
  const [provider] = namesOf();
  const app = await testApp("sqlite", { providers: [provider] });
  const { providerUserId, accessToken } = app.sim.provider(provider).addUser();
  app.sim.provider(provider).inject({ kind: "error", on: "revoke" });
  const tokens = { accessToken, refreshToken: null, expiresAt: null };
  await app.deps.db.transact((tx) => queueRevocation(app.deps, tx, { provider, providerUserId, tokens }));
  await app.pass(MINUTE, 30_000);
  expect(await pendingJobs(app.deps.db, { kinds: [REVOKE_GRANT] })).toMatchObject([{ state: "dead" }]);
  await app.pass(14 * DAY, 14 * DAY);
  expect(await pendingJobs(app.deps.db, { kinds: [REVOKE_GRANT] })).toEqual([]);
});
