import { AsyncLocalStorage } from "node:async_hooks";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { readConfig } from "../app/config.ts";
import { DAY, MINUTE } from "../platform/clock.ts";
import { apiAt } from "../testing/api.ts";
import { testApp } from "../testing/app.ts";
import { cookieFrom, signedIn } from "../testing/people.ts";
import { testDeps } from "../testing/platform.ts";
import { describeOnEngines } from "../testing/storage.ts";
import { limitingFailures } from "./attempts.ts";
import { changePassword } from "./passwords.ts";

const password = "a made-up contraseña";

async function withPassword(engine, env = {}) {
  const app = await testApp(engine, { env });
  const person = await signedIn(app, ["coach"]);
  await changePassword(app.deps, person, password);
  const signIn = (changes = {}, headers = {}, { url } = app) =>
    apiAt(url, headers).call("POST", "/v1/session", { email: person.email, password, ...changes });
  const browser = async () => apiAt(app.url, { cookie: cookieFrom((await signIn()).headers.getSetCookie()) });
  return { app, person, signIn, browser };
}

const fail = (deps, who) => limitingFailures(deps, who, () => Promise.reject({ code: "failed" })).catch((e) => e.code);

describeOnEngines("signing in", (engine) => {
  it("takes an address and a password as any keyboard types them, and does not say which was wrong", async () => {
    const { person, signIn } = await withPassword(engine);
    const typed = await signIn({ email: ` ${person.email.toUpperCase()} `, password: password.normalize("NFD") });
    expect(typed.body.id).toBe(person.id);
    const wrong = await signIn({ password: "mistyped" });
    expect(wrong).toMatchObject({ status: 401, body: { code: "wrongCredentials" } });
    expect((await signIn({ email: "nobody@example.com" })).body).toEqual(wrong.body);
  });

  it("lasts until signing out, or until the password is changed or reset elsewhere", async () => {
    const { app, person, signIn, browser } = await withPassword(engine);
    const browsers = [await browser(), await browser(), await browser()];
    const statuses = () => Promise.all(browsers.map(async ({ call }) => (await call("GET", "/v1/me")).status));
    await browsers[0].ok("DELETE", "/v1/session");
    expect(await statuses()).toEqual([401, 200, 200]);

    const change = (currentPassword) =>
      browsers[1].call("PUT", "/v1/me/password", { currentPassword, password: "the second password" });
    expect((await change("mistyped")).body.code).toBe("wrongPassword");
    await change(password);
    expect(await statuses()).toEqual([401, 200, 401]);

    const { url } = await app.ok("POST", `/v1/people/${person.id}/reset-link`);
    const reset = () => app.call("POST", "/v1/reset", { token: url.split("#")[1], password: "the third password" });
    expect([(await reset()).status, (await reset()).status]).toEqual([200, 410]);
    expect(await statuses()).toEqual([401, 401, 401]);
    expect((await signIn({ password: "the third password" })).status).toBe(200);
  });

  it("is renewed by use, and lapses after 30 days without", async () => {
    const app = await testApp(engine);
    const [busy, idle] = [await signedIn(app, ["coach"]), await signedIn(app, ["coach"])];
    onTestFinished(() => void vi.useRealTimers());
    vi.setSystemTime(Date.now() + 20 * DAY);
    expect((await busy.call("GET", "/v1/me")).headers.get("set-cookie")).toContain("Max-Age=2592000");
    vi.setSystemTime(Date.now() + 11 * DAY);
    expect([(await busy.call("GET", "/v1/me")).status, (await idle.call("GET", "/v1/me")).status]).toEqual([200, 401]);
  });

  it("allows ten failures in 15 minutes, however many processes share them", async () => {
    const { app, signIn } = await withPassword(engine, { LAPWING_TRUST_PROXY: "none" });
    const second = await testApp(engine, { beside: app });
    const guesses = Array.from({ length: 13 }, (_, n) => signIn({ password: "mistyped" }, {}, n % 2 ? app : second));
    expect((await Promise.all(guesses)).filter(({ status }) => status === 401)).toHaveLength(10);

    const refused = await signIn({}, { "x-forwarded-for": "203.0.113.9" });
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "900"]);
    app.clock.advance(15 * MINUTE);
    expect((await signIn()).status).toBe(200);
  });

  it("limits an account across addresses and a network across accounts, and counts no success", async () => {
    const deps = await testDeps(engine);
    const outcomes = async (count, who) => {
      const codes = [];
      for (let n = 1; n <= count; n++) codes.push(await fail(deps, who(n)));
      return codes.filter((code) => code === "failed").length;
    };
    for (let n = 0; n < 12; n++) await limitingFailures(deps, { account: "a", address: "192.0.2.1" }, async () => {});
    expect(await outcomes(55, (n) => ({ account: "a", address: `192.0.2.${n}` }))).toBe(50);
    expect(await outcomes(105, (n) => ({ account: `b${n}`, address: `2001:db8::${n}` }))).toBe(100);
  });
});

