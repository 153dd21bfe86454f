import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { deadLetters, everythingStored, sceneOf, settledAthlete } from "../../connections/testing/athlete.ts";
import { configureProviders } from "../list.ts";
import { FIRST, fileOf, LAST, NOW, SECRET, SESSION, statusOf, stubbed, troubleIn, webhook } from "../testing/stub.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../time.ts";

const headers = { client: "client-id", secret: "client-secret" };
// As text, "10" comes before "9".
const query = { timestamp: "10", nonce: "9", signature: createHash("sha1").update(`109${SECRET}`).digest("hex") };
const push = (body, changes?) => webhook(body, { headers, query, ...changes });
const RUN = { openId: "a", labelId: "1", mode: 8, subMode: 2, startTime: NOW / 1000, startTimezone: -14, duration: 60 };
const ok = (data?) => [200, { result: "0000", message: "OK", data }];
const PERIOD = { from: NOW - DAY_MS, to: NOW };

describe("COROS's push", () => {
  it("needs both headers and the signature, but the health check needs nothing", async () => {
    const { provider } = await stubbed("coros");
    const status = (changes?) => statusOf(provider, push({ sportDataList: [] }, changes));
    expect([status(), status({ method: "GET", headers: {}, query: {} })]).toEqual([200, 200]);
    for (const wrong of [{ client: "other" }, { secret: "other" }, { secret: undefined }]) {
      expect(status({ headers: { ...headers, ...wrong } })).toBe(401);
    }
    for (const wrong of [{ nonce: "8" }, { signature: undefined }, { signature: [query.signature, "twice"] }]) {
      expect(status({ query: { ...query, ...wrong } })).toBe(401);
    }
  });

  it("keeps every digit of a 64-bit id, and the rest of a batch with one bad entry", async () => {
    const { provider } = await stubbed("coros");
    const entries = [RUN, { openId: "b" }, { ...RUN, openId: "c", labelId: "BARE", startTimezone: 0 }];
    const body = JSON.stringify({ sportDataList: entries }).replace('"BARE"', "9007199254740993");
    expect(provider.receive(push(body))).toMatchObject({
      news: [
        {
          providerUserId: "a",
          notice: { summary: { sport: "run", indoor: true, startTime: NOW, utcOffsetS: -12_600 } },
        },
        { providerUserId: "c", notice: { itemId: "9007199254740993", summary: { utcOffsetS: 0, avgHr: null } } },
      ],
      ignored: ["sportData.malformed"],
      reply: { message: "ok", result: "0000" },
    });
  });
});

describe("COROS's API", () => {
  it.each([
    ["1031", "permanent"],
    ["5001", "permanent"],
    ["5006", "unauthorized"],
    ["5010", "unauthorized"],
    ["30009", "misconfigured"],
    ["7777", "transient"],
    [undefined, "transient"],
  ])("means by a 200 with result %s: %s, and the error holds no token", async (result, kind) => {
    const { provider, stub } = await stubbed("coros");
    stub.answer([200, { result, message: SESSION.accessToken, data: [] }]);
    const error = await provider.history.page(SESSION, PERIOD, null).catch((thrown) => thrown);
    expect(error.trouble).toEqual({ kind });
    expect(stub.requests[0].url).toContain(`token=${SESSION.accessToken}`);
    expect(error.stack).not.toContain(SESSION.accessToken);
  });

  it("extends the tokens that it was given, but only if it says so", async () => {
    const { provider, stub } = await stubbed("coros");
    const tokens = { accessToken: "a", refreshToken: "r", expiresAt: NOW };
    stub.answer(ok(), [200, "<html>"], [200, { result: "5006" }], [200, { result: "5001" }]);
    expect(await provider.grants.renewal.refresh(tokens)).toEqual({ ...tokens, expiresAt: NOW + 30 * DAY_MS });
    expect(stub.requests[0].url).toBe("/api/oauth2/refresh-token");
    for (const kind of ["transient", "unauthorized", "misconfigured"]) {
      expect(await troubleIn(provider.grants.renewal.refresh(tokens))).toEqual({ kind });
    }
  });

  it("is asked for no more than three months, and says that it gave less", async () => {
    const { provider, stub } = await stubbed("coros");
    const period = { from: NOW - 200 * DAY_MS, to: NOW - 70 * DAY_MS };
    stub.answer(ok([]));
    expect(await provider.history.page(SESSION, period, null)).toMatchObject({
      next: null,
      shortfall: expect.any(String),
    });
    expect(stub.requests[0].url).toContain("startDate=20261212&endDate=20261231");
  });

  it.each([13, 14])("waits for every leg's file of mode %i, and takes one file only once", async (mode) => {
    const { provider, stub } = await stubbed("coros");
    const legs = [10, 9].map((each) => ({ mode: each, subMode: 1, fitUrl: `${stub.url}/${each}.fit` }));
    const partial = { ...RUN, mode, triathlonItemList: [legs[0], { mode: 9 }] };
    const [{ notice }] = provider.receive(push({ sportDataList: [partial] })).news;
    stub.answer([200, { result: "5016" }], ok(partial));
    expect(await troubleIn(provider.fetch(SESSION, notice, FIRST))).toEqual({ kind: "transient" });
    expect(await provider.fetch(SESSION, notice, LAST)).toMatchObject({ found: "summary" });
    stub.answer(ok({ triathlonItemList: legs }), [200, "whole"], [200, "whole"]);
    expect((await provider.fetch(SESSION, notice, FIRST)).originals.map(String)).toEqual(["whole"]);
  });

  it("has its files on its own hosts and those that are added, and its consent page wherever the API is", async () => {
    const transport = async () => ({ status: 200, headers: {}, body: Buffer.from("file") });
    const values = {
      CLIENT_ID: "a",
      CLIENT_SECRET: "b",
      FILE_HOSTS: "*.Added.test, https://pasted.test/fit/1",
      API_URL: "https://coros.test",
    };
    const env = Object.fromEntries(Object.entries(values).map(([key, value]) => [`LAPWING_COROS_${key}`, value]));
    const [provider] = configureProviders(env, { now: () => NOW, transport }).providers;
    const from = (host) =>
      provider.fetch(SESSION, fileOf("1", { summary: {}, detail: { links: [`https://${host}/a`] } }), FIRST);
    for (const host of [
      "oss.coros.com",
      "s3.coros.com",
      "a.added.test",
      "pasted.test",
      "made-up.cloudfront.net",
      "coros.test",
    ]) {
      expect(await from(host)).toMatchObject({ found: "file" });
    }
    for (const host of ["notcloudfront.net", "notcoros.com", "added.test", "oss.coros.com:8443"]) {
      expect(await from(host)).toMatchObject({ found: "summary" });
    }
    expect(provider.grants.consentUrl({ redirectUri: "", state: "" })).toContain(
      "https://coros.test/oauth2/authorize?",
    );
  });
});

