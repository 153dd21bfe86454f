import { setTimeout as sleep } from "node:timers/promises";
import { request } from "undici";
import { type Club, foundClub } from "./rig/club.ts";
import { inTurns, type Served } from "./rig/drive.ts";
import { figure, median, quantile, verdict } from "./rig/report.ts";
import { CONTENDERS, OWN_FILE, withRig } from "./rig/rig.ts";

const WORKOUTS_A_TURN = 50;
const TURNS = 10;
/** Long enough for the last workout's tidying up to end, so that the server really is idle. */
const REST_MS = 20;

export function benchLatency(): Promise<void> {
  return withRig(async (rig) => {
    const athletes = OWN_FILE ? (TURNS + 1) * WORKOUTS_A_TURN : WORKOUTS_A_TURN;
    const clubs: Club[] = [];
    for (const contender of CONTENDERS) clubs.push(await foundClub(rig, await rig.install(contender), athletes));
    const times = (await inTurns(clubs, TURNS, oneAtATime)).map((turns) => turns.flat());
    const p99 = (index: number): number => quantile(times[index], 0.99);

    const rows: Record<string, object> = {};
    for (const [index, { contender }] of clubs.entries()) {
      const [medianRatio, p99Ratio] = [median(times[index]) / median(times[0]), p99(index) / p99(0)];
      rows[contender] = {
        "median ms": figure(median(times[index])),
        "p99 ms": figure(p99(index)),
        ...(index > 0 && {
          "median ratio": figure(medianRatio),
          "a third": verdict(medianRatio <= 1 / 3),
          "p99 ratio": figure(p99Ratio),
          half: verdict(p99Ratio <= 1 / 2),
        }),
      };
    }
    console.table(rows);
  });
}

async function oneAtATime({ club, server, feed }: Served): Promise<number[]> {
  const times: number[] = [];
  for (const { path, headers, body } of club.train(WORKOUTS_A_TURN)) {
    await sleep(REST_MS);
    const start = performance.now();
    const [end, reply] = await Promise.all([
      feed.shown(1),
      request(server.url + path, { method: "POST", headers, body }),
    ]);
    await reply.body.dump();
    times.push(end - start);
  }
  return times;
}
