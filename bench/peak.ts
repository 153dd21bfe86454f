import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";
import type { Webhook } from "../src/simulator/core/wire.ts";
import { type Club, foundClub } from "./rig/club.ts";
import { hireCoaches, type OpenPage, openToday } from "./rig/coaches.ts";
import { onDisk } from "./rig/disk.ts";
import { whileServing } from "./rig/drive.ts";
import { type AccountExport, tenYearExport } from "./rig/export.ts";
import { startImport } from "./rig/importing.ts";
import { median, printTable, type Row } from "./rig/report.ts";
import { ENGINES, withRig } from "./rig/rig.ts";
import { scaled } from "./rig/scale.ts";

const ATHLETES = scaled(10_000);
const WITHIN_MS = scaled(60_000);
const COACHES = 50;
const PROVIDER_MS = 300;

export async function benchPeak(): Promise<void> {
  const account = await tenYearExport();
  await withRig(async (rig) => {
    const rows: Record<string, Row> = {};
    for (const engine of ENGINES) {
      const club = await foundClub(rig, await rig.install(engine), ATHLETES);
      const cookies = await hireCoaches(club, COACHES);
      const slowProvider = rig.sim.provider("polar").inject({ kind: "latency", ms: PROVIDER_MS });
      for (const delayMs of rig.disk.delays) {
        rig.disk.delayBy(delayMs);
        rows[onDisk(engine, delayMs)] = await peakOf(club, cookies, account);
      }
      rig.disk.delayBy(0);
      slowProvider.clear();
    }
    printTable(rows);
  });
}

/** The server has only just started. */
function peakOf(club: Club, cookies: string[], account: AccountExport): Promise<Row> {
  const webhooks = club.train(ATHLETES);
  return whileServing(club, async ({ server, feed }) => {
    const pages: OpenPage[] = [];
    for (const cookie of cookies) pages.push(await openToday(server.url, cookie));
    const start = performance.now();
    const [drained, repliesMs, running] = await Promise.all([
      feed.shown(ATHLETES),
      sendOnTime(server.url, webhooks, start),
      startImport(server.url, club.authorization, account),
    ]);
    const { counts } = await running.view();
    const { peakResidentMb } = await server.usage();
    const pagesMs = (await Promise.all(pages.map((page) => page.close()))).flat();
    await running.abandon();
    return {
      "Median reply, ms": median(repliesMs),
      "Worst reply, ms": Math.max(...repliesMs),
      "Drained after, s": (drained - start - WITHIN_MS) / 1000,
      "Peak memory, MB": peakResidentMb,
      "Today read again, median ms": median(pagesMs),
      "Files imported meanwhile": counts.imported,
    };
  });
}

/** Webhooks keep to their timetable however slowly the server answers. Returns how long after its time each reply came. */
async function sendOnTime(url: string, webhooks: Webhook[], start: number): Promise<number[]> {
  const pool = new Pool(url);
  const replies: Promise<number>[] = [];
  for (const [index, { path, headers, body }] of webhooks.entries()) {
    const due = start + (index * WITHIN_MS) / webhooks.length;
    if (due > performance.now()) await sleep(due - performance.now());
    replies.push(
      pool.request({ method: "POST", path, headers, body }).then(async (reply) => {
        await reply.body.dump();
        return reply.statusCode === 200 ? performance.now() - due : Number.POSITIVE_INFINITY;
      }),
    );
  }
  return Promise.all(replies).finally(() => pool.close());
}
