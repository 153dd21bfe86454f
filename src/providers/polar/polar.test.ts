import { describe, expect, it } from "vitest";
import {
  CONSENT,
  FIRST,
  fileOf,
  LAST,
  NOW,
  SESSION,
  signed,
  statusOf,
  stubbed,
  troubleIn,
  webhook,
} from "../testing/stub.ts";
import { DAY_MS } from "../time.ts";

const SIGNATURE = "polar-webhook-signature";
const event = { event: "EXERCISE", user_id: 77, entity_id: "aB3", url: "https://elsewhere.test/x" };

describe("a Polar webhook", () => {
  it("is believed only with the signature of its exact bytes", async () => {
    const { provider } = await stubbed("polar");
    const good = signed(SIGNATURE, event);
    const requests = [
      good,
      webhook(event),
      webhook(event, { headers: { "polar-webhook-event": "PING" } }),
      signed(SIGNATURE, event, "other"),
      { ...good, body: Buffer.from(`${good.body} `) },
      { ...good, headers: { [SIGNATURE]: `${good.headers[SIGNATURE]}zz` } },
      webhook("{"),
      signed(SIGNATURE, "{"),
    ];
    expect(requests.map((request) => statusOf(provider, request))).toEqual([200, 401, 401, 401, 401, 401, 401, 400]);
  });

  it("gives the same notice whenever it was sent, and keeps a 64-bit user id", async () => {
    const { provider } = await stubbed("polar");
    const body =
      '{"event":"EXERCISE","user_id": 9007199254740993,"entity_id":"aB3","timestamp":"2027-01-01T00:00:00Z"}';
    expect(provider.receive(signed(SIGNATURE, body)).news).toEqual([
      { providerUserId: "9007199254740993", notice: fileOf("aB3") },
    ]);
  });

  it("counts what it cannot use", async () => {
    const { provider } = await stubbed("polar");
    expect(provider.receive(signed(SIGNATURE, { event: "ACTIVITY_SUMMARY" }))).toEqual({
      news: [],
      ignored: ["ACTIVITY_SUMMARY"],
    });
    expect(provider.receive(signed(SIGNATURE, { ...event, entity_id: ".." })).ignored).toEqual(["EXERCISE.malformed"]);
  });

  it("can only be a ping until there is a secret", async () => {
    const { provider } = await stubbed("polar", { WEBHOOK_SECRET: "" });
    expect(provider.receive(webhook({ ...event, event: "PING" })).news).toEqual([]);
    expect(statusOf(provider, signed(SIGNATURE, event, ""))).toBe(401);
  });
});

