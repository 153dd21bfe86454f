import { request } from "undici";
import { chunks } from "../src/platform/batch.ts";
import { DAY, iso, MINUTE } from "../src/platform/clock.ts";
import { figure, verdict } from "./rig/report.ts";
import { type Installation, withRig } from "./rig/rig.ts";

const FULL_SIZE = 200;
/** Set BENCH_ATHLETES for a shorter run. */
const ATHLETES = Number(process.env.BENCH_ATHLETES ?? FULL_SIZE);
/** One workout on every day of five years. */
const DAYS = 1826;
const ROWS_A_REQUEST = 500;
const SENDERS = 4;

type Post = <Reply>(path: string, body: object) => Promise<Reply>;

function workoutsOf(athlete: number): object[] {
  return Array.from({ length: DAYS }, (_, day) => {
    const activeS = 1800 + ((athlete * 131 + day * 977) % 5400);
    const sport =
      day % 3 ? { sport: "run", distanceM: activeS * 3 } : { sport: "ride", distanceM: activeS * 8, avgPowerW: 180 };
    const startTime = iso(Date.parse("2026-01-01T07:00:00Z") - day * DAY);
    return {
      externalId: `${athlete}-${day}`,
      name: "Made up",
      startTime,
      activeS,
      avgHr: 140,
      load: activeS / 60,
      ...sport,
    };
  });
}

/** Sends every athlete and every workout, as a migration does, and fails unless each row has this result. */
async function loadAll(post: Post, expected: string): Promise<number> {
  const began = performance.now();
  const check = (rows: { result: string }[]): void => {
    const other = rows.find(({ result }) => result !== expected);
    if (other) throw new Error(`A row was not ${expected}: ${JSON.stringify(other)}`);
  };
  const profiles = Array.from({ length: ATHLETES }, (_, id) => ({
    externalId: `${id}`,
    name: "Made up",
    timeZone: "Europe/Madrid",
  }));
  const { athletes } = await post<{ athletes: { result: string; athleteId: string }[] }>("/v1/athletes/batch", {
    athletes: profiles,
  });
  check(athletes);

  const unsent = athletes.entries();
  async function send(): Promise<void> {
    for (const [index, { athleteId }] of unsent) {
      for (const workouts of chunks(workoutsOf(index), ROWS_A_REQUEST)) {
        const path = `/v1/athletes/${athleteId}/sources/bench/workouts`;
        check((await post<{ workouts: { result: string }[] }>(path, { history: true, workouts })).workouts);
      }
    }
  }
  await Promise.all(Array.from({ length: SENDERS }, send));
  return performance.now() - began;
}

/** A new stream opens with the position of the last event. */
async function lastEvent(url: string, authorization: string): Promise<number> {
  const { body } = await request(`${url}/v1/events`, { headers: { authorization } });
  for await (const chunk of body.on("error", () => {})) return Number(/^id: (\d+)/m.exec(String(chunk))?.[1]);
  throw new Error("The event stream ended at once.");
}

async function measure({ start, authorization, databaseBytes }: Installation): Promise<object> {
  /** Each pass has a server of its own, which on starting knows of every event so far. */
  async function pass(
    expected: string,
  ): Promise<{ events: number; ms: number; cpuMs: number; peakResidentMb: number }> {
    const server = await start();
    const events = await lastEvent(server.url, authorization);
    const ms = await loadAll(async (path, body) => {
      const headers = { authorization, "content-type": "application/json" };
      const reply = await request(server.url + path, { method: "POST", headers, body: JSON.stringify(body) });
      const text = await reply.body.text();
      if (reply.statusCode >= 300) throw new Error(`POST ${path}: ${text}`);
      return JSON.parse(text);
    }, expected);
    const usage = await server.usage();
    await server.stop();
    return { events, ms, ...usage };
  }

  const [first, again] = [await pass("created"), await pass("unchanged")];
  const server = await start();
  const newEvents = (await lastEvent(server.url, authorization)) - again.events;
  await server.stop();
  const workouts = ATHLETES * DAYS;
  return {
    workouts,
    seconds: figure(first.ms / 1000),
    "CPU ms each": figure(first.cpuMs / workouts),
    "peak MB": figure(first.peakResidentMb),
    "database kB each": figure((await databaseBytes()) / workouts / 1000),
    events: again.events,
    "seconds again": figure(again.ms / 1000),
    "events again": newEvents,
    ...(ATHLETES >= FULL_SIZE && { "10 minutes": verdict(first.ms < 10 * MINUTE && newEvents === 0) }),
  };
}

export function benchLoad(): Promise<void> {
  return withRig(async (rig) => {
    const rows: Record<string, object> = {};
    for (const engine of ["SQLite", "PostgreSQL"] as const) rows[engine] = await measure(await rig.install(engine));
    console.table(rows);
  });
}