describe("behind a proxy", () => {
  const env = { LAPWING_PUBLIC_URL: "https://sync.example.com" };

  it("sets a cookie for this host over HTTPS alone, and limits each visitor by the address the proxy saw", async () => {
    const { app, person, signIn } = await withPassword("sqlite", env);
    for (let n = 0; n < 60; n++) await fail(app.deps, { account: person.email, address: "203.0.113.9" });
    expect((await signIn({}, { "x-forwarded-for": "192.0.2.1, 203.0.113.9" })).status).toBe(429);

    const { headers } = await signIn({}, { "x-forwarded-for": "192.0.2.1" });
    const [cookie, ...attributes] = headers.get("set-cookie").split("; ");
    expect(cookie).toMatch(/^__Host-lapwing_session=/);
    expect(attributes.sort()).toEqual(["HttpOnly", "Max-Age=2592000", "Path=/", "SameSite=Lax", "Secure"]);
    expect(headers.get("strict-transport-security")).toMatch(/^max-age=\d+$/);
    expect((await apiAt(app.url, { cookie }).ok("GET", "/v1/me")).id).toBe(person.id);
  });

  it.each(["203.0.113.9", "[2001:db8::1]"])("counts %s once, whatever port the proxy adds", async (host) => {
    const deps = await testDeps("sqlite");
    for (let port = 1; port <= 10; port++) await fail(deps, { account: "a", address: `${host}:${port}` });
    expect(await fail(deps, { account: "a", address: `${host}:11` })).toBe("tooManyAttempts");
  });

  it.each([
    [env, []],
    [{ ...env, LAPWING_TRUST_PROXY: "10.0.0.0/8" }, ["LAPWING_TRUST_PROXY"]],
    [{}, ["LAPWING_PUBLIC_URL"]],
  ])("with %j, warns once of %j", async (env, named) => {
    const app = await testApp("sqlite", { env });
    const proxied = apiAt(app.url, { "x-forwarded-for": "203.0.113.9", "x-forwarded-proto": "https" });
    for (const api of [app, proxied, proxied]) await api.ok("GET", "/v1/setup");
    expect(app.logged.join("").match(/LAPWING_\w+/g) ?? []).toEqual(named);
  });

  it("accepts a change only from its own pages", async () => {
    const app = await testApp("sqlite", { env });
    const { cookie } = await signedIn(app, ["coach"]);
    const cases = [
      [{ "sec-fetch-site": "same-origin" }, 200],
      [{ origin: "https://sync.example.com" }, 200],
      [{ origin: app.url }, 200],
      [{ "sec-fetch-site": "same-site", origin: "https://blog.example.com" }, 403],
      [{ "sec-fetch-site": "cross-site" }, 403],
      [{ origin: "http://sync.example.com" }, 403],
      [{ origin: "null" }, 403],
    ];
    for (const [headers, status] of cases) {
      const answer = await apiAt(app.url, { cookie, ...headers }).call("PATCH", "/v1/me", { units: "imperial" });
      expect([headers, answer.status]).toEqual([headers, status]);
    }
  });

  it.each(["true", "1", "0.0.0.0/0", "10.0.0.0/33", "proxy"])("refuses LAPWING_TRUST_PROXY=%s", (value) => {
    expect(() => readConfig({ LAPWING_TRUST_PROXY: value }, { now: Date.now })).toThrow(/TRUST_PROXY must list/);
  });
});

it("leaves no AsyncLocalStorage on after many sessions are read at once, since one slows every promise", async () => {
  const app = await testApp("sqlite");
  const people = [await signedIn(app, ["coach"]), await signedIn(app, ["admin"])];
  const [run, disable] = ["run", "disable"].map((method) => vi.spyOn(AsyncLocalStorage.prototype, method));
  onTestFinished(() => vi.restoreAllMocks());

  const callers = Array.from({ length: 20 }, (_, n) => people[n % 2]);
  const shown = await Promise.all(callers.map(({ ok }) => ok("GET", "/v1/me")));
  expect(shown.map(({ id }) => id)).toEqual(callers.map(({ id }) => id));
  const lastCall = ({ mock }, storage) => mock.invocationCallOrder[mock.contexts.lastIndexOf(storage)] ?? 0;
  expect(run).toHaveBeenCalled();
  for (const storage of new Set(run.mock.contexts)) {
    expect(lastCall(disable, storage)).toBeGreaterThan(lastCall(run, storage));
  }
});
