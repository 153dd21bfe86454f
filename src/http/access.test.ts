import { describe, expect, it, onTestFinished, vi } from "vitest";
import { iso } from "../platform/clock.ts";
import { testApp } from "../testing/app.ts";
import { signedIn } from "../testing/people.ts";
import { describeOnEngines } from "../testing/storage.ts";
import { PARAM } from "./route.ts";
import { ROUTES } from "./routes/all.ts";

const routes = Object.values(ROUTES).flat();
const nameOf = ({ method, path }) => `${method} ${path}`;
const ruleOf = ({ access }) => access?.who ?? access;
const SECRET_NAME = "Made-up name that no outsider may read";

const SECRET_TEXT = "Made-up words that not even an admin may read";

const SIGNED_OUT = ["stranger", "revoked key", "revoked token"];
const KEYS = ["key", "read-only key"];
const TOKENS = ["their token", "their read-only token"];
const PEOPLE = ["athlete", "their coach", "another athlete", "another coach", "former coach", "admin"];
const ADMITTED = {
  public: [...SIGNED_OUT, ...PEOPLE, ...KEYS, ...TOKENS, "another's token"],
  signedIn: [...PEOPLE, ...KEYS, ...TOKENS, "another's token"],
  person: PEOPLE,
  key: KEYS,
  coach: ["their coach", "another coach", "former coach", ...KEYS],
  admin: ["admin", ...KEYS],
  team: ["athlete", "their coach", ...KEYS, ...TOKENS],
  self: ["athlete", ...KEYS, ...TOKENS],
};

/** The status that refuses this caller, or "admitted". */
function expected(route, caller) {
  const rule = ruleOf(route);
  if (rule !== "public" && caller.includes("read-only") && route.method !== "GET") return 403;
  if (route.access.noTokens && TOKENS.includes(caller)) return 403;
  if (ADMITTED[rule].includes(caller) || (caller === "admin" && route.access.orAdmin)) return "admitted";
  if (SIGNED_OUT.includes(caller)) return 401;
  return route.access.of && !ADMITTED.team.includes(caller) ? 404 : 403;
}

/** An athlete with one of everything that has an id, and the headers of everyone who might ask for it. */
async function furnished(engine) {
  const app = await testApp(engine, { providers: ["polar"] });
  const { athleteId, user } = await app.connected("polar", { name: SECRET_NAME });
  const [coach, former, other] = await Promise.all([1, 2, 3].map(() => signedIn(app, ["coach"])));
  const athlete = await signedIn(app, ["athlete"], { athleteId, coach });
  const own = `/v1/athletes/${athleteId}`;
  for (const method of ["PUT", "DELETE"]) await athlete.ok(method, `${own}/coaches/${former.id}`);

  const today = iso(app.clock.now()).slice(0, 10);
  const upload = new FormData();
  upload.set("file", new Blob(["not a workout"]), "made-up.fit");
  await app.sim.provider("polar").finish(user);
  await athlete.ok("POST", `${own}/uploads`, upload);
  await app.settle();
  const [activity] = await app.activities(athleteId);
  await coach.ok("POST", `/v1/activities/${activity.id}/comments`, { text: SECRET_TEXT });
  await coach.ok("POST", `${own}/plans`, { date: today, sport: "run", name: SECRET_TEXT, durationS: 1800 });
  await coach.ok("POST", `${own}/races`, { date: today, sport: "run", name: SECRET_TEXT });
  await coach.ok("POST", `${own}/marks`, { kind: "note", startDate: today, text: SECRET_TEXT });
  await coach.ok("POST", "/v1/groups", { name: SECRET_TEXT, athleteIds: [athleteId] });
  await athlete.ok("POST", `${own}/injuries`, { kind: "injury", startDate: today, note: SECRET_TEXT });

  await athlete.ok("PATCH", own, { recovery: "shared" });
  await athlete.ok("PUT", `${own}/sources/manual/days/${today}`, { sleepS: 27_000 });

  const readOnly = await app.ok("POST", "/v1/keys", { name: "read-only", readOnly: true });
  const revoked = await app.ok("POST", "/v1/keys", { name: "revoked" });
  await app.ok("DELETE", `/v1/keys/${revoked.id}`);
  const asPerson = ({ cookie }) => ({ cookie });
  const asKey = ({ key }) => ({ authorization: `Bearer ${key}` });
  const asToken = ({ token }) => asKey({ key: token });
  const revokedToken = await app.ok("POST", `${own}/tokens`);
  await app.ok("DELETE", `${own}/tokens/${revokedToken.id}`);
  const callers = {
    "revoked token": asToken(revokedToken),
    "their token": asToken(await app.ok("POST", `${own}/tokens`, { readOnly: false })),
    "their read-only token": asToken(await app.ok("POST", `${own}/tokens`)),
    "another's token": asToken(await app.ok("POST", `/v1/athletes/${await app.athlete()}/tokens`, { readOnly: false })),
    stranger: {},
    "revoked key": asKey(revoked),
    athlete: asPerson(athlete),
    "their coach": asPerson(coach),
    "another athlete": asPerson(await signedIn(app, ["athlete"], { coach })),
    "another coach": asPerson(other),
    "former coach": asPerson(former),
    admin: asPerson(await signedIn(app, ["admin"])),
    key: asKey(app),
    "read-only key": asKey(readOnly),
  };
  return { app, athleteId, callers, today };
}

