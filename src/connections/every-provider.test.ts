import { describe, expect, it } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "../platform/clock.ts";
import { checkProvider } from "../sync/provider-check.ts";
import { testApp } from "../testing/app.ts";
import { describeOnEngines } from "../testing/storage.ts";
import {
  connectByKey,
  consentAt,
  deadLetters,
  everythingStored,
  KEYED,
  keyedAthlete,
  linkFor,
  namesOf,
  PROVIDERS,
  sceneOf,
  settledAthlete,
} from "./testing/athlete.ts";

// The one suite that every provider passes. What differs between them is read from the provider, never from its name.

const FAULTS = [
  { kind: "repeat", copies: 3 },
  { kind: "reorder" },
  { kind: "delay", ms: 90 * SECOND },
  { kind: "error" },
  { kind: "throttle" },
  { kind: "cut" },
  { kind: "corrupt" },
  { kind: "revoked" },
];

/** Notes every token that the provider issues, and all that the API shows of the athlete and of the operator's side. */
function watchForLeaks({ app, remote, user, athleteId }) {
  const secrets = new Set(Object.entries(app.env).flatMap(([name, value]) => (/SECRET|KEY/.test(name) ? value : [])));
  const shown = [];
  const stored = [];
  const paths = ["connections", "journeys", "activities"].map((part) => `/v1/athletes/${athleteId}/${part}`);
  return {
    saw: (reply) => shown.push(reply),
    async look() {
      const { accessToken, refreshToken } = remote.tokensOf(user) ?? {};
      for (const token of [accessToken, refreshToken, remote.byKey(user)?.apiKey]) if (token) secrets.add(token);
      for (const path of [...paths, "/v1/dead-letters", "/v1/providers/health"]) shown.push(await app.ok("GET", path));
      // A job's payload is gone once it is done, so the database is read while jobs still wait.
      stored.push(await everythingStored(app));
    },
    async leaked() {
      const text = [JSON.stringify(shown), ...app.logged, ...stored, await everythingStored(app)].join();
      expect(secrets.size).toBeGreaterThan(remote.takesTokens ? 2 : 1);
      return [...secrets]
        .filter((secret) => text.includes(secret))
        .concat(JSON.stringify(shown).match(/token=\w+/g) ?? []);
    },
  };
}

describeOnEngines("every provider", (engine) => {
  it.each(namesOf())("%s goes from consent to disconnection through every fault, and leaks no secret", async (name) => {
    const app = await testApp(engine, { providers: [name] });
    const scene = sceneOf(app, name, await app.athlete(), app.sim.provider(name).addUnconnectedUser());
    const { remote, provider, athleteId, user } = scene;
    const leaks = watchForLeaks(scene);

    const reach = Math.min(provider.history.reachDays ?? 60, 60);
    const past = [70, 45, 20, 3].map((days) => {
      const start = app.clock.now() - days * DAY;
      return { days, id: scene.record({ start, uploadedAt: start + HOUR }).id };
    });
    const expected = past.filter(({ days }) => days < reach).map(({ id }) => id);
    const page = await consentAt(app, await linkFor(app, athleteId, { provider: name }), { user });
    expect(page.html).toContain(`${provider.label} is connected`);
    await app.pass(2 * HOUR, 30 * MINUTE);
    expect(await scene.calendar()).toEqual(expected);
    expect((await scene.connection()).history).toMatchObject({
      state: "done",
      stored: expected.length,
      remaining: 0,
      shortfall: reach < 60 ? { code: "providerLimit", reachDays: reach } : null,
    });

    const fromHistory = expected.length;
    expected.push((await scene.finish()).id);
    expect(await scene.calendar()).toEqual(expected);

    for (const fault of FAULTS) {
      const injected = remote.inject({ ...fault, times: 1 });
      expected.push((await scene.finish()).id);
      await leaks.look();
      await app.pass(20 * MINUTE, 5 * MINUTE);
      expect({ fault, hits: injected.hits, calendar: await scene.calendar() }).toEqual({
        fault,
        hits: 1,
        calendar: expected,
      });
    }

    // A provider that cannot be asked sends a workout in two parts, and either is enough.
    remote.inject({ kind: "drop", times: 1 });
    expected.push((await scene.finish()).id);
    await app.ok("POST", `/v1/connections/${(await scene.connection()).id}/sync`);
    await app.settle();
    expect(await scene.calendar()).toEqual(expected);

    // A request that is turned away carries the provider's secrets too, in its path, query, headers or body.
    const [genuine] = remote.webhooksFor(remote.workout(expected.at(-1)));
    for (const spoilt of [{ body: genuine.body.slice(0, -1) }, { path: genuine.path.replace(name, "unknown") }]) {
      const { path, headers, body } = { ...genuine, ...spoilt };
      const reply = await fetch(app.url + path, { method: "POST", headers, body });
      expect(reply.ok).toBe(false);
      leaks.saw(await reply.text());
    }

    await remote.revoke(user).then(app.settle);
    await consentAt(app, await linkFor(app, athleteId, { provider: name }), { user });
    await app.pass(2 * HOUR, HOUR);
    expected.push((await scene.finish()).id);
    await leaks.look();
    expect(await scene.calendar()).toEqual(expected);
    expect(await scene.connection()).toMatchObject({ state: "active", health: { code: "ok" }, waitingWorkouts: 0 });
    expect(await deadLetters(app)).toEqual([]);
    if (!provider.eraseOnDisconnect) {
      const origins = (await scene.events("activity.created")).map(({ origin }) => origin);
      expect(origins).toEqual(expected.map((_, index) => (index < fromHistory ? "history" : "live")));
    }

    await app.ok("DELETE", `/v1/connections/${(await scene.connection()).id}`);
    await app.settle();
    await scene.finish();
    expect(remote.users()).toMatchObject([{ connected: false }]);
    expect(await scene.connection()).toBeUndefined();
    expect(await scene.calendar()).toEqual(provider.eraseOnDisconnect ? [] : expected);
    expect(await leaks.leaked()).toEqual([]);
  });
});

