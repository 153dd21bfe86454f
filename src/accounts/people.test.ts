import { expect, it } from "vitest";
import { storeWorkout } from "../calendar/figures/testing/workouts.ts";
import { MINUTE } from "../platform/clock.ts";
import { apiAt } from "../testing/api.ts";
import { testApp } from "../testing/app.ts";
import { signedIn } from "../testing/people.ts";
import { describeOnEngines } from "../testing/storage.ts";

const PASSWORD = "a made-up password";
const tokenOf = ({ url }) => url.split("#")[1];

async function club(engine = "sqlite", providers = ["polar"]) {
  const app = await testApp(engine, { providers });
  const [admin, coach] = [await signedIn(app, ["admin"]), await signedIn(app, ["coach"])];
  const { id } = await coach.ok("POST", "/v1/athletes", { name: "Made-up A.", timeZone: "Europe/London" });
  return { app, admin, coach, id, profile: `/v1/profiles/${id}`, visitor: apiAt(app.url, {}) };
}

describeOnEngines("an admin", (engine) => {
  it("finds a profile that its coach has left, and hands it over, disconnects it and erases it", async () => {
    const { app, admin, coach, id, profile, visitor } = await club(engine);
    const grant = { provider: "polar", ...app.sim.provider("polar").addUser() };
    const connection = await admin.ok("POST", `/v1/athletes/${id}/connections`, grant);
    await admin.ok("DELETE", `/v1/people/${coach.id}`);
    expect((await admin.ok("GET", "/v1/profiles")).items).toMatchObject([
      { id, ownerId: null, coaches: [], connections: [{ id: connection.id, providerLabel: "Polar" }] },
    ]);

    const heir = await signedIn(app, ["coach"]);
    await admin.ok("PUT", `${profile}/coaches/${heir.id}`);
    expect((await heir.ok("GET", "/v1/athletes")).items).toMatchObject([{ id }]);
    await admin.ok("DELETE", `${profile}/coaches/${heir.id}`);
    expect((await heir.ok("GET", "/v1/athletes")).items).toEqual([]);
    const token = tokenOf(await admin.ok("POST", `${profile}/claim-link`));
    expect((await visitor.ok("POST", "/v1/links/inspect", { token })).name).toBe("Made-up A.");

    const other = await app.athlete();
    expect((await admin.call("DELETE", `/v1/profiles/${other}/connections/${connection.id}`)).status).toBe(404);
    await admin.ok("DELETE", `${profile}/connections/${connection.id}`);
    await app.ok("POST", `/v1/athletes/${other}/connections`, grant);
    await admin.ok("DELETE", profile);
    expect((await admin.ok("GET", "/v1/profiles")).items).toMatchObject([{ id: other }]);
  });

  it("removes a coach, whose advice stays under their last name", async () => {
    const { app, admin, coach, id } = await club(engine);
    const comments = `/v1/activities/${(await storeWorkout(app.deps, id, { start: "2026-11-14" })).id}/comments`;
    await coach.ok("POST", comments, { text: "Rest tomorrow" });
    await coach.ok("PATCH", "/v1/me", { name: "Made-up new name" });
    const kept = [{ authorName: "Made-up new name", text: "Rest tomorrow" }];
    expect((await app.ok("GET", comments)).items).toMatchObject(kept);
    await admin.ok("DELETE", `/v1/people/${coach.id}`);
    expect((await app.ok("GET", comments)).items).toMatchObject(kept);
  });
});

