import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, it, onTestFinished } from "vitest";
import { HOUR, iso, MINUTE } from "../platform/clock.ts";
import { apiAt } from "../testing/api.ts";
import { testApp } from "../testing/app.ts";
import { describeInBrowser, openPage } from "../testing/browser.ts";
import { TEST_START } from "../testing/clock.ts";
import { signedIn } from "../testing/people.ts";
import { describeOnEngines } from "../testing/storage.ts";

const RUN = { sport: "run", startTime: iso(TEST_START - HOUR), activeS: 1800 };

async function tokenFor(app, athleteId, request, maker = app) {
  const made = await maker.ok("POST", `/v1/athletes/${athleteId}/tokens`, request);
  return { ...made, ...apiAt(app.url, { authorization: `Bearer ${made.token}` }) };
}

describeOnEngines("an athlete's token", (engine) => {
  it("follows that athlete's events alone, until it is revoked, its key is, or it expires", async () => {
    const app = await testApp(engine, { providers: [] });
    const [ours, theirs] = [await app.athlete(), await app.athlete()];
    const key = await app.ok("POST", "/v1/keys", { name: "Other" });
    const revoked = await tokenFor(app, ours);
    const orphaned = await tokenFor(app, ours, {}, apiAt(app.url, { authorization: `Bearer ${key.key}` }));
    const expiring = await tokenFor(app, ours, { expiresInS: 60 });
    const stored = JSON.stringify(await app.deps.db.selectFrom("athleteTokens").selectAll().execute());
    expect(stored).not.toContain(revoked.token.slice(4));

    const streams = await Promise.all([revoked, orphaned, expiring].map((token) => token.follow()));
    for (const id of [theirs, ours]) await app.ok("POST", `/v1/athletes/${id}/activities`, RUN);
    for (const stream of [...streams, await revoked.follow("0")]) {
      await stream.until("activity.created");
      expect(new Set(stream.events.map(({ data }) => data.athleteId))).toEqual(new Set([ours]));
    }

    await app.ok("DELETE", `/v1/athletes/${ours}/tokens/${revoked.id}`);
    await streams[0].ended;
    await app.ok("DELETE", `/v1/keys/${key.id}`);
    await streams[1].ended;
    await expiring.ok("GET", `/v1/athletes/${ours}`);
    await app.pass(2 * MINUTE, MINUTE);
    await streams[2].ended;
    for (const token of [revoked, orphaned, expiring]) {
      expect((await token.call("GET", `/v1/athletes/${ours}`)).body.code).toBe("tokenGone");
    }
  });
});

describe("an athlete's token", () => {
  it("writes as the athlete, but cannot pose as another of the app's users", async () => {
    const app = await testApp("sqlite", { providers: [] });
    const id = await app.athlete({ name: "Made-up Ana", externalId: "1" });
    const [first, second] = [
      await tokenFor(app, id, { readOnly: false }),
      await tokenFor(app, id, { readOnly: false }),
    ];
    expect((await first.call("PATCH", `/v1/athletes/${id}`, { externalId: "2" })).body.code).toBe("needsKey");

    const { activityId } = await first.ok("PUT", `/v1/athletes/${id}/sources/healthkit/workouts/1`, RUN);
    const say = (author) => author.ok("POST", `/v1/activities/${activityId}/comments`, { text: "Good" });
    const [own, others] = [await say(first), await say(app)];
    expect(own.authorName).toBe("Made-up Ana");
    expect((await second.call("DELETE", `/v1/comments/${others.id}`)).status).toBe(403);
    await second.ok("DELETE", `/v1/comments/${own.id}`);
  });

  it("is taken from an address only by the stream, and only if it is read-only", async () => {
    const app = await testApp("sqlite", { providers: [] });
    const id = await app.athlete();
    const [reader, writer] = [await tokenFor(app, id), await tokenFor(app, id, { readOnly: false })];
    const statusAt = async (path) => (await apiAt(app.url, {}).call("GET", path)).status;
    expect(await statusAt(`/v1/athletes/${id}?token=${reader.token}`)).toBe(401);
    for (const secret of [writer.token, app.key]) expect(await statusAt(`/v1/events?token=${secret}`)).toBe(403);
    await app.ok("DELETE", `/v1/athletes/${id}/tokens`);
    expect(await statusAt(`/v1/events?token=${reader.token}`)).toBe(401);
  });
});

async function blankSite() {
  const server = createServer((_request, response) => response.setHeader("content-type", "text/html").end("<p>App"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

describeInBrowser("a page at another origin", () => {
  it("reads, writes and follows with a token if it is listed, and never with a cookie", async () => {
    const [listed, unlisted] = [await blankSite(), await blankSite()];
    const app = await testApp("sqlite", { providers: [], env: { LAPWING_CORS_ORIGINS: `${listed}/` } });
    const id = await app.athlete();
    const [reader, writer] = [await tokenFor(app, id), await tokenFor(app, id, { readOnly: false })];
    const page = await openPage(app, listed, {
      as: await signedIn(app, ["coach"]),
      allowedOrigins: [listed, unlisted],
      expectedErrors: /CORS|ERR_FAILED/,
    });
    const ask = (path, init) =>
      page.evaluate(
        ([url, init]) =>
          fetch(url, init).then(
            ({ status }) => status,
            () => "blocked",
          ),
        [app.url + path, init],
      );
    const bearing = ({ token }) => ({ authorization: `Bearer ${token}`, "content-type": "application/json" });

    await page.evaluate(async (url) => {
      const stream = new EventSource(url);
      window.told = new Promise((tell) => stream.addEventListener("activity.created", ({ data }) => tell(data)));
      await new Promise((opened) => stream.addEventListener("open", opened));
    }, `${app.url}/v1/events?token=${reader.token}`);
    const put = (token) =>
      ask(`/v1/athletes/${id}/sources/web/workouts/1`, {
        method: "PUT",
        headers: bearing(token),
        body: JSON.stringify(RUN),
      });
    expect([await put(reader), await put(writer)]).toEqual([403, 200]);
    expect(JSON.parse(await page.evaluate("told")).athleteId).toBe(id);
    expect(await ask("/v1/me", { credentials: "include" })).toBe("blocked");

    await page.goto(unlisted);
    expect(await ask(`/v1/athletes/${id}`, { headers: bearing(reader) })).toBe("blocked");
  });
});