describe.each(PROVIDERS)("$name", ({ name, grants }) => {
  it("loses nothing in a six-hour outage, and needs no person", async () => {
    const scene = await settledAthlete("sqlite", name);
    const { app, remote } = scene;
    const leaks = watchForLeaks(scene);
    remote.inject({ kind: "error", forMs: 6 * HOUR });
    if (grants.renewal) remote.expireToken(scene.user);

    const expected = [];
    for (let hour = 0; hour < 6; hour += 2) {
      expected.push((await scene.finish()).id);
      await app.pass(2 * HOUR - MINUTE, 20 * MINUTE);
    }
    // Replays come at random times, and one that is being retried is not listed. Three minutes of the outage are left.
    for (let step = 0; step < 5 && (await deadLetters(app)).length === 0; step++) {
      await app.pass(30 * SECOND, 30 * SECOND);
    }
    await leaks.look();
    expect(await deadLetters(app)).not.toEqual([]);
    expect(await scene.connection()).toMatchObject({
      state: "active",
      health: { code: "providerDown", fault: "provider" },
    });

    await app.pass(4 * HOUR, 30 * MINUTE);
    await expectWhole(scene, expected);
    expect(await leaks.leaked()).toEqual([]);
  });

  it("quotes no secret when a call that carries the athlete's token fails", async () => {
    const scene = await settledAthlete("sqlite", name);
    const { app, remote } = scene;
    const leaks = watchForLeaks(scene);
    for (const fault of [{ kind: "error" }, { kind: "revoked" }]) {
      const injected = remote.inject(fault);
      await app.ok("POST", `/v1/connections/${(await scene.connection()).id}/sync`);
      await app.pass(2 * MINUTE, 2 * MINUTE);
      await leaks.look();
      expect(injected.hits).toBeGreaterThan(0);
      injected.clear();
    }
    expect(await leaks.leaked()).toEqual([]);
  });

  it("waits out a spent daily quota at no cost in attempts", async () => {
    const scene = await settledAthlete("sqlite", name);
    const { app, remote } = scene;
    remote.inject({ kind: "quota", forMs: 10 * HOUR });
    const expected = [(await scene.finish()).id, (await scene.finish()).id, (await scene.finish()).id];
    expect((await scene.connection()).health).toMatchObject({ code: "rateLimited", retryAt: expect.any(String) });

    await app.pass(12 * HOUR, 4 * HOUR);
    const { retryAt } = (await scene.connection()).health;
    if (retryAt) await app.pass(Date.parse(retryAt) - app.clock.now(), 7 * DAY);
    await expectWhole(scene, expected);
    const { items } = await app.ok("GET", `/v1/athletes/${scene.athleteId}/journeys`);
    expect(new Set(items.flatMap(({ attempts }) => attempts.map(({ outcome }) => outcome)))).toEqual(
      new Set(["wait", "done"]),
    );
  });

  it("pauses on a refusal, keeps the work, and resumes when the provider takes it back", async () => {
    const scene = await settledAthlete("sqlite", name);
    const { app, remote, provider } = scene;
    const refusal = remote.inject({ kind: "revoked" });
    const expected = [(await scene.finish()).id, (await scene.finish()).id];
    await app.pass(18 * HOUR, 3 * HOUR);

    expect(await scene.connection()).toMatchObject({
      state: "paused",
      health: { code: "reconnectNeeded", fault: "athlete", canSync: false },
      waitingWorkouts: 2,
    });
    expect(await scene.unknown()).toContainEqual(expect.objectContaining({ reason: "paused", to: null }));
    expect(await scene.events("connection.needsAttention")).toMatchObject([
      { providerLabel: provider.label, reason: "reconnectNeeded" },
    ]);

    refusal.clear();
    await app.ok("POST", `/v1/connections/${(await scene.connection()).id}/sync`);
    await app.pass(2 * MINUTE, MINUTE);
    expect(await scene.calendar()).toEqual(expected);
    expect(await scene.connection()).toMatchObject({ state: "active", waitingWorkouts: 0 });
    expect(await scene.unknown()).toEqual([]);
  });

  it("revokes the grant even when its token has expired and the provider is down at first", async () => {
    const scene = await settledAthlete("sqlite", name);
    const { app, remote } = scene;
    const { id } = await scene.connection();
    remote.inject({ kind: "error", forMs: 2 * DAY });
    await app.ok("DELETE", `/v1/connections/${id}`);
    await app.pass(DAY, 8 * HOUR);
    expect(remote.users()).toMatchObject([{ connected: true }]);

    await app.pass(2 * DAY, DAY);
    expect(remote.users()).toMatchObject([{ connected: false }]);
    expect(await deadLetters(app)).toEqual([]);
  });
});

