import { describe, expect, it } from "vitest";
import { CONSENT, FIRST, NOW, SESSION, statusOf, stubbed, troubleIn, webhook } from "../testing/stub.ts";
import { DAY_MS } from "../time.ts";
import { isOwnAddress, LIVE_API } from "./api.ts";

const ride = {
  userId: "u1",
  activityId: 9_000_000_001,
  activityType: "INDOOR_CYCLING",
  startTimeInSeconds: 1_804_000_000,
};
const noticesIn = (provider, body) => provider.receive(webhook(body)).news.map(({ notice }) => notice);

describe("a Garmin webhook", () => {
  it("needs the path's secret, and our client id if it names one", async () => {
    const { provider } = await stubbed("garmin");
    const from = (id) => ({ headers: { "garmin-client-id": id } });
    const variants = [{}, from("client-id"), from("other"), { pathSecret: "guess" }, { pathSecret: undefined }];
    expect(variants.map((each) => statusOf(provider, webhook({}, each)))).toEqual([200, 200, 401, 401, 401]);
    expect(["{", "[]", ""].map((body) => statusOf(provider, webhook(body)))).toEqual([400, 400, 400]);
  });

  it("gives each good item of a mixed batch its notice, and counts the rest", async () => {
    const { provider, stub } = await stubbed("garmin");
    const { news, ignored } = provider.receive(
      webhook({
        activities: [
          null,
          { ...ride, summaryId: "s" },
          { ...ride, activityId: 2, parentSummaryId: "s" },
          { userId: "u1" },
        ],
        activityFiles: [
          { ...ride, callbackURL: "https://elsewhere.test/f" },
          { ...ride, userId: "u2", activityId: "9000000001", summaryId: "5-file", callbackURL: `${stub.url}/f` },
        ],
        userPermissionsChange: [{ userId: "u3", permissions: { ACTIVITY_EXPORT: false } }],
        deregistrations: [{ userId: "u4" }],
        constructor: [{ userId: "u1" }],
      }),
    );
    expect(news).toMatchObject([
      {
        providerUserId: "u1",
        notice: { itemId: "9000000001", part: "summary", revision: 0, summary: { indoor: true } },
      },
      {
        providerUserId: "u2",
        notice: { itemId: "9000000001", part: "file", singleUse: true, summary: { sport: "ride" } },
      },
      { providerUserId: "u3", notice: { about: "account" } },
      { providerUserId: "u4", notice: { about: "account" } },
    ]);
    expect(ignored).toEqual([
      "activities.malformed",
      "activities.leg",
      "activities.malformed",
      "activityFiles.disallowed-host",
      "constructor",
    ]);
  });

  it("keys an edit on its summaryId, and leaves out what is unknown or unreadable", async () => {
    const { provider } = await stubbed("garmin");
    const edit = { ...ride, activityId: undefined, summaryId: "42", deviceName: "unknown", distanceInMeters: "far" };
    expect(noticesIn(provider, { manuallyUpdatedActivities: [{ ...edit, activityName: "Hill\0s" }] })).toMatchObject([
      { itemId: "42", revision: "arrival", summary: { name: "Hills", device: null, distanceM: null } },
    ]);
  });

  it("collects pinged summaries at the revision of their ping", async () => {
    const { provider, stub } = await stubbed("garmin");
    const ping = [{ userId: "u1", callbackURL: `${stub.url}/api/activities?token=t` }];
    const [made, edited] = noticesIn(provider, { activities: ping, manuallyUpdatedActivities: ping });
    stub.answer([200, [ride, 7, { ...ride, parentSummaryId: "p" }]], [200, [ride, { ...ride, activityName: "Later" }]]);
    expect(await provider.collect(SESSION, made)).toMatchObject([{ itemId: "9000000001", revision: 0 }]);
    expect(await provider.collect(SESSION, edited)).toMatchObject([
      { revision: "arrival", summary: { name: "Later" } },
    ]);
  });

  it.each([
    ["https://apis.garmin.com/wellness-api/rest/activityFile?id=1", true],
    ["http://apis.garmin.com/wellness-api/rest/activityFile", false],
    ["https://apis.garmin.com:8443/wellness-api/rest/activityFile", false],
    ["https://apis.garmin.com.example.test/wellness-api/rest/activityFile", false],
    ["https://me@apis.garmin.com/wellness-api/rest/activityFile", false],
    ["https://apis.garmin.com/wellness-api/rest/../../tools", false],
  ])("naming %s is allowed: %s", (url, allowed) => {
    expect(isOwnAddress({ apiUrl: LIVE_API.href })(new URL(url))).toBe(allowed);
  });
});

