import { once } from "node:events";
import { Writable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { describe, expect, it, vi } from "vitest";
import { viewerOfKey } from "../accounts/keys.ts";
import { announce } from "../events/outbox.ts";
import { pruneEvents } from "../events/prune.ts";
import { DAY, SECOND } from "../platform/clock.ts";
import { apiAt } from "../testing/api.ts";
import { testApp } from "../testing/app.ts";
import { signedIn } from "../testing/people.ts";
import { describeOnEngines } from "../testing/storage.ts";
import { streamEvents } from "./event-stream.ts";

const type = "training.updated";
const numbersIn = (events) => events.map((event) => event.data.n);
const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);

async function tell({ deps }, athleteId, numbers, padding = "") {
  const events = numbers.map((n) => ({ type, athleteId, data: { n, padding } }));
  await deps.db.transact(async (tx) => announce(deps, tx, events));
  await deps.tail.catchUp();
}

async function club(engine) {
  const app = await testApp(engine, { providers: [] });
  const coach = await signedIn(app, ["coach"]);
  const athlete = await signedIn(app, ["athlete"], { coach });
  // The athlete's creation is the first event.
  await app.deps.tail.catchUp();
  return { app, coach, athlete };
}

describeOnEngines("the event stream", (engine) => {
  it("carries only what each reader may see, and drops an athlete the moment they withdraw", async () => {
    const { app, coach, athlete } = await club(engine);
    const staying = await signedIn(app, ["athlete"], { coach });
    const streams = await Promise.all([coach, staying, app].map((reader) => reader.follow()));
    await tell(app, athlete.athleteId, [1]);
    await streams[0].until(type);
    await athlete.ok("DELETE", `/v1/athletes/${athlete.athleteId}/coaches/${coach.id}`);
    await tell(app, athlete.athleteId, [2]);
    await tell(app, staying.athleteId, [3]);

    const heard = await Promise.all([2, 1, 3].map((count, index) => streams[index].until(type, count)));
    expect(heard.map(numbersIn)).toEqual([[1, 3], [3], [1, 2, 3]]);
    expect(numbersIn(await (await coach.follow("0")).until(type))).toEqual([3]);
  });

  it("ends on signing out and on revoking its key, here or in a process that shares no bus", async () => {
    const { app, coach, athlete } = await club(engine);
    const keys = [await app.ok("POST", "/v1/keys", { name: "a" }), await app.ok("POST", "/v1/keys", { name: "b" })];
    const readers = [coach, ...keys.map(({ key }) => apiAt(app.url, { authorization: `Bearer ${key}` }))];
    const [ofCoach, ofKey, ofOtherKey] = await Promise.all(readers.map((reader) => reader.follow()));
    await coach.ok("DELETE", "/v1/session");
    await ofCoach.ended;
    await app.ok("DELETE", `/v1/keys/${keys[0].id}`);
    await ofKey.ended;

    await app.deps.db.deleteFrom("apiKeys").where("id", "=", keys[1].id).execute();
    await tell(app, athlete.athleteId, [1]);
    await ofOtherKey.ended;
    expect(ofOtherKey.events).toEqual([]);
  });

  it("resumes in another process with no gap and no repeat, while more events arrive", async () => {
    const { app, coach, athlete } = await club(engine);
    const stranger = await app.athlete();
    const first = await coach.follow();
    await tell(app, athlete.athleteId, [0]);
    const [{ id }] = await first.until(type);
    await app.stop();
    await first.ended;

    const restarted = await testApp(engine, { beside: app });
    await tell(restarted, stranger, range(-300, 0));
    await tell(restarted, athlete.athleteId, range(1, 700));
    const resuming = apiAt(restarted.url, { cookie: coach.cookie }).follow(id);
    for (const n of range(700, 730)) await tell(restarted, athlete.athleteId, [n]);
    expect(numbersIn(await (await resuming).until(type, 729))).toEqual(range(1, 730));
  });

  it("says so when it cannot resume, and goes on from the present", async () => {
    const { app, coach, athlete } = await club(engine);
    await tell(app, athlete.athleteId, [1, 2]);
    app.clock.advance(8 * DAY);
    await app.settle();
    await pruneEvents(app.deps, app.clock.now());
    await tell(app, athlete.athleteId, [3]);
    const [pruned, ahead, kept] = await Promise.all(["2", "99", "3"].map((id) => coach.follow(id)));
    for (const stream of [pruned, ahead]) expect(await stream.until("stream.reset")).toMatchObject([{ id: "4" }]);

    await tell(app, athlete.athleteId, [4]);
    for (const stream of [pruned, ahead]) expect(numbersIn(await stream.until(type))).toEqual([4]);
    await kept.until(type, 2);
    expect(numbersIn(kept.events)).toEqual([3, 4]);
    expect((await coach.call("GET", "/v1/events?lastEventId=abc")).status).toBe(400);
  });
});

describe("the event stream's readers", () => {
  /** Like a socket whose other end reads nothing. */
  async function stalled(app, position) {
    const out = new Writable({ write() {} });
    const ended = streamEvents(app.deps, await viewerOfKey(app.deps.db, app.key), position, out);
    return { out, ended };
  }

  it("get a heartbeat that keeps their place past others' events", async () => {
    const { app, coach } = await club("sqlite");
    const everything = await app.follow();
    const reply = await fetch(`${app.url}/v1/events`, { headers: { cookie: coach.cookie } });
    const chunks = reply.body.pipeThrough(new TextDecoderStream()).getReader();
    expect((await chunks.read()).value).toBe(": heartbeat\nid: 1\n\n");
    await tell(app, await app.athlete(), [1, 2]);
    await everything.until(type, 2);
    app.clock.advance(15 * SECOND);
    expect((await chunks.read()).value).toBe(": heartbeat\nid: 4\n\n");
    await chunks.cancel();
  });

  it("are cut off if they stop reading, live or in a replay, and hold up no one else", async () => {
    const { app, coach, athlete } = await club("sqlite");
    const [live, healthy] = [await stalled(app), await coach.follow()];
    for (const round of range(0, 13)) {
      await tell(app, athlete.athleteId, range(0, 100), "x".repeat(1000));
      await healthy.until(type, 100 * (round + 1));
    }
    await live.ended;

    const replay = await stalled(app, 0);
    while (!replay.out.writableNeedDrain) await nextTurn();
    expect(replay.out.writableLength).toBeLessThan(300_000);
    app.clock.advance(30 * SECOND);
    await once(replay.out, "close");
  });

  it("cost no more queries by the hundred than alone", async () => {
    const { app, coach, athlete } = await club("sqlite");
    const queries = vi.spyOn(app.deps.db, "selectFrom");
    const streams = [];
    const counts = [];
    for (const more of [1, 100]) {
      streams.push(...(await Promise.all(range(0, more).map(() => coach.follow()))));
      await app.settle();
      queries.mockClear();
      const arrivals = streams.map((stream) => stream.until(type, stream.events.length + 1));
      await tell(app, athlete.athleteId, [more]);
      await Promise.all(arrivals);
      counts.push(queries.mock.calls.length);
    }
    expect(counts[1]).toBeLessThanOrEqual(counts[0]);
  });
});