describe("a Polar exercise", () => {
  const exercise = {
    id: "aB3",
    start_time: "2027-03-09T07:30:00",
    start_time_utc_offset: -300,
    duration: "PT1H0.25S",
    heart_rate: {},
    sport: "OTHER",
    detailed_sport_info: "CYCLING_ROAD",
  };

  it.each([404, 204])("waits for a file that answers %i, then settles for its summary", async (status) => {
    const { provider, stub } = await stubbed("polar");
    stub.answer([status], [status], [200, exercise]);
    expect(await troubleIn(provider.fetch(SESSION, fileOf("aB3"), FIRST))).toEqual({ kind: "transient" });
    expect(await provider.fetch(SESSION, fileOf("aB3"), LAST)).toMatchObject({
      found: "summary",
      summary: {
        sport: "ride",
        startTime: Date.UTC(2027, 2, 9, 12, 30),
        utcOffsetS: -18_000,
        activeS: 3600.25,
        avgHr: null,
      },
    });
  });

  it("does not settle for the summary during an outage", async () => {
    const { provider, stub } = await stubbed("polar");
    stub.answer([503]);
    expect(await troubleIn(provider.fetch(SESSION, fileOf("aB3"), LAST))).toEqual({ kind: "transient" });
  });

  it("registers the athlete once after a 403", async () => {
    const { provider, stub } = await stubbed("polar");
    stub.answer([403], [200, {}], [200, "fit"], [403], [409]);
    expect(await provider.fetch(SESSION, fileOf("aB3"), FIRST)).toMatchObject({ found: "file" });
    expect(await troubleIn(provider.fetch(SESSION, fileOf("aB3"), FIRST))).toEqual({ kind: "forbidden" });
  });

  it("is reconciled by when it was uploaded, and imported by when it began", async () => {
    const { provider, stub } = await stubbed("polar");
    const list = [
      { ...exercise, id: "late", start_time: "2027-02-20T07:00:00", upload_time: "2027-03-10T12:00:00.000Z" },
      { ...exercise, id: "old", start_time: "2027-03-01T07:00:00", upload_time: "2027-03-01T14:00:00.000Z" },
      exercise,
    ];
    stub.answer([200, list], [200, list]);
    const ids = async (page, days) =>
      (await page(SESSION, { from: NOW - days * DAY_MS, to: NOW }, null)).notices.map((each) => each.itemId);
    expect(await ids(provider.reconciliation.page, 1)).toEqual(["aB3", "late"]);
    expect(await ids(provider.history.page, 14)).toEqual(["aB3", "old"]);
  });

  it.each([
    ["60, 7200", NOW + 7_200_000],
    [`${NOW / 1000 + 60},${NOW / 1000 + 7200}`, NOW + 7_200_000],
  ])("waits for the spent window, with resets of %s", async (reset, until) => {
    const { provider, stub } = await stubbed("polar");
    stub.answer([429, "", { "RateLimit-Limit": "520, 5100", "RateLimit-Usage": "3, 5100", "RateLimit-Reset": reset }]);
    const told = [];
    const meter = { beforeCall() {}, afterReply: (windows) => told.push(...windows) };
    expect(await troubleIn(provider.fetch({ ...SESSION, meter }, fileOf("a"), FIRST))).toEqual({
      kind: "limited",
      until,
    });
    expect(told).toEqual([
      { name: "15-minutes", limit: 520, used: 3, lengthMs: 900_000, resetsAt: NOW + 60_000 },
      { name: "day", limit: 5100, used: 5100, lengthMs: 86_400_000, resetsAt: until },
    ]);
  });
});

describe("connecting to Polar", () => {
  const token = [200, { access_token: "a", expires_in: 1000, x_user_id: 77 }];

  it("takes a 409 for success only if the athlete is then found", async () => {
    const { provider, stub } = await stubbed("polar");
    stub.answer(token, [409], [200, {}], token, [409], [204]);
    expect(await provider.grants.connect(CONSENT, { code: "c" })).toEqual({
      providerUserId: "77",
      tokens: { accessToken: "a", refreshToken: null, expiresAt: null },
    });
    await expect(provider.grants.connect(CONSENT, { code: "c" })).rejects.toThrow(/did not register/);
    expect(stub.requests[1].body).not.toBe(stub.requests[4].body);
  });

  it("sends an athlete who has not accepted Polar's consents to do so", async () => {
    const { provider, stub } = await stubbed("polar");
    stub.answer(token, [403]);
    await expect(provider.grants.connect(CONSENT, { code: "c" })).rejects.toThrow(/account\.polar\.com/);
  });
});

describe("Polar's subscription", () => {
  const addresses = { webhookUrl: "https://lapwing.test/webhooks/polar", redirectUri: CONSENT.redirectUri };

  it("is reported and switched back on after Polar switches it off", async () => {
    const { provider, stub } = await stubbed("polar");
    const shown = [
      200,
      {
        data: [
          { id: "w", events: ["EXERCISE", "SLEEP", "PHYSICAL_INFORMATION"], url: addresses.webhookUrl, active: false },
        ],
      },
    ];
    stub.answer(shown, shown, [200]);
    expect((await provider.subscription.check(addresses)).state).toBe("inactive");
    await provider.subscription.setUp(addresses);
    expect(stub.requests[2]).toMatchObject({ method: "POST", url: "/api/webhooks/activate" });
  });

  it("is not deleted for a new secret until the new address has answered a ping", async () => {
    const { provider, stub } = await stubbed("polar", { WEBHOOK_SECRET: "" });
    stub.answer([200, { data: [{ id: "w", events: ["EXERCISE"], url: "https://old.test" }] }], [400]);
    await expect(provider.subscription.setUp(addresses)).rejects.toThrow(/running and reachable/);
    expect(stub.requests.map(({ method }) => method)).toEqual(["GET", "PATCH"]);
  });
});