describe.each(PROVIDERS.filter(({ reconciliation }) => reconciliation))("$name", ({ name, reconciliation }) => {
  it("finds a missed workout on its schedule, and reads no stored one again", async () => {
    const scene = await settledAthlete("sqlite", name);
    const { app, remote } = scene;
    const expected = [(await scene.finish()).id, scene.record().id];
    const everyMs = reconciliation.everyMs(1);
    await app.pass(everyMs, everyMs);
    expect(await scene.calendar()).toEqual(expected);
    expect((await scene.events("activity.created")).map(({ origin }) => origin)).toEqual(["live", "live"]);

    const reads = () => remote.calls.count("download") + remote.calls.count("detail");
    const [readsBefore, listsBefore] = [reads(), remote.calls.count("list")];
    await app.pass(2 * everyMs, everyMs);
    expect(remote.calls.count("list")).toBeGreaterThan(listsBefore);
    expect(reads()).toBe(readsBefore);
  });
});

describeOnEngines("every provider that takes a key", (engine) => {
  it.each(KEYED)("$name goes from key to disconnection through every fault, and leaks no secret", async ({ name }) => {
    const scene = await keyedAthlete(engine, name);
    const { app, remote } = scene;
    const leaks = watchForLeaks(scene);
    const past = [70, 59, 20, 3].map((days) => scene.record({ start: app.clock.now() - days * DAY }).id);
    const expected = past.slice(1);
    const { id } = await connectByKey(scene);
    await app.pass(5 * MINUTE, 5 * MINUTE);
    expect(await scene.calendar()).toEqual(expected);
    expect(await scene.connection()).toMatchObject({ byKey: true, history: { state: "done", stored: 3 } });

    expected.push(scene.record().id);
    await app.pass(10 * MINUTE, 5 * MINUTE);
    expect(await scene.calendar()).toEqual(expected);
    expect((await scene.events("activity.created")).at(-1).origin).toBe("live");

    const onList = ["error", "throttle", "revoked", "firewall"].map((kind) => ({ kind, on: "list" }));
    const onFile = ["error", "throttle", "revoked", "cut", "corrupt", "stub"].map((kind) => ({ kind, on: "download" }));
    for (const fault of [...onList, ...onFile]) {
      const injected = remote.inject({ ...fault, times: 1 });
      expected.push(scene.record().id);
      await app.pass(10 * MINUTE, 10 * MINUTE);
      await leaks.look();
      await app.pass(32 * MINUTE, 16 * MINUTE);
      expect([fault, injected.hits, await scene.calendar()]).toEqual([fault, 1, expected]);
    }
    expect(await deadLetters(app)).toEqual([]);

    const reads = () => remote.calls.count("download") + remote.calls.count("detail");
    const before = reads();
    await app.pass(DAY, 12 * HOUR);
    expect(reads()).toBe(before);

    const steps = [];
    await checkProvider(app.deps, scene.provider, undefined, (step) => steps.push(step));
    expect(steps.map(({ verdict }) => verdict)).not.toContain("fail");
    expect(steps.at(-1).topic).toBe("decode");
    leaks.saw(steps);

    await app.ok("DELETE", `/v1/connections/${id}`);
    const calls = remote.calls.count();
    await app.pass(HOUR, HOUR);
    expect([remote.calls.count(), await scene.calendar()]).toEqual([calls, expected]);
    expect(await leaks.leaked()).toEqual([]);
  });

  it.each(KEYED)("$name follows edits, late uploads and deletions", async ({ name }) => {
    const scene = await keyedAthlete(engine, name);
    const { app, remote, athleteId } = scene;
    const daysAgo = (days, input) => scene.record({ start: app.clock.now() - days * DAY, ...input });
    const [old, kept, typed, gone] = [daysAgo(50), daysAgo(4), daysAgo(3, { manual: true }), daysAgo(2)];
    const { id } = await connectByKey(scene);
    await app.pass(5 * MINUTE, 5 * MINUTE);

    await remote.edit(kept, { name: "Renamed", sport: "walk", distanceM: 1234 });
    await remote.edit(typed, { name: "Typed in" });
    await remote.delete(gone);
    const late = daysAgo(20);
    await app.pass(10 * MINUTE, 10 * MINUTE);
    expect(await scene.calendar()).toEqual([old.id, late.id, kept.id, typed.id]);
    expect((await app.activities(athleteId)).slice(0, 2)).toMatchObject([
      { name: "Typed in" },
      { name: "Renamed", sport: "walk", distanceM: 1234 },
    ]);

    // Further back than a poll looks: found at once on request, and otherwise within a day.
    const later = daysAgo(55);
    await app.ok("POST", `/v1/connections/${id}/sync`);
    await app.settle();
    expect((await scene.calendar())[0]).toBe(later.id);
    await remote.delete(old);
    await app.pass(DAY, 12 * HOUR);
    expect(await scene.calendar()).toEqual([later.id, late.id, kept.id, typed.id]);
  });
});