describe("a Garmin file", () => {
  async function fetchAnswered(answer) {
    const { provider, stub } = await stubbed("garmin");
    stub.answer(answer);
    const [notice] = noticesIn(provider, { activityFiles: [{ ...ride, callbackURL: `${stub.url}/f` }] });
    return provider.fetch(SESSION, notice, FIRST);
  }

  it.each([400, 404, 410])("falls back to the summary at once on %i", async (status) => {
    expect(await fetchAnswered([status])).toMatchObject({ found: "summary", summary: { sport: "ride" } });
  });

  it.each([
    [403, "", "unauthorized"],
    [412, "", "forbidden"],
    [500, "", "transient"],
    [403, { errorMessage: "Endpoint not enabled for summary type: X" }, "misconfigured"],
  ])("answered with %i %j is %s", async (status, body, kind) => {
    expect(await troubleIn(fetchAnswered([status, body]))).toEqual({ kind });
  });
});

describe("Garmin's permissions", () => {
  it.each([
    [{ permissions: ["ACTIVITY_EXPORT"] }, "active"],
    [["ACTIVITY_EXPORT"], "active"],
    [{ permissions: { ACTIVITY_EXPORT: true } }, "active"],
    [{ permissions: { ACTIVITY_EXPORT: false } }, "permission-missing"],
    [[], "permission-missing"],
  ])("%j are %s", async (body, standing) => {
    const { provider, stub } = await stubbed("garmin");
    stub.answer([200, body]);
    expect(await provider.grants.check(SESSION)).toBe(standing);
  });

  it("are asked for twice before a consent is refused", async () => {
    const { provider, stub } = await stubbed("garmin");
    const untilFirstAsk = [
      [200, { access_token: "a" }],
      [200, { userId: "u1" }],
      [200, []],
    ];
    stub.answer(...untilFirstAsk, [200, ["ACTIVITY_EXPORT"]], ...untilFirstAsk, [200, []]);
    expect(await provider.grants.connect(CONSENT, { code: "c" })).toMatchObject({ providerUserId: "u1" });
    await expect(provider.grants.connect(CONSENT, { code: "c" })).rejects.toMatchObject({
      reason: "permission-missing",
    });
  });
});

describe("Garmin's history", () => {
  const period = { from: NOW - 60 * DAY_MS, to: NOW };
  const daysAgo = ({ url }) => url.match(/\d{10}/g).map((seconds) => (NOW - seconds * 1000) / DAY_MS);

  it("is asked for 30 days at a time, newest first", async () => {
    const { provider, stub } = await stubbed("garmin");
    stub.answer([202], [202]);
    const { next } = await provider.history.page(SESSION, period, null);
    expect(await provider.history.page(SESSION, period, next)).toEqual({ notices: [], next: null });
    expect(stub.requests.map(daysAgo)).toEqual([
      [30, 0],
      [60, 30],
    ]);
  });

  it.each(["Z", ".123456789Z"])("starts again a minute after a floor ending in %s", async (ending) => {
    const { provider, stub } = await stubbed("garmin");
    stub.answer(
      [400, { errorMessage: `[x]start 2027-01-01T00:00:00Z before min start time of 2027-02-28T12:06:00${ending}` }],
      [202],
    );
    expect(await provider.history.page(SESSION, period, null)).toMatchObject({
      next: null,
      shortfall: expect.stringMatching(/month/),
    });
    expect(daysAgo(stub.requests[1])).toEqual([10, 0]);
  });

  it("tells the athlete when its permission is off, without failing", async () => {
    const { provider, stub } = await stubbed("garmin");
    stub.answer([412]);
    expect((await provider.history.page(SESSION, period, null)).shortfall).toMatch(/Historical Data/);
  });

  it.each([401, 403])("believes a %i only if the token fails elsewhere too", async (status) => {
    const { provider, stub } = await stubbed("garmin");
    stub.answer([status], [200, { userId: "u1" }], [status], [status]);
    expect((await provider.history.page(SESSION, period, NOW - DAY_MS)).shortfall).toMatch(/month/);
    expect(await troubleIn(provider.history.page(SESSION, period, null))).toEqual({ kind: "unauthorized" });
  });
});
