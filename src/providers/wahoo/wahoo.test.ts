import { describe, expect, it } from "vitest";
import { consentAt, everythingStored, linkFor, settledAthlete } from "../../connections/testing/athlete.ts";
import { configureProviders } from "../list.ts";
import {
  CONSENT,
  FIRST,
  fileOf,
  LAST,
  NOW,
  SECRET,
  SESSION,
  statusOf,
  stubbed,
  troubleIn,
  webhook,
} from "../testing/stub.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../time.ts";

const at = (ms) => new Date(ms).toISOString();
const WORKOUT = { id: 5, starts: at(NOW - HOUR_MS), minutes: 50, name: "Made-up ride", workout_type_id: 0 };
const TOTALS = {
  distance_accum: "21000.50",
  ascent_accum: "0.00",
  duration_active_accum: "2900.00",
  heart_rate_avg: "0.00",
  power_avg: null,
  power_bike_np_last: 190,
  updated_at: at(NOW),
  file: { url: "https://cdn.wahooligan.com/made-up.fit" },
};
const event = (changes?) => ({
  event_type: "workout_summary",
  webhook_token: SECRET,
  user: { id: 77 },
  workout_summary: { ...TOTALS, workout: WORKOUT },
  ...changes,
});

describe("Wahoo's webhook", () => {
  it("reads decimal strings, type 0 as a ride, and the workout in either place", async () => {
    const { provider } = await stubbed("wahoo");
    const { news } = provider.receive(webhook(event()));
    expect(news).toMatchObject([{ providerUserId: "77", notice: { itemId: "5", part: "file", revision: NOW } }]);
    expect(news[0].notice.summary).toMatchObject({
      sport: "ride",
      distanceM: 21000.5,
      ascentM: 0,
      activeS: 2900,
      elapsedS: 3000,
      avgHr: null,
      avgPowerW: null,
      weightedPowerW: 190,
    });
    expect(provider.receive(webhook(event({ workout_summary: TOTALS, workout: WORKOUT }))).news).toEqual(news);
    expect(JSON.stringify(news)).not.toContain(SECRET);
  });

  it("needs its token, and passes over what it does not know", async () => {
    const { provider } = await stubbed("wahoo");
    for (const token of [undefined, "", "wrong", [SECRET]]) {
      expect(statusOf(provider, webhook(event({ webhook_token: token })))).toBe(401);
    }
    expect(provider.receive(webhook(event({ event_type: "route" })))).toEqual({ news: [], ignored: ["route"] });
    expect(provider.receive(webhook(event({ user: {} }))).ignored).toEqual(["workout_summary.malformed"]);
  });
});

describe("Wahoo's files", () => {
  function throughTransport(answer) {
    const asked = [];
    const transport = async (request) => asked.push(request) && { headers: {}, body: Buffer.from("file"), ...answer };
    const env = { LAPWING_WAHOO_CLIENT_ID: "a", LAPWING_WAHOO_CLIENT_SECRET: "b", LAPWING_WAHOO_WEBHOOK_SECRET: "c" };
    const [provider] = configureProviders(env, { now: () => NOW, transport }).providers;
    return {
      asked,
      fetch: (url) => provider.fetch(SESSION, fileOf("5", { summary: {}, detail: { links: [url] } }), FIRST),
    };
  }

  it("come from its file host alone, over https and with no token", async () => {
    const { asked, fetch } = throughTransport({ status: 200 });
    expect(await fetch(TOTALS.file.url)).toMatchObject({ found: "file" });
    for (const url of ["http://cdn.wahooligan.com/a", "https://cdn.wahooligan.com.example.test/a"]) {
      expect(await fetch(url)).toMatchObject({ found: "summary" });
    }
    expect(asked).toHaveLength(1);
    expect(JSON.stringify(asked)).not.toContain(SESSION.accessToken);

    const moved = throughTransport({ status: 302, headers: { location: "https://example.test/a" } });
    expect(await moved.fetch(TOTALS.file.url)).toMatchObject({ found: "summary" });
    expect(moved.asked).toHaveLength(1);
  });

  it("are looked up when there is no link, and given up on the last attempt", async () => {
    const { provider, stub } = await stubbed("wahoo");
    const [{ notice }] = provider.receive(webhook(event({ workout_summary: { workout: WORKOUT } }))).news;
    stub.answer([200, { ...WORKOUT, workout_summary: { file: { url: `${stub.url}/late.fit` } } }], [200, "file"]);
    expect(await provider.fetch(SESSION, notice, FIRST)).toMatchObject({ found: "file" });
    stub.answer([200, WORKOUT], [404]);
    expect(await troubleIn(provider.fetch(SESSION, notice, FIRST))).toEqual({ kind: "transient" });
    expect(await provider.fetch(SESSION, notice, LAST)).toMatchObject({ found: "summary" });
  });
});

