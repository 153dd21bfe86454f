import { expect, it } from "vitest";
import { startupMessage } from "../cli/startup-message.ts";
import { DAY } from "../platform/clock.ts";
import { resealAll } from "../platform/reseal.ts";
import { apiAt } from "../testing/api.ts";
import { testApp } from "../testing/app.ts";
import { cookieFrom, signedIn } from "../testing/people.ts";
import { describeOnEngines } from "../testing/storage.ts";
import { accountDataOf } from "./account-data.ts";
import { forgetAthlete } from "./forget.ts";
import { joinLinkOf } from "./links.ts";

const account = { name: "Made-up person", email: "made-up@example.com", password: "a made-up password" };
const profile = { timeZone: "Europe/Madrid" };
const tokenIn = (text) => /#([\w-]+)/.exec(text)[1];
const idsSeenBy = async (person) => (await person.ok("GET", "/v1/athletes")).items.map(({ id }) => id);

/** Posts as someone with no account, and returns the API as their browser then has it. */
async function visit(app, path, body) {
  const answer = await apiAt(app.url, {}).call("POST", path, body);
  return { ...answer, ...apiAt(app.url, { cookie: cookieFrom(answer.headers.getSetCookie()) }) };
}

async function club(engine) {
  const app = await testApp(engine, { providers: [] });
  return { app, coach: await signedIn(app, ["coach"]) };
}

describeOnEngines("the first admin", (engine) => {
  it("comes from one link that every process prints, and that only one of two visitors gets to use", async () => {
    const app = await testApp(engine);
    const second = await testApp(engine, { beside: app });
    const [token, ...others] = (await Promise.all([app, second, app].map(({ deps }) => startupMessage(deps)))).map(
      tokenIn,
    );
    expect(others).toEqual([token, token]);
    expect((await visit(app, "/v1/setup", { ...account, token: "mistyped" })).body.code).toBe("linkGone");

    const visitors = await Promise.all([
      visit(app, "/v1/setup", { ...account, token }),
      visit(second, "/v1/setup", { ...account, email: "other@example.com", token }),
    ]);
    expect(visitors.map(({ status }) => status).sort()).toEqual([201, 410]);
    const admin = visitors.find(({ status }) => status === 201);
    expect((await admin.ok("GET", "/v1/people")).items).toMatchObject([{ roles: ["admin", "coach"] }]);
    expect(await startupMessage(app.deps)).not.toContain("#");
    expect(await app.ok("GET", "/v1/setup")).toEqual({ needed: false });
  });

  it("can be a lone athlete, even if the secret changed since the first start", async () => {
    const first = await testApp(engine);
    await startupMessage(first.deps);
    const app = await testApp(engine, {
      beside: first,
      env: { LAPWING_SECRET: "another secret ".repeat(3), LAPWING_PREVIOUS_SECRET: first.deps.settings.secret },
    });
    const me = await visit(app, "/v1/setup", {
      ...account,
      token: tokenIn(await startupMessage(app.deps)),
      justMe: profile,
    });
    expect(me.body.roles).toEqual(["admin", "athlete"]);
    expect(await me.ok("GET", `/v1/athletes/${me.body.athleteId}`)).toMatchObject({ name: account.name, ...profile });
  });
});

