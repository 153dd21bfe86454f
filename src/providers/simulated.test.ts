import { describe, expect, it, onTestFinished } from "vitest";
import { namesOf } from "../connections/testing/athlete.ts";
import { readWorkout } from "../formats/read.ts";
import { startSimulator } from "../simulator/simulator.ts";
import { configureProviders } from "./list.ts";
import { CONSENT, FIRST, LAST, NOW, troubleIn } from "./testing/stub.ts";
import { DAY_MS, HOUR_MS } from "./time.ts";

const RIDE = { sport: "ride", durationS: 300, utcOffsetS: -3 * 3600 };
const HERE = "https://lapwing.test";

/** Calls go to the simulator over real HTTP. Its webhooks are handed straight to `receive`. */
async function setUp(name) {
  const clock = { now: NOW };
  const now = () => clock.now;
  const simulator = await startSimulator({ now });
  onTestFinished(() => simulator.close());
  const remote = simulator.provider(name);
  const configure = (env) =>
    configureProviders({ ...simulator.settings([name]), ...env }, { now }).providers.find((one) => one.name === name);
  const provider = configure();
  const news = [];

  simulator.deliverTo(HERE, async ({ method, url, headers, body }) => {
    const { pathname, searchParams } = new URL(url);
    const delivery = provider.receive({
      method,
      pathSecret: pathname.split("/")[3],
      query: Object.fromEntries(searchParams),
      headers: Object.fromEntries(new Headers(headers)),
      body: Buffer.from(body ?? ""),
    });
    news.push(...delivery.news);
    return { status: 200, body: JSON.stringify(delivery.reply) };
  });

  async function connect(user, choice) {
    const { searchParams } = await simulator.consent(provider.grants.consentUrl(CONSENT), { user, ...choice });
    expect(searchParams.get("state")).toBe(CONSENT.state);
    return provider.grants.connect(CONSENT, Object.fromEntries(searchParams));
  }

  async function finish(user, workout = RIDE) {
    await remote.finish(user, workout);
    return news.findLast(({ notice }) => notice.part === "file").notice;
  }

  return { clock, simulator, remote, provider, configure, news, connect, finish };
}

async function allPages(page, session, period) {
  const notices = [];
  let next = null;
  do {
    const result = await page(session, period, next);
    notices.push(...result.notices);
    // A cursor must survive being stored.
    next = JSON.parse(JSON.stringify(result.next));
  } while (next !== null);
  return notices;
}