describe.each(KEYED)("$name by a key", ({ name }) => {
  it("is never called until someone connects", async () => {
    const { app, remote } = await keyedAthlete("sqlite", name);
    await app.pass(DAY, 8 * HOUR);
    expect(remote.calls.count()).toBe(0);
  });

  it("connects nothing while it is down, and loses nothing in a later outage", async () => {
    const scene = await keyedAthlete("sqlite", name);
    const { app, remote, athleteId, user } = scene;
    remote.inject({ kind: "error", times: 1 });
    const refused = await app.call("POST", `/v1/athletes/${athleteId}/connections`, remote.byKey(user));
    expect([refused.status, refused.body.code, await scene.connection()]).toEqual([503, "keyUnchecked", undefined]);

    await connectByKey(scene);
    await app.settle();
    remote.inject({ kind: "error", forMs: 3 * HOUR });
    const expected = [scene.record().id];
    await app.pass(2 * HOUR, HOUR);
    expect((await scene.connection()).health.code).toBe("providerDown");
    await app.pass(2 * HOUR, HOUR);
    await expectWhole(scene, expected);
  });
});

async function expectWhole(scene, expected) {
  expect(await scene.calendar()).toEqual(expected);
  const recordings = (await scene.app.activities(scene.athleteId)).flatMap((activity) => activity.recordings);
  expect(recordings.map(({ fileMissing, originals }) => fileMissing ?? originals.length)).toEqual(
    expected.map(() => 1),
  );
  expect(await deadLetters(scene.app)).toEqual([]);
  expect((await scene.connection()).health.canSync).toBe(true);
  expect(await scene.events("connection.needsAttention")).toEqual([]);
}