describe("Wahoo's API", () => {
  it("is paged at the size it chooses until the period is passed, leaving out plans", async () => {
    const { provider, stub } = await stubbed("wahoo");
    const done = (id, days) => ({ ...WORKOUT, id, starts: at(NOW - days * DAY_MS), workout_summary: TOTALS });
    const page = (...workouts) => [200, { workouts, total: 90, per_page: 2 }];
    stub.answer(
      page(WORKOUT, { ...WORKOUT, workout_summary: { id: 1, file: { url: null } } }, done(6, 1)),
      page(done(7, 2), done(8, 70)),
    );
    const period = { from: NOW - 60 * DAY_MS, to: NOW };
    expect(await provider.history.page(SESSION, period, null)).toMatchObject({ notices: [{ itemId: "6" }], next: 2 });
    expect(await provider.history.page(SESSION, period, 2)).toMatchObject({ notices: [{ itemId: "7" }], next: null });
  });

  it("states its windows longest first, and the wait in seconds", async () => {
    const { provider, stub } = await stubbed("wahoo");
    const headers = { "x-ratelimit-limit": "250, 100, 25", "x-ratelimit-remaining": "90, 0, 20" };
    stub.answer([429, "", { ...headers, "x-ratelimit-reset": "700" }]);
    const told = [];
    const meter = { beforeCall() {}, afterReply: (windows) => void told.push(...windows) };
    const until = NOW + 700_000;
    expect(await troubleIn(provider.grants.check({ ...SESSION, meter }))).toEqual({ kind: "limited", until });
    expect(told).toMatchObject([
      { name: "day", used: 160 },
      { name: "hour", used: 100, resetsAt: until },
      { name: "5-minutes", used: 5, resetsAt: NOW + 3 * MINUTE_MS },
    ]);
  });

  it("refuses a consent that would bring no webhooks", async () => {
    const { provider, stub } = await stubbed("wahoo");
    stub.answer([200, { access_token: "a", scope: "user_read workouts_read" }]);
    await expect(provider.grants.connect(CONSENT, { code: "c" })).rejects.toMatchObject({
      reason: "permission-missing",
    });
  });
});

describe("a Wahoo connection", () => {
  it("takes a revision and a workout typed in, with no call to the API and no refresh", async () => {
    const scene = await settledAthlete("sqlite", "wahoo");
    const { app, remote, athleteId } = scene;
    await app.pass(2 * HOUR_MS, 2 * HOUR_MS);
    const before = remote.calls.count();
    const workout = await scene.finish();
    const stale = remote.webhooksFor(workout);
    await app.pass(10 * MINUTE_MS, 10 * MINUTE_MS);
    await remote.edit(workout, { name: "Renamed", sport: "walk", distanceM: 300 });
    await remote.send(stale);
    await scene.finish({ manual: true, name: "Typed in" });
    expect(await app.activities(athleteId)).toMatchObject([
      { name: "Typed in" },
      { name: "Renamed", distanceM: 300, legs: [{ sport: "walk" }], recordings: [{ originals: [{}] }] },
    ]);
    expect(remote.calls.recent().slice(before)).toMatchObject([{ kind: "download" }, { kind: "download" }]);
    expect(await everythingStored(app)).not.toContain(remote.app.webhookSecret);
  });

  it("is not called down for failed downloads that have good ones between them", async () => {
    const scene = await settledAthlete("sqlite", "wahoo");
    for (let round = 0; round < 2; round++) {
      scene.remote.inject({ kind: "error", times: 1 });
      await scene.finish();
      await scene.app.pass(20 * MINUTE_MS, 10 * MINUTE_MS);
    }
    expect((await scene.connection()).health.code).toBe("ok");
  });

  it("says what to do once the athlete's ten tokens are spent, and works again after that", async () => {
    const scene = await settledAthlete("sqlite", "wahoo");
    const { app, remote, provider, user, athleteId } = scene;
    const reconnect = async () => consentAt(app, await linkFor(app, athleteId, { provider: "wahoo" }), { user });
    for (let unused = 0; unused < 9; unused++) await provider.grants.renewal.refresh(remote.tokensOf(user));
    await app.pass(7 * HOUR_MS, 7 * HOUR_MS);
    expect(await scene.connection()).toMatchObject({ state: "paused", health: { fault: "athlete" } });
    await reconnect();
    expect(app.logged.join()).toContain("remove this app");

    await remote.revoke(user);
    await reconnect();
    expect((await scene.connection()).state).toBe("active");
  });
});
