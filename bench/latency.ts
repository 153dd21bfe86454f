import { setTimeout as sleep } from "node:timers/promises";
import { request } from "undici";
import { type Club, foundClub } from "./rig/club.ts";
import { inTurns, type Served } from "./rig/drive.ts";
import { OWN_FILE } from "./rig/files.ts";
import { median, printTable, quantile, type Row } from "./rig/report.ts";
import { CONTENDERS, withRig } from "./rig/rig.ts";
import { scaled } from "./rig/scale.ts";

const WORKOUTS_A_TURN = 50;
const TURNS = scaled(6);
/** Long enough for the last workout's tidying up to end, so that the server really is idle. */
const REST_MS = 20;

export function benchLatency(): Promise<void> {
  return withRig(async (rig) => {
    const athletes = OWN_FILE ? (TURNS + 1) * WORKOUTS_A_TURN : WORKOUTS_A_TURN;
    const clubs: Club[] = [];
    for (const contender of CONTENDERS) clubs.push(await foundClub(rig, await rig.install(contender), athletes));
    const times = (await inTurns(clubs, TURNS, oneAtATime)).map((turns) => turns.flat());

    const rows: Record<string, Row> = {};
    for (const [index, { contender }] of clubs.entries()) {
      rows[contender] = { "Median, ms": median(times[index]), "99th percentile, ms": quantile(times[index], 0.99) };
    }
    printTable(rows);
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
