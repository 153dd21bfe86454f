import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import Sqlite from "better-sqlite3";
import { expect, it } from "vitest";
import { EVENT_TYPES } from "../events/kinds.ts";
import { StreamEvent, WebhookEvent } from "../http/event-schemas.ts";
import { ALLOW_LOOPBACK, startReceiver } from "../notify/testing/receiver.ts";
import { backUp } from "../platform/backup/back-up.ts";
import { restore } from "../platform/backup/restore.ts";
import { DAY, HOUR, iso, MINUTE } from "../platform/clock.ts";
import { upload } from "../sync/imports/testing/uploads.ts";
import { testApp } from "../testing/app.ts";
import { signedIn } from "../testing/people.ts";
import { testDeps } from "../testing/platform.ts";
import { describeOnEngines, migratedStorage, scratchDirectory } from "../testing/storage.ts";
import { createClient, verifyWebhook } from "./client.ts";

const GPX = `<gpx><trk><type>running</type><trkseg><trkpt lat="41" lon="2"><time>2026-11-01T08:00:00Z</time></trkpt>
<trkpt lat="41.01" lon="2"><time>2026-11-01T08:06:00Z</time></trkpt></trkseg></trk></gpx>`;

/** Without the fields that docs/changes.md says move by themselves. */
function lasting(kind, object) {
  if (kind === "plan" && !object.link) return { ...object, status: undefined };
  if (kind !== "connection") return object;
  const { health, lastSyncAt, lastWorkoutAt, waitingWorkouts, failedWorkouts, withheld, history, ...rest } = object;
  return { ...rest, history: { state: history.state, from: history.from } };
}

/** What Lapwing holds, read through the ordinary routes. */
async function everything(app) {
  const client = createClient({ baseUrl: app.url, key: app.key });
  const all = {};
  const keep = (kind, athleteId, one) => Object.assign(all, { [`${kind} ${one.id}`]: [athleteId, lasting(kind, one)] });
  const lists = { connection: "connections", activity: "activities", plan: "plans", race: "races", mark: "marks" };
  for await (const athlete of client.items("GET /v1/athletes", { query: { limit: 2 } })) {
    keep("athlete", athlete.id, athlete);
    for (const [kind, path] of Object.entries(lists)) {
      const params = { id: athlete.id };
      for await (const one of client.items(`GET /v1/athletes/{id}/${path}`, { params })) keep(kind, athlete.id, one);
    }
  }
  for (const { id, athleteId } of await app.deps.db.selectFrom("comments").selectAll().execute()) {
    keep("comment", athleteId, await client.call("GET /v1/comments/{id}", { params: { id } }));
  }
  return all;
}

/** Gives the function that runs the manual's example, compares its database with Lapwing, and returns what it said. */
function copier() {
  const COPY = join(scratchDirectory(), "copy.db");
  return async (app) => {
    await app.settle();
    const env = { LAPWING_KEY: app.key, LAPWING_URL: app.url, COPY };
    const { stdout } = await promisify(execFile)(process.execPath, [join(import.meta.dirname, "../../docs/copy.mjs")], {
      env,
    });
    const db = new Sqlite(COPY);
    const rows = db.prepare("select * from objects").all();
    db.close();
    const copy = rows.map(({ kind, id, athlete_id, data }) => [
      `${kind} ${id}`,
      [athlete_id, lasting(kind, JSON.parse(data))],
    ]);
    expect(Object.fromEntries(copy)).toEqual(await everything(app));
    return stdout;
  };
}

