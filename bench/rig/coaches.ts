import { setTimeout as sleep } from "node:timers/promises";
import pino from "pino";
import { Client } from "undici";
import { startCoaching } from "../../src/accounts/coaching.ts";
import { openApp } from "../../src/app/app.ts";
import { EVENT_TYPES, type EventType } from "../../src/events/kinds.ts";
import { chunks } from "../../src/platform/batch.ts";
import { DAY, iso } from "../../src/platform/clock.ts";
import { signedIn } from "../../src/testing/people.ts";
import { restMs } from "../../web/src/api/pace.ts";
import { mayHaveChanged } from "../../web/src/api/reach.ts";
import { apiOf } from "./api.ts";
import type { Club } from "./club.ts";

/** Shares a stopped club's athletes among new coaches, and returns each coach's cookie. */
export async function hireCoaches({ env, athleteIds }: Club, coaches: number): Promise<string[]> {
  const app = await openApp(env, { log: pino({ level: "silent" }) });
  const { deps } = app;
  const cookies: string[] = [];
  for (const team of chunks(athleteIds, Math.ceil(athleteIds.length / coaches))) {
    const { id: coachId, cookie } = await signedIn({ deps, url: deps.settings.publicUrl }, ["coach"]);
    await deps.db.transact(async (tx) => {
      for (const athleteId of team) await startCoaching(deps, tx, { athleteId, coachId, consented: true });
    });
    cookies.push(cookie);
  }
  await app.close();
  return cookies;
}

/** What `web/src/coach/today.tsx` reads. */
function todayPaths(): string[] {
  const day = (ahead: number): string => iso(Date.now() + ahead * DAY).slice(0, 10);
  const lists = ["/v1/athletes?", "/v1/attention?", "/v1/plans?today=true&", `/v1/plans?from=${day(-1)}&to=${day(1)}&`];
  return [...lists.map((list) => `${list}limit=500`), "/v1/activities?limit=12", "/v1/me/inbox"];
}

export interface OpenPage {
  /** Resolves with the milliseconds that each reading of the page took, but the first. */
  close(): Promise<number[]>;
}

/** As `web/src/api/live.ts` does, it reads again what may have changed after an event, and then rests. */
export async function openToday(url: string, cookie: string): Promise<OpenPage> {
  const call = apiOf(url, { cookie });
  function read(types: EventType[]): Promise<unknown> {
    const paths = todayPaths().filter((path) => mayHaveChanged(`GET ${path.split("?")[0]}`, types));
    return Promise.all(paths.map((path) => call("GET", path)));
  }
  const client = new Client(url, { bodyTimeout: 0 });
  const { body, statusCode } = await client.request({ method: "GET", path: "/v1/events", headers: { cookie } });
  if (statusCode !== 200) throw new Error(`A coach's event stream was answered ${statusCode}.`);
  await read([...EVENT_TYPES]);

  const closing = new AbortController();
  const times: number[] = [];
  const changed = new Set<string>();
  const heard = new Set<EventType>();
  let refreshing: Promise<void> | undefined;
  async function refresh(): Promise<void> {
    while (changed.size > 0 && !closing.signal.aborted) {
      const athletes = changed.size;
      const types = [...heard];
      changed.clear();
      heard.clear();
      const began = performance.now();
      await read(types);
      const tookMs = performance.now() - began;
      times.push(tookMs);
      await sleep(restMs({ tookMs, athletes }), null, { signal: closing.signal }).catch(() => {});
    }
    refreshing = undefined;
  }
  body.on("error", () => {});
  body.on("data", (chunk: Buffer) => {
    for (const [athlete] of chunk.toString().matchAll(/"athleteId":"[^"]+"/g)) changed.add(athlete);
    for (const type of EVENT_TYPES) if (chunk.includes(`event: ${type}\n`)) heard.add(type);
    if (changed.size > 0) refreshing ??= refresh();
  });

  return {
    async close() {
      closing.abort();
      await Promise.all([client.destroy(), refreshing]);
      return times;
    },
  };
}