describe.each(namesOf())("%s, against its simulator", (name) => {
  it("connects, takes in a workout and disconnects", async () => {
    const { remote, provider, news, connect, finish } = await setUp(name);
    const user = remote.addUnconnectedUser();
    const { providerUserId, tokens } = await connect(user);
    const session = { providerUserId, accessToken: tokens.accessToken };
    expect(await provider.grants.check(session)).toBe("active");

    const { originals } = await provider.fetch(session, await finish(user), FIRST);
    const { legs } = await (provider.decode ?? readWorkout)(originals[0]);
    expect(legs).toMatchObject([{ sport: "ride", startTime: NOW - 300_000, activeS: 300 }]);
    expect(legs[0].streams.powerW.length).toBeGreaterThanOrEqual(300);
    expect(new Set([providerUserId, ...news.map((each) => each.providerUserId)])).toEqual(
      new Set([user.providerUserId]),
    );

    await provider.grants.revoke(session);
    expect(remote.users()).toMatchObject([{ connected: false }]);
    expect(await provider.grants.check(session)).toBe("revoked");
    await provider.grants.revoke(session);
  });

  it("reports a denied consent", async () => {
    const { remote, connect } = await setUp(name);
    await expect(connect(remote.addUnconnectedUser(), { allow: false })).rejects.toMatchObject({ reason: "denied" });
  });

  it.each([
    ["error", "transient"],
    ["cut", "transient"],
    ["throttle", "limited"],
    ["quota", "limited"],
    ["revoked", "unauthorized"],
  ])("takes the fault %s as %s", async (fault, kind) => {
    const { remote, provider, finish } = await setUp(name);
    const user = remote.addUser();
    const notice = await finish(user);
    remote.inject({ kind: fault });
    expect(await troubleIn(provider.fetch(user, notice, FIRST))).toMatchObject({ kind });
  });

  it("finds history, newest first", async () => {
    const { clock, simulator, remote, provider, news } = await setUp(name);
    const user = remote.addUser();
    // Within the life of the shortest token.
    clock.now += 1.5 * HOUR_MS;
    const [older, newer] = [0.5, 1].map((hours) => remote.record(user, { ...RIDE, start: NOW + hours * HOUR_MS }));
    remote.record(user, { ...RIDE, start: NOW - 70 * DAY_MS });

    const listed = await allPages(provider.history.page, user, { from: clock.now - 60 * DAY_MS, to: clock.now });
    await simulator.deliverDue();
    if (provider.history.arrivesBy === "webhook") {
      expect(new Set(news.map(({ notice }) => notice.itemId))).toEqual(new Set([older.id, newer.id]));
    } else {
      const utcOffsetS = remote.offsetOnlyInFile ? null : RIDE.utcOffsetS;
      expect(listed).toMatchObject([
        {
          itemId: newer.id,
          summary: { sport: "ride", startTime: NOW + HOUR_MS, utcOffsetS, activeS: 300 },
        },
        { itemId: older.id },
      ]);
      const { originals } = await provider.fetch(user, listed[0], FIRST);
      expect((await (provider.decode ?? readWorkout)(originals[0])).utcOffsetS).toBe(RIDE.utcOffsetS);
    }
  });
});