describeOnEngines("the manual's copy", (engine) => {
  it("stays equal through edits, merges, deletions, an erasure, 60 days offline and a restore", async () => {
    const app = await testApp(engine, { env: ALLOW_LOOPBACK, providers: ["strava", "polar"] });
    const [strava, polar] = [app.sim.provider("strava"), app.sim.provider("polar")];
    const receiver = await startReceiver();
    const endpoint = await app.ok("POST", "/v1/webhook-endpoints", { url: receiver.url });
    await app.ok("POST", `/v1/webhook-endpoints/${endpoint.id}/test`);
    const stream = await app.follow();
    const catchUp = copier();
    const ago = (hours) => ({ start: app.clock.now() - hours * HOUR, durationS: 600 });

    const coach = await signedIn(app, ["coach", "athlete"]);
    const { athleteId, user } = await app.connected("strava", { externalId: "member-7" });
    const own = `/v1/athletes/${athleteId}`;
    const person = await signedIn(app, ["athlete"], { athleteId, coach });
    const made = await app.connected("polar");
    await app.settle();
    const { workout } = await strava.finish(user, ago(2));
    for (const hours of [5, 30, 50]) await strava.finish(user, ago(hours));
    await polar.finish(made.user, ago(80));
    for (const id of [athleteId, made.athleteId]) await upload(app, id, { "same.gpx": GPX });
    await app.pass(MINUTE, MINUTE);
    const [newest, second, third, fourth] = await app.activities(athleteId);
    const plan = await coach.ok("POST", `${own}/plans`, { date: newest.localDate, sport: "run", durationS: 600 });
    const tomorrow = { date: iso(app.clock.now() + DAY).slice(0, 10), sport: "run", durationS: 600 };
    await app.ok("POST", `/v1/athletes/${made.athleteId}/plans`, tomorrow);
    const said = await coach.ok("POST", `/v1/activities/${second.id}/comments`, { text: "Well run" });
    const slip = await person.ok("POST", `/v1/plans/${plan.id}/comments`, { text: "Oops" });
    for (const { id } of await app.activities(made.athleteId)) {
      await app.ok("POST", `/v1/activities/${id}/comments`, { text: "Moves with its profile" });
    }
    const race = await coach.ok("POST", `${own}/races`, { date: tomorrow.date, sport: "run", name: "Made-up 10K" });
    const mark = await coach.ok("POST", `${own}/marks`, { kind: "away", startDate: tomorrow.date });
    const early = await coach.ok("POST", `${own}/plans`, tomorrow);
    await person.ok("POST", `/v1/plans/${early.id}/comments`, { text: "Outlives its plan" });
    await catchUp(app);
    expect(await catchUp(app)).toBe("Changes stored: 0\n");

    const renamed = await person.ok("PATCH", `/v1/activities/${third.id}`, { name: "Hills" });
    expect(renamed.version).toBeGreaterThan(third.version);
    expect(await app.ok("GET", `/v1/activities/${third.id}`)).toEqual(renamed);
    await person.ok("PATCH", own, { name: "Made-up B." });
    await person.ok("PUT", `${own}/thresholds/2026-01-01`, { maxHr: 170 });
    await person.ok("DELETE", `/v1/comments/${slip.id}`);
    await coach.ok("PATCH", "/v1/me", { name: "Made-up coach, renamed" });
    await app.ok("POST", `/v1/activities/${newest.id}/join`, { activityId: second.id });
    await app.ok("DELETE", `/v1/activities/${fourth.id}`);
    await app.ok("PUT", `/v1/plans/${early.id}/link`, { activityId: third.id });
    for (const { id } of [plan, early]) await app.ok("DELETE", `/v1/plans/${id}`);
    await coach.ok("PATCH", `/v1/races/${race.id}`, { name: "Made-up 5K" });
    await coach.ok("PATCH", `/v1/marks/${mark.id}`, { text: "Skiing" });
    await person.ok("PATCH", own, { recovery: "shared" });
    await person.ok("PATCH", `${own}/recovery/sources`, { sleep: "manual" });
    const morning = { "sources/manual/days": { sleepS: 27_000 }, "check-ins": { pain: { where: ["knee"] } } };
    for (const [path, body] of Object.entries(morning)) {
      await person.ok("PUT", `${own}/${path}/${newest.localDate}`, body);
      await app.settle();
      await person.ok("DELETE", `${own}/${path}/${newest.localDate}`);
    }
    await catchUp(app);

    await app.ok("POST", `/v1/activities/${fourth.id}/restore`);
    await app.ok("POST", `/v1/plans/${plan.id}/restore`);
    await coach.ok("DELETE", `/v1/races/${race.id}`);
    await coach.ok("DELETE", `/v1/marks/${mark.id}`);
    await strava.delete(workout);
    const token = (await app.ok("POST", `/v1/athletes/${made.athleteId}/claim-link`)).url.split("#")[1];
    await person.ok("POST", "/v1/me/claim", { token, consent: true, merge: true });
    await app.pass(MINUTE, MINUTE);
    await catchUp(app);
    expect(JSON.stringify(await app.activities(athleteId))).not.toContain(`"sourceId":"${workout.id}"`);
    expect((await app.call("GET", `/v1/athletes/${made.athleteId}`)).status).toBe(404);

    const backup = join(scratchDirectory(), "backup");
    await backUp(app.deps, backup, app.deps.settings.secret);

    // A former coach who erases themselves takes their comments on others with them.
    await app.ok("PUT", `/v1/people/${coach.id}/roles`, { roles: [] });
    await app.ok("DELETE", `/v1/athletes/${coach.athleteId}`);
    await strava.revoke(user);
    await app.pass(MINUTE, MINUTE);
    expect((await app.call("GET", `/v1/comments/${said.id}`)).status).toBe(404);
    await catchUp(app);

    const stayer = await app.athlete();
    await app.ok("POST", `/v1/athletes/${stayer}/plans`, tomorrow);
    await app.ok("DELETE", own);
    await app.settle();
    await stream.until("athlete.deleted", 3);
    await app.pass(60 * DAY, 10 * DAY);
    expect(await app.deps.db.selectFrom("events").select("type").execute()).toEqual([]);
    await catchUp(app);
    const { items } = await app.ok("GET", "/v1/changes?limit=500");
    const tombstone = { kind: "activity", id: third.id, athleteId, deleted: true, data: null };
    expect(items).toContainEqual({ ...tombstone, version: expect.any(Number) });

    const env = { ...app.env, ...(await migratedStorage(engine)), LAPWING_SECRET: app.deps.settings.secret };
    await restore(await testDeps(engine, env), backup);
    const restored = await testApp(engine, { beside: { ...app, env }, roles: { worker: false } });
    expect(await catchUp(restored)).toMatch(/^Starting again/);
    expect((await restored.ok("PATCH", own, { sex: "female" })).version).toBeGreaterThan(items.at(-1).version);
    expect(await catchUp(restored)).toBe("Changes stored: 1\n");

    // All that gave every type of event. Each is signed, and has the fields of its schema and no others.
    const sent = [];
    for (const { headers, body } of receiver.received) {
      const now = headers["webhook-timestamp"] * 1000;
      sent.push(await verifyWebhook({ secret: endpoint.secret, headers, body, now }));
    }
    const streamed = stream.events.map(({ data }) => data);
    for (const event of sent) expect(WebhookEvent.parse(event)).toEqual(event);
    for (const event of streamed) expect(StreamEvent.parse(event)).toEqual(event);
    expect(new Set(sent.map(({ type }) => type))).toEqual(new Set([...EVENT_TYPES, "webhook.test"]));
    expect(new Set(streamed.map(({ type }) => type))).toEqual(new Set(EVENT_TYPES));
    const news = { version: renamed.version, activity: renamed };
    expect(sent.map(({ data }) => data)).toContainEqual(expect.objectContaining(news));
    expect(streamed).toContainEqual(expect.objectContaining(news));
  }, 120_000);
});