it("tells an admin whether each provider has accepted adopted tokens", async () => {
  const names = ["garmin", "strava", "polar", "suunto", "wahoo", "coros"];
  const { app, admin } = await club("sqlite", names);
  async function adopted(provider, spoilt) {
    const id = await app.athlete();
    const grant = { provider, ...app.sim.provider(provider).addUser(), ...spoilt };
    const connection = await admin.ok("POST", `/v1/athletes/${id}/connections`, grant);
    await admin.call("POST", `/v1/profiles/${id}/connections/${connection.id}/sync`);
    await app.pass(MINUTE, MINUTE);
    const [found] = (await admin.ok("GET", `/v1/profiles/${id}`)).connections;
    return [provider, Boolean(found?.lastSyncAt), found?.health.canSync ?? false];
  }
  for (const provider of names) {
    expect(await adopted(provider, {})).toEqual([provider, true, true]);
    const garbage = { accessToken: "garbage", refreshToken: null, expiresAt: null };
    expect(await adopted(provider, garbage)).toEqual([provider, false, false]);
  }
});

it("keeps one name and one language for a person, whichever way they are changed", async () => {
  const { app, coach, id, visitor } = await club();
  const path = `/v1/athletes/${id}`;
  const token = tokenOf(await coach.ok("POST", `${path}/claim-link`));
  const profile = { timeZone: "America/Bogota", language: "es" };
  const account = { name: "Made-up Ana", email: "ana@example.com", password: PASSWORD };
  const { headers } = await visitor.call("POST", "/v1/claim", { ...account, token, consent: true, profile });
  const athlete = apiAt(app.url, { cookie: headers.getSetCookie()[0].split(";")[0] });
  expect(await coach.ok("GET", path)).toMatchObject({ name: "Made-up Ana", ...profile });

  await athlete.ok("PATCH", "/v1/me", { name: "Made-up Anna", language: "en" });
  expect(await coach.ok("GET", path)).toMatchObject({ name: "Made-up Anna", language: "en" });
  await athlete.ok("PATCH", path, { name: "Made-up Anne", language: "es" });
  expect(await athlete.ok("GET", "/v1/me")).toMatchObject({ name: "Made-up Anne", language: "es" });
  expect((await coach.call("PATCH", path, { name: "Slowcoach" })).body.code).toBe("athletesOwn");
  await coach.ok("PATCH", path, { name: "Made-up Anne", birthYear: 1990 });
});

it("tells a coach's open stream when an athlete comes, is renamed, withdraws or is erased", async () => {
  const { app, coach, id } = await club();
  const [stream, bystander] = [await coach.follow(), await (await signedIn(app, ["coach"])).follow()];
  const athlete = await signedIn(app, ["athlete"]);
  const sharing = `/v1/athletes/${athlete.athleteId}/coaches/${coach.id}`;
  const changes = [
    () => athlete.ok("PUT", sharing),
    () => athlete.ok("PATCH", "/v1/me", { name: "Made-up other name" }),
    () => athlete.ok("DELETE", sharing),
    () => app.ok("DELETE", `/v1/athletes/${id}`),
  ];
  for (const [before, change] of changes.entries()) {
    expect(stream.events.filter(({ type }) => type === "stream.refresh")).toHaveLength(before);
    await change();
    await stream.until("stream.refresh", before + 1);
  }
  expect(bystander.events).toEqual([]);
});

it("lifts the lockout when the password is reset", async () => {
  const { admin, coach, visitor } = await club();
  const signIn = async (password) =>
    (await visitor.call("POST", "/v1/session", { email: coach.email, password })).status;
  await Promise.all(Array.from({ length: 10 }, () => signIn("wrong")));
  expect(await signIn("wrong")).toBe(429);
  const token = tokenOf(await admin.ok("POST", `/v1/people/${coach.id}/reset-link`));
  await visitor.ok("POST", "/v1/reset", { token, password: PASSWORD });
  expect(await signIn(PASSWORD)).toBe(200);
});

it("refuses a coach their own join link", async () => {
  const { coach } = await club();
  const token = tokenOf(await coach.ok("POST", "/v1/join-link", {}));
  const answer = await coach.call("POST", "/v1/me/join", { token, consent: true, profile: { timeZone: "UTC" } });
  expect([answer.body.code, (await coach.ok("GET", "/v1/me")).athleteId]).toEqual(["ownLink", null]);
});