describe("against the simulator", () => {
  it.each(namesOf(({ grants }) => grants.renewal))(
    "%s renews a token, and tells a refusal from wrong keys",
    async (name) => {
      const { clock, remote, provider, configure, connect } = await setUp(name);
      const { providerUserId, tokens } = await connect(remote.addUnconnectedUser());
      clock.now = tokens.expiresAt + 1;
      const renewed = await provider.grants.renewal.refresh(tokens);
      expect(renewed.expiresAt).toBeGreaterThan(clock.now);
      expect(await provider.grants.check({ providerUserId, ...renewed })).toBe("active");

      const wrongKeys = configure({ [`LAPWING_${name.toUpperCase()}_CLIENT_SECRET`]: "wrong" });
      expect(await troubleIn(wrongKeys.grants.renewal.refresh(renewed))).toEqual({ kind: "misconfigured" });
      await remote.revoke({ providerUserId });
      expect(await troubleIn(provider.grants.renewal.refresh(renewed))).toEqual({ kind: "unauthorized" });
    },
  );

  it.each(["garmin", "strava"])("%s refuses a consent that withholds activities", async (name) => {
    const { remote, connect } = await setUp(name);
    await expect(connect(remote.addUnconnectedUser(), { scopes: [] })).rejects.toMatchObject({
      reason: "permission-missing",
    });
  });

  it.each(["garmin", "strava"])("%s announces a revocation", async (name) => {
    const { remote, news } = await setUp(name);
    const user = remote.addUser();
    await remote.revoke(user);
    expect(news).toEqual([{ providerUserId: user.providerUserId, notice: { about: "account" } }]);
  });

  it.each(namesOf(({ reconciliation }) => reconciliation))(
    "%s reconciles a late upload whose webhook was lost",
    async (name) => {
      const { remote, provider } = await setUp(name);
      const user = remote.addUser();
      const { id } = remote.record(user, { ...RIDE, start: NOW - 3 * DAY_MS });
      const [notice] = await allPages(provider.reconciliation.page, user, { from: NOW - HOUR_MS, to: NOW + 1 });
      expect(notice.itemId).toBe(id);
      expect(await provider.fetch(user, notice, FIRST)).toMatchObject({ found: "file" });
    },
  );

  it.each(["polar", "suunto"])("%s settles for the summary of a workout with no file", async (name) => {
    const { remote, provider, finish } = await setUp(name);
    const user = remote.addUser();
    const notice = await finish(user, { ...RIDE, manual: true });
    expect(await troubleIn(provider.fetch(user, notice, FIRST))).toEqual({ kind: "transient" });
    expect(await provider.fetch(user, notice, LAST)).toMatchObject({
      found: "summary",
      summary: { startTime: NOW - 300_000 },
    });
  });

  it.each(["polar", "strava"])("%s tells the meter the same windows as the provider keeps", async (name) => {
    const { remote, provider } = await setUp(name);
    const told = [];
    await provider.grants.check({
      ...remote.addUser(),
      meter: { beforeCall() {}, afterReply: (each) => told.push(...each) },
    });
    expect(remote.limits()).toHaveLength(2);
    for (const { limit, used, resetS } of remote.limits()) {
      expect(told).toContainEqual(expect.objectContaining({ limit, used, resetsAt: NOW + resetS * 1000 }));
    }
  });

  it.each(["polar", "strava"])("%s creates its subscription, then repoints it", async (name) => {
    const { remote, configure } = await setUp(name);
    const at = (host) => ({ webhookUrl: `https://${host}/webhooks/${name}`, redirectUri: CONSENT.redirectUri });
    remote.unsubscribe();
    expect((await configure().subscription.check(at("a.test"))).state).toBe("missing");
    await configure().subscription.setUp(at("a.test"));
    const { subscription } = configure();
    expect((await subscription.check(at("a.test"))).state).toBe("active");
    expect((await subscription.check(at("b.test"))).state).toBe("elsewhere");
    await subscription.setUp(at("b.test"));
    expect((await subscription.check(at("b.test"))).state).toBe("active");
  });

  it("polar replaces a webhook whose secret is lost, and shows the new one", async () => {
    const { remote, configure } = await setUp("polar");
    const lost = remote.app.webhookSecret;
    const { subscription } = configure({ LAPWING_POLAR_WEBHOOK_SECRET: "" });
    const lines = await subscription.setUp({ webhookUrl: `${HERE}/webhooks/polar`, redirectUri: CONSENT.redirectUri });
    expect(remote.app.webhookSecret).not.toBe(lost);
    expect(lines).toContain(`LAPWING_POLAR_WEBHOOK_SECRET=${remote.app.webhookSecret}`);
  });

  it("garmin gives a triathlon one id, and its summary once the file is spent", async () => {
    const { remote, provider, news, finish } = await setUp("garmin");
    const user = remote.addUser();
    const notice = await finish(user, { sport: "triathlon", durationS: 600 });
    expect(news.map((each) => each.notice.itemId)).toEqual([notice.itemId, notice.itemId]);
    expect(await provider.fetch(user, notice, FIRST)).toMatchObject({ found: "file" });
    expect(await provider.fetch(user, notice, FIRST)).toMatchObject({ found: "summary" });
  });

  it("suunto waits out a stub", async () => {
    const { remote, provider, finish } = await setUp("suunto");
    const user = remote.addUser();
    const notice = await finish(user);
    remote.inject({ kind: "stub", times: 1 });
    expect(await troubleIn(provider.fetch(user, notice, FIRST))).toEqual({ kind: "transient" });
    expect(await provider.fetch(user, notice, FIRST)).toMatchObject({ found: "file" });
  });

  it("strava follows an edit and a deletion", async () => {
    const { remote, provider, news } = await setUp("strava");
    const user = remote.addUser();
    const { workout } = await remote.finish(user, RIDE);
    await remote.edit(workout, { name: "Renamed" });
    expect((await provider.fetch(user, news.at(-1).notice, FIRST)).summary.name).toBe("Renamed");
    await remote.delete(workout);
    expect(await provider.fetch(user, news.at(-1).notice, FIRST)).toEqual({ found: "deleted" });
  });
});