describeOnEngines("a join link", (engine) => {
  it("stays the same through a change of secret, and is never stored in the clear", async () => {
    const { app, coach } = await club(engine);
    const token = tokenIn((await coach.ok("POST", "/v1/join-link")).url);
    expect(JSON.stringify(await app.deps.db.selectFrom("links").selectAll().execute())).not.toContain(token);

    const LAPWING_SECRET = "another secret ".repeat(3);
    const env = { LAPWING_SECRET, LAPWING_PREVIOUS_SECRET: app.deps.settings.secret };
    await resealAll((await testApp(engine, { beside: app, env })).deps);
    const after = await testApp(engine, { beside: app, env: { LAPWING_SECRET } });
    expect(tokenIn((await joinLinkOf(after.deps, { kind: "person", id: coach.id })).url)).toBe(token);
    expect((await visit(after, "/v1/join", { ...account, token, profile, consent: true })).status).toBe(201);
  });

  it("shares an athlete who agrees, until they withdraw", async () => {
    const { app, coach } = await club(engine);
    const link = await coach.ok("POST", "/v1/join-link");
    const token = tokenIn(link.url);
    expect(await coach.ok("GET", "/v1/join-link")).toEqual({ link });
    expect((await visit(app, "/v1/links/inspect", { token })).body).toMatchObject({ coaches: [coach.name] });
    const unwilling = await visit(app, "/v1/join", { ...account, token, profile, consent: false });
    expect(unwilling.body.errors).toMatchObject([{ field: "consent" }]);

    const athlete = await visit(app, "/v1/join", { ...account, token, profile, consent: true });
    const { athleteId } = athlete.body;
    const group = await coach.ok("POST", "/v1/groups", { name: "Juniors", athleteIds: [athleteId, athleteId] });
    expect(group.athleteIds).toEqual([athleteId]);
    expect(await accountDataOf(app.deps.db, athleteId)).toEqual({
      account: athlete.body,
      coaches: [{ id: coach.id, name: coach.name, since: expect.any(String), consentedAt: expect.any(String) }],
      groups: ["Juniors"],
    });

    await athlete.ok("DELETE", `/v1/athletes/${athleteId}/coaches/${coach.id}`);
    expect(await idsSeenBy(coach)).toEqual([]);
    expect((await app.ok("GET", `/v1/groups/${group.id}`)).athleteIds).toEqual([]);
    expect((await coach.call("PUT", `/v1/athletes/${athleteId}/coaches/${coach.id}`)).status).toBe(404);

    await athlete.ok("POST", "/v1/me/join", { token, consent: true });
    expect(await idsSeenBy(coach)).toEqual([athleteId]);
  });

  it("stops when it is replaced, revoked or old, and opens no other door", async () => {
    const { app, coach } = await club(engine);
    const make = async () => tokenIn((await coach.ok("POST", "/v1/join-link", { days: 2 })).url);
    const statusOf = async (token) => (await visit(app, "/v1/links/inspect", { token })).status;
    const [replaced, revoked] = [await make(), await make()];
    expect([await statusOf(replaced), await statusOf(revoked)]).toEqual([410, 200]);
    for (const path of ["/v1/setup", "/v1/invite", "/v1/claim", "/v1/reset"]) {
      expect(
        (await visit(app, path, { ...account, token: revoked, consent: path === "/v1/claim" || undefined })).status,
      ).toBe(410);
    }
    await coach.ok("DELETE", "/v1/join-link");
    expect(await statusOf(revoked)).toBe(410);

    const old = await make();
    app.clock.advance(2 * DAY);
    expect(await statusOf(old)).toBe(410);
    expect(await coach.ok("GET", "/v1/join-link")).toEqual({ link: null });
  });
});

describeOnEngines("a profile that a coach made", (engine) => {
  async function unclaimed() {
    const { app, coach } = await club(engine);
    const { id } = await coach.ok("POST", "/v1/athletes", { name: "Made-up junior", ...profile });
    const token = tokenIn((await coach.ok("POST", `/v1/athletes/${id}/claim-link`)).url);
    return { app, coach, id, token };
  }

  it("is claimed once, after which the coach cannot act as the athlete", async () => {
    const { app, coach, id, token } = await unclaimed();
    const clash = await visit(app, "/v1/claim", { ...account, email: coach.email, token, consent: true });
    expect(clash.body.code).toBe("emailTaken");
    expect((await visit(app, "/v1/claim", { ...account, token, consent: true })).body.athleteId).toBe(id);

    expect(await idsSeenBy(coach)).toEqual([id]);
    expect((await coach.call("POST", "/v1/me/claim", { token, consent: true })).body.code).toBe("linkGone");
    expect((await coach.call("POST", `/v1/athletes/${id}/claim-link`)).body.code).toBe("needsAthlete");
    expect((await app.call("POST", `/v1/athletes/${id}/claim-link`)).body.code).toBe("alreadyClaimed");
  });

  it.each(["is claimed", "loses its coach", "has a coach who loses the role"])(
    "stops notifying the coach's phone once it %s",
    async (change) => {
      const { app, coach, id, token } = await unclaimed();
      const phone = { id: "phone", athleteId: id, service: "push.example.com", subscription: "", createdAt: 0 };
      await app.deps.db.insertInto("pushSubscriptions").values(phone).execute();
      if (change === "is claimed") await visit(app, "/v1/claim", { ...account, token, consent: true });
      else if (change === "loses its coach") await app.ok("DELETE", `/v1/athletes/${id}/coaches/${coach.id}`);
      else await app.ok("PUT", `/v1/people/${coach.id}/roles`, { roles: [] });
      expect(await app.deps.db.selectFrom("pushSubscriptions").select("id").execute()).toEqual([]);
    },
  );

  it("takes its external id from a key alone", async () => {
    const { app, coach, id } = await unclaimed();
    await app.ok("PATCH", `/v1/athletes/${id}`, { externalId: "user-1" });
    await coach.ok("PATCH", `/v1/athletes/${id}`, { externalId: "user-1", name: "Renamed" });
    expect((await coach.call("PATCH", `/v1/athletes/${id}`, { externalId: "user-2" })).body.code).toBe("needsKey");
    expect((await coach.call("POST", "/v1/athletes", { name: "A", ...profile, externalId: "3" })).status).toBe(403);
  });

  it("leaves the coach's sight if the athlete does not consent", async () => {
    const { app, coach, id, token } = await unclaimed();
    const athlete = await visit(app, "/v1/claim", { ...account, token, consent: false });
    expect([await idsSeenBy(athlete), await idsSeenBy(coach)]).toEqual([[id], []]);
  });

  it("cannot be claimed by someone who has a profile, nor with the link of a coach who has left", async () => {
    const { app, coach, id, token } = await unclaimed();
    const athlete = await signedIn(app, ["athlete"]);
    expect((await athlete.call("POST", "/v1/me/claim", { token, consent: true })).body.code).toBe("alreadyAthlete");
    const other = await signedIn(app, ["coach"]);
    await coach.ok("PUT", `/v1/athletes/${id}/coaches/${other.id}`);
    expect((await other.call("DELETE", `/v1/athletes/${id}/coaches/${coach.id}`)).status).toBe(403);
    await coach.ok("DELETE", `/v1/athletes/${id}/coaches/${coach.id}`);
    expect((await coach.call("POST", "/v1/me/claim", { token, consent: true })).status).toBe(410);
  });
});