describe("a COROS connection", () => {
  it("takes a batch of mixed users, with a triathlon as one activity of three files", async () => {
    const first = await settledAthlete("sqlite", "coros");
    const { app, remote } = first;
    const { athleteId, user } = await app.connected("coros");
    const second = sceneOf(app, "coros", athleteId, user);
    await app.settle();
    const batch = [first.record({ sport: "triathlon", durationS: 900 }), second.record()];
    expect(await remote.announce(batch)).toEqual([200]);
    await app.settle();

    expect(await second.calendar()).toEqual([batch[1].id]);
    const [triathlon, ...others] = await app.activities(first.athleteId);
    expect([triathlon.legs.map(({ sport }) => sport), others]).toEqual([["swim", "ride", "run"], []]);
    expect(triathlon.recordings).toMatchObject([{ sourceId: batch[0].id, originals: [{}, {}, {}] }]);
    expect(triathlon.legs[2].distanceM).toBeCloseTo(batch[0].summary.legs[4].distanceM, -1);
    expect(remote.waitingWebhooks()).toBe(0);
    expect((await fetch(`${app.url}/webhooks/coros`)).status).toBe(200);
  });

  it("asks again for a link that has expired", async () => {
    const scene = await settledAthlete("sqlite", "coros");
    const workout = scene.record();
    const stale = scene.remote.webhooksFor(workout);
    await scene.app.pass(2 * HOUR_MS, HOUR_MS);
    await scene.remote.send(stale).then(scene.app.settle);
    expect(await scene.calendar()).toEqual([workout.id]);
    expect(scene.remote.calls.recent().slice(-3)).toMatchObject([{ status: 403 }, { kind: "detail" }, { status: 200 }]);
  });

  it("is paused by a refusal only after a refresh, and only if the link is gone", async () => {
    const scene = await settledAthlete("sqlite", "coros");
    const { app, remote, user } = scene;
    const before = remote.calls.count();
    const refusal = remote.inject({ kind: "revoked", on: "list" });
    await app.ok("POST", `/v1/connections/${(await scene.connection()).id}/sync`).then(app.settle);
    const kinds = remote.calls.recent().map(({ kind }) => kind);
    expect(kinds.slice(before)).toEqual(["list", "refresh", "list", "permissions"]);
    expect((await scene.connection()).state).toBe("active");

    refusal.clear();
    await remote.revoke(user);
    await app.pass(HOUR_MS, 30 * MINUTE_MS);
    expect((await scene.connection()).health.code).toBe("reconnectNeeded");
    const written = JSON.stringify([app.logged, await deadLetters(app), await everythingStored(app)]);
    expect([user.accessToken, remote.app.clientSecret].filter((secret) => written.includes(secret))).toEqual([]);
  });
});
