import { setTimeout as sleep } from "node:timers/promises";
import type { Club } from "./club.ts";
import { type Feed, openFeed } from "./feed.ts";
import { flood } from "./load.ts";
import type { Program } from "./program.ts";

/** For one turn's tidying up to end before the next begins. */
const REST_MS = 300;

/** A club whose server is running, with one coach watching. */
export interface Served {
  club: Club;
  server: Program;
  feed: Feed;
}

export async function whileServing<Result>(club: Club, measure: (served: Served) => Promise<Result>): Promise<Result> {
  const server = await club.start();
  const feed = await openFeed(server.url, club.authorization);
  try {
    return await measure({ club, server, feed });
  } finally {
    await feed.close();
    await server.stop();
  }
}

/**
 * Measures the clubs in turns, so that a machine whose speed drifts treats them alike. Returns each one's results, but
 * for those of a first round, which warms up.
 */
export async function inTurns<Result>(
  clubs: Club[],
  rounds: number,
  measure: (served: Served) => Promise<Result>,
  running: Served[] = [],
): Promise<Result[][]> {
  const next = clubs[running.length];
  if (next) return whileServing(next, (served) => inTurns(clubs, rounds, measure, [...running, served]));

  const turns = running.map((served) => ({ served, results: [] as Result[] }));
  for (let round = 0; round <= rounds; round++) {
    for (const { served, results } of turns) {
      await sleep(REST_MS);
      results.push(await measure(served));
    }
  }
  return turns.map(({ results }) => results.slice(1));
}

export interface Cost {
  perSecond: number;
  /** In the server's own process, so not counting PostgreSQL's. */
  cpuMsEach: number;
  /** The server's and PostgreSQL's. */
  syncsEach: number;
}

/** From the first webhook to the last event. */
export async function burst({ club, server, feed }: Served, workouts: number): Promise<Cost> {
  const webhooks = club.train(workouts);
  const before = await server.usage();
  const syncsBefore = club.disk.syncs();
  const start = performance.now();
  const [end] = await Promise.all([feed.shown(workouts), flood(server.url, webhooks, 16)]);
  const cpuMs = (await server.usage()).cpuMs - before.cpuMs;
  const syncs = club.disk.syncs() - syncsBefore;
  // Every original is synced, so the disk would otherwise be as fast as ever without anyone noticing.
  if (syncs < workouts) throw new Error(`Only ${syncs} syncs were seen for ${workouts} workouts.`);
  return { perSecond: (1000 * workouts) / (end - start), cpuMsEach: cpuMs / workouts, syncsEach: syncs / workouts };
}