describeOnEngines("managing people", (engine) => {
  it("invites a coach once, and voids the links of an admin or a key that has gone", async () => {
    const app = await testApp(engine);
    const [admin, leaving] = [await signedIn(app, ["admin"]), await signedIn(app, ["admin"])];
    const key = await admin.ok("POST", "/v1/keys", { name: "Short-lived" });
    for (const maker of [leaving, apiAt(app.url, { authorization: `Bearer ${key.key}` })]) {
      await maker.ok("POST", "/v1/invitations", { roles: ["admin"] });
    }
    const token = tokenIn((await admin.ok("POST", "/v1/invitations", { roles: ["coach"], note: "Swimming" })).url);
    await admin.ok("PUT", `/v1/people/${leaving.id}/roles`, { roles: [] });
    await admin.ok("DELETE", `/v1/keys/${key.id}`);
    expect((await admin.ok("GET", "/v1/invitations")).items).toMatchObject([{ roles: ["coach"], note: "Swimming" }]);

    expect((await visit(app, "/v1/invite", { ...account, token })).body.roles).toEqual(["coach"]);
    expect((await leaving.call("POST", "/v1/me/invite", { token })).status).toBe(410);
  });

  it("keeps one admin when the last two step down at once", async () => {
    const app = await testApp(engine);
    const admins = [await signedIn(app, ["admin"]), await signedIn(app, ["admin"])];
    const answers = await Promise.all(admins.map(({ id }) => app.call("PUT", `/v1/people/${id}/roles`, { roles: [] })));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
  });

  it("takes a coach's athletes with the role, and a removed athlete from the coach", async () => {
    const { app, coach } = await club(engine);
    const [removed, kept] = [await signedIn(app, ["athlete"], { coach }), await signedIn(app, ["athlete"], { coach })];
    await app.ok("DELETE", `/v1/people/${removed.id}`);
    expect((await removed.call("GET", "/v1/me")).status).toBe(401);
    expect(await idsSeenBy(coach)).toEqual([kept.athleteId]);
    expect(await idsSeenBy(app)).toHaveLength(2);

    for (const roles of [[], ["coach"]]) await app.ok("PUT", `/v1/people/${coach.id}/roles`, { roles });
    expect(await idsSeenBy(coach)).toEqual([]);
  });

  it("keeps a coach's groups, and their members, from another coach", async () => {
    const { app, coach } = await club(engine);
    const [{ athleteId }, other] = [await signedIn(app, ["athlete"], { coach }), await signedIn(app, ["coach"])];
    const fields = { name: "Juniors", athleteIds: [athleteId] };
    const path = `/v1/groups/${(await coach.ok("POST", "/v1/groups", fields)).id}`;
    expect((await other.call("POST", "/v1/groups", fields)).body.errors).toMatchObject([{ field: "athleteIds" }]);
    for (const method of ["GET", "PATCH", "DELETE"]) expect((await other.call(method, path)).status).toBe(404);
    expect((await other.ok("GET", "/v1/groups")).items).toEqual([]);
    await coach.ok("PATCH", path, { name: "Seniors" });
    expect((await coach.ok("GET", "/v1/groups")).items).toMatchObject([{ ...fields, name: "Seniors" }]);
  });

  it("forgets an erased athlete's account, unless they hold another role", async () => {
    const app = await testApp(engine);
    const people = [await signedIn(app, ["athlete"]), await signedIn(app, ["coach", "athlete"])];
    for (const { athleteId } of people) await app.deps.db.transact((tx) => forgetAthlete(app.deps, tx, athleteId));
    expect((await app.ok("GET", "/v1/people")).items).toMatchObject([{ id: people[1].id, roles: ["coach"] }]);
  });
});
