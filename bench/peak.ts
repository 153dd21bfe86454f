import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";
import { foundClub } from "./rig/club.ts";
import { whileServing } from "./rig/drive.ts";
import { figure, verdict } from "./rig/report.ts";
import { type Contender, type Rig, withRig } from "./rig/rig.ts";

const ATHLETES = 10_000;
const WITHIN_MS = 60_000;
const PROVIDER_MS = 300;

export function benchPeak(): Promise<void> {
  return withRig(async (rig) => {
    console.table({ SQLite: await peakOn(rig, "SQLite"), PostgreSQL: await peakOn(rig, "PostgreSQL") });
  });
}

/** The server has only just started, and webhooks keep to their timetable however slowly it answers. */
async function peakOn(rig: Rig, engine: Contender): Promise<object> {
  const club = await foundClub(rig, await rig.install(engine), ATHLETES);
  const webhooks = club.train(ATHLETES);
  const slowProvider = rig.sim.provider("polar").inject({ kind: "latency", ms: PROVIDER_MS });

  return whileServing(club, async ({ server, feed }) => {
    const pool = new Pool(server.url);
    const start = performance.now();
    const drained = feed.shown(ATHLETES);
    const replies: Promise<number>[] = [];
    for (const [index, { path, headers, body }] of webhooks.entries()) {
      const due = start + (index * WITHIN_MS) / ATHLETES;
      if (due > performance.now()) await sleep(due - performance.now());
      replies.push(
        pool.request({ method: "POST", path, headers, body }).then(async (reply) => {
          await reply.body.dump();
          return reply.statusCode === 200 ? performance.now() - due : Number.POSITIVE_INFINITY;
        }),
      );
    }
    const worstMs = Math.max(...(await Promise.all(replies)));
    const drainS = ((await drained) - start - WITHIN_MS) / 1000;
    const { peakResidentMb } = await server.usage();
    await pool.close();
    slowProvider.clear();
    return {
      "worst reply ms": figure(worstMs),
      "under 500": verdict(worstMs < 500),
      "drained after s": figure(drainS),
      "within 5": verdict(drainS <= 5),
      "peak MB": figure(peakResidentMb),
      "under 400": verdict(peakResidentMb < 400),
    };
  });
}