async function storedIds(db) {
  const tables = (await db.introspection.getTables()).filter(({ columns }) =>
    columns.some(({ name }) => name === "id"),
  );
  const rows = await Promise.all(tables.map(({ name }) => db.selectFrom(name).select("id").execute()));
  return rows.flat().map(({ id }) => String(id));
}

/**
 * The rule's own resolver picks an id of its kind from all that are stored. For a kind that `furnished` does not
 * make, the resolver is stood in for, so that the route's rule is tried all the same.
 */
async function idFor({ access }, { app, athleteId }, ids) {
  if (!access.of) return athleteId;
  for (const id of ids) if ((await access.of(app.deps.db, id)) === athleteId) return id;
  const standIn = vi.spyOn(access, "of").mockResolvedValue(athleteId);
  onTestFinished(() => standIn.mockRestore());
  return "unfurnished";
}

/** A change is sent with a broken body, which is read only once the caller is admitted. So nothing ever changes. */
async function attempt({ app, today }, route, id, headers) {
  const path = route.path.replace(PARAM, (_, name) => ({ id, date: today })[name] ?? "0");
  const query = ["from", "to"].flatMap((name) => (route.query?.shape[name] ? `${name}=${today}` : []));
  const reply = await fetch(`${app.url}${path}?${query.join("&")}`, {
    method: route.method,
    headers: { ...headers, "content-type": "application/json" },
    body: route.method === "GET" ? undefined : "{",
    redirect: "manual",
  });
  const endless = reply.headers.get("content-type") === "text/event-stream";
  const text = endless ? String(await reply.body.cancel()) : await reply.text();
  const refused = [401, 403].includes(reply.status) || text.includes("There is no such item.");
  return { outcome: refused || reply.status === 500 ? reply.status : "admitted", text };
}

describe("every route", () => {
  it("has a rule, and one about the athlete if its path names one", () => {
    const faulty = routes.filter(
      (route) =>
        !(ruleOf(route) in ADMITTED) ||
        (route.access.of && !route.path.includes("{id}")) ||
        (/^\/v1\/(athletes|activities)\/\{/.test(route.path) && !route.access.of && route.access !== "admin"),
    );
    expect(faulty.map(nameOf)).toEqual([]);
  });

  it("that reaches an account, gives lasting access or consent, or erases an athlete, is closed to tokens", () => {
    const lasting =
      /\/(tokens|claim-link|coaches|connect-links|calendar-feeds|push-subscriptions|export|sending)\b|^DELETE \/v1\/athletes\/\{id\}$/;
    const open = routes.filter((route) => lasting.test(nameOf(route)) && expected(route, "their token") === "admitted");
    expect(open.map(nameOf)).toEqual([]);
  });

  it("that is public under /v1 is a step of signing in or up", () => {
    const open = routes.filter((route) => route.access === "public" && route.path.startsWith("/v1/"));
    expect(open.filter((route) => !ROUTES.Accounts.includes(route)).map(nameOf)).toEqual([]);
  });
});

describeOnEngines("every route", (engine) => {
  it("admits those its rule names, refuses the rest, and shows an outsider nothing of the athlete", async () => {
    const world = await furnished(engine);
    const ids = await storedIds(world.app.deps.db);
    const faults = [];
    for (const route of routes) {
      const id = await idFor(route, world, ids);
      const tries = Object.entries(world.callers).map(async ([caller, headers]) => {
        const { outcome, text } = await attempt(world, route, id, headers);
        if (outcome !== expected(route, caller)) faults.push(`${nameOf(route)} as ${caller}: ${outcome}`);
        // An admin's operations name athletes by id, and their lists of people and profiles by name too.
        const asAdmin = caller === "admin" && route.access === "admin";
        const byName = asAdmin && /^\/v1\/(people|profiles)/.test(route.path);
        const secrets = [SECRET_TEXT, byName ? [] : SECRET_NAME, asAdmin ? [] : world.athleteId].flat();
        const leaks = !ADMITTED.team.includes(caller) && secrets.some((secret) => text.includes(secret));
        if (leaks) faults.push(`${nameOf(route)} shows the athlete to ${caller}`);
      });
      await Promise.all(tries);
    }
    expect(faults).toEqual([]);
  }, 120_000);

  it("that names athletes in its body refuses another coach", async () => {
    const { app, athleteId, callers, today } = await furnished(engine);
    const fields = { athleteIds: [athleteId], name: "A", sport: "run", durationS: 60, date: today };
    const all = Object.entries({ ...fields, kind: "rest", startDate: today, from: "2026-11-09", to: "2026-11-16" });
    const naming = routes.filter(({ body, path }) => body?.shape?.athleteIds && !path.includes("{"));
    expect(naming.length).toBeGreaterThan(0);
    for (const { method, path, body: schema } of naming) {
      const body = JSON.stringify(Object.fromEntries(all.filter(([name]) => name in schema.shape)));
      const admits = async (caller) =>
        (
          await fetch(app.url + path, {
            method,
            body,
            headers: { ...callers[caller], "content-type": "application/json" },
          })
        ).ok;
      expect([path, await admits("another coach"), await admits("their coach")]).toEqual([path, false, true]);
      expect([path, await admits("another's token")]).toEqual([path, false]);
    }
  });
});
