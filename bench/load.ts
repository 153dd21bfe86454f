import { request } from "undici";
import { chunks } from "../src/platform/batch.ts";
import { DAY, iso } from "../src/platform/clock.ts";
import { apiOf, type Call } from "./rig/api.ts";
import { printTable, type Row } from "./rig/report.ts";
import { ENGINES, type Installation, withRig } from "./rig/rig.ts";
import { scaled } from "./rig/scale.ts";

const ATHLETES = scaled(200);
/** One workout on every day of five years. */
const DAYS = 1826;
const ROWS_A_REQUEST = 500;
const SENDERS = 4;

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
async function loadAll(call: Call, expected: string): Promise<number> {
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
  const { athletes } = await call<{ athletes: { result: string; athleteId: string }[] }>("POST", "/v1/athletes/batch", {
    athletes: profiles,
  });
  check(athletes);

  const unsent = athletes.entries();
  async function send(): Promise<void> {
    for (const [index, { athleteId }] of unsent) {
      for (const workouts of chunks(workoutsOf(index), ROWS_A_REQUEST)) {
        const path = `/v1/athletes/${athleteId}/sources/bench/workouts`;
        check((await call<{ workouts: { result: string }[] }>("POST", path, { history: true, workouts })).workouts);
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

async function measure({ start, authorization, databaseBytes }: Installation): Promise<Row> {
  /** Each pass has a server of its own, which on starting knows of every event so far. */
  async function pass(
    expected: string,
  ): Promise<{ events: number; ms: number; cpuMs: number; peakResidentMb: number }> {
    const server = await start();
    const events = await lastEvent(server.url, authorization);
    const ms = await loadAll(apiOf(server.url, { authorization }), expected);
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
    Workouts: workouts,
    Seconds: first.ms / 1000,
    "CPU ms each": first.cpuMs / workouts,
    "Peak memory, MB": first.peakResidentMb,
    "Database kB each": (await databaseBytes()) / workouts / 1000,
    "Seconds again": again.ms / 1000,
    "Events again": newEvents,
  };
}

export function benchLoad(): Promise<void> {
  return withRig(async (rig) => {
    const rows: Record<string, Row> = {};
    for (const engine of ENGINES) rows[engine] = await measure(await rig.install(engine));
    printTable(rows);
  });
}
