import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { directoryBlobs } from "../src/platform/blobs/directory.ts";
import type { SimRequest } from "../src/simulator/core/wire.ts";
import { seededRandom } from "../src/simulator/random.ts";
import { startSimulator } from "../src/simulator/simulator.ts";
import type { Cluster } from "../src/testing/postgres-cluster.ts";
import { foundClub, SEASON_MS } from "./club/club.ts";
import { reconnectIfAsked, syncNow } from "./club/mend.ts";
import { pick } from "./club/plan.ts";
import { troubleProviders } from "./club/weather.ts";
import { createWitness } from "./club/witness.ts";
import { REACHES } from "./model/reach.ts";
import { judge, type Verdict } from "./model/verdict.ts";
import { type Api, observe, wireFormOf } from "./observer.ts";
import { intoPostgres, intoSqlite, type Peephole } from "./peephole.ts";

const BIN = join(import.meta.dirname, "../dist/cli/main.js");
/** Stands for the address of whichever process is up. */
const NOWHERE = "http://lapwing.invalid";
const DEEDS_AT_ONCE = 6;
/** Shorter than the wait between two attempts, so that none is missed. */
const LOOK_EVERY_MS = 200;
const LONGEST_DRAIN_MS = 180_000;

interface Server {
  child: ChildProcess;
  url: string;
}

async function serve(env: NodeJS.ProcessEnv, role: string, started: ChildProcess[]): Promise<Server> {
  const child = spawn(process.execPath, [BIN, "serve", "--role", role], { env, stdio: ["ignore", "pipe", "ignore"] });
  started.push(child);
  for await (const text of child.stdout.setEncoding("utf8").iterator({ destroyOnReturn: false })) {
    const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(text) ?? [];
    if (url) return { child, url };
  }
  throw new Error(`lapwing serve --role ${role} ended before it listened. Run it by hand to see why.`);
}

async function kill(child: ChildProcess): Promise<void> {
  if (child.kill("SIGKILL")) await once(child, "exit");
}

/**
 * The same club and model against the built command, over HTTP on loopback and on the real clock and disk. A process
 * that takes webhooks and runs jobs is killed in the middle of its work. On SQLite it is alone, and every other one has
 * its writes fail. On PostgreSQL two others work beside it, and the server itself crashes half-way.
 */
export async function tryRealProcesses(
  { seed, workouts, kills }: { seed: number; workouts: number; kills: number },
  postgres?: Cluster,
): Promise<Verdict> {
  const dataDir = mkdtempSync(join(tmpdir(), "lapwing-chaos-"));
  const random = seededRandom(seed, "processes");
  const sim = await startSimulator({ seed, rateLimits: false });
  const started: ChildProcess[] = [];
  const env = {
    ...sim.settings(),
    PATH: process.env.PATH,
    LAPWING_DATA_DIR: dataDir,
    LAPWING_DATABASE_URL: postgres?.url,
    LAPWING_PORT: "0",
    LAPWING_SEVERAL_SOURCES: "true",
    LAPWING_LEASE_S: "3",
    LAPWING_RETRY_DELAYS_S: "0.2,0.5",
  };
  let peephole: Peephole | undefined;
  let looking: NodeJS.Timeout | undefined;
  try {
    const key = execFileSync(process.execPath, [BIN, "keys", "create", "--name", "chaos"], { env, stdio: "pipe" });
    const api = apiAt((await serve(env, "web", started)).url, String(key).trim());
    peephole = postgres ? intoPostgres(postgres.url) : intoSqlite(dataDir);
    const observer = await observe(peephole, api);
    // A look fails while the server is down, and the next sees what it missed.
    looking = setInterval(() => observer.look().catch(() => {}), LOOK_EVERY_MS);
    const witness = createWitness(Date.now);
    const setting = { sim, api, observer, witness, random, reaches: REACHES };
    const club = await foundClub(setting, { workouts, seasonStart: Date.now() - SEASON_MS });
    const counts = { "processes killed": 0, "webhooks answered 503": 0, "webhooks unanswered": 0 };

    const servers: Server[] = [];
    async function replaceTheDead(): Promise<void> {
      const missing = (postgres ? 3 : 1) - servers.length;
      servers.push(...(await Promise.all(Array.from({ length: missing }, () => serve(env, "all", started)))));
    }
    const refused: SimRequest[] = [];
    const deliver = witness.watching(async (request) => {
      const { url, method, headers, body } = request;
      const sent = { method, headers: headers as Record<string, string>, body };
      const reply = await fetch(url.replace(NOWHERE, servers.length > 0 ? pick(random, servers).url : ""), sent)
        .then(async (answer) => ({ status: answer.status, body: await answer.text() }))
        .catch(() => ({ status: 0 }));
      if (reply.status === 200) return reply;
      counts[reply.status === 503 ? "webhooks answered 503" : "webhooks unanswered"]++;
      refused.push(request);
      return reply;
    });
    sim.deliverTo(NOWHERE, deliver);

    const share = Math.ceil(club.deeds.length / kills);
    while (club.deeds.length > 0) {
      await replaceTheDead();
      const victim = pick(random, servers);
      if (!postgres && counts["processes killed"] % 2 === 1) {
        limitFileSize(victim.child, dataDir, 2 ** 19 + random.below(2 ** 20));
      }
      const deeds = club.deeds.splice(0, share);
      const doing = Array.from({ length: DEEDS_AT_ONCE }, async () => {
        for (let deed = deeds.shift(); deed; deed = deeds.shift()) {
          troubleProviders(random, club, { passing: true });
          await deed.run();
        }
      });
      // The last deeds are still under way.
      await Promise.race(doing);
      await kill(victim.child);
      counts["processes killed"]++;
      await Promise.all(doing);
      servers.splice(servers.indexOf(victim), 1);
      // Jobs are still under way, but nothing that a person does, whose outcome would be in doubt.
      if (counts["processes killed"] === Math.ceil(kills / 2)) await postgres?.restart();
    }

    for (const { remote } of club.accounts) remote.clearFaults();
    await replaceTheDead();
    // From outside there is no telling which downloads were in a process's hands when it ended.
    for (const copy of club.truth.athletes.flatMap(({ workouts }) => workouts.flatMap(({ copies }) => copies))) {
      copy.downloadLost = copy.served > 0;
    }
    // The providers would try again too, but only after minutes.
    for (const request of refused.splice(0)) await deliver(request);
    async function drain(): Promise<void> {
      const deadline = Date.now() + LONGEST_DRAIN_MS;
      do await sleep(1000);
      while ((await observer.jobs("queued")).length > 0 && Date.now() < deadline);
    }
    await drain();
    await reconnectIfAsked(setting, club);
    await hurry(peephole, "state = 'dead' and due_at is not null");
    await drain();
    // The run is over long before a provider would be asked for what its webhooks missed.
    await syncNow(setting, club);
    await drain();
    await hurry(peephole, "kind = 'look-for-file' and state = 'parked'");
    await drain();
    await sim.close();
    await drain();

    const blobs = directoryBlobs(join(dataDir, "blobs"));
    const files = new Map<string, Buffer>();
    for await (const name of blobs.list("athletes/")) files.set(name, (await blobs.get(name)) ?? Buffer.alloc(0));
    const shown = await observer.shown(club.truth, files);
    // These are parked for a set time that this run, on the real clock, does not wait out: a history that comes by
    // webhook for a quarter of an hour, the events of a deleted workout for an hour, and the next look for its file.
    const unfinished = shown.unfinished.filter(
      (job) => !/parked (import-history|discard-originals|look-for-file)/.test(job),
    );
    const verdict = judge(club.truth, { ...shown, unfinished });
    if (!postgres && counts["webhooks answered 503"] === 0)
      throw new Error("No write failed, so the file-size limit proved nothing.");
    return { ...verdict, counts: { ...verdict.counts, ...counts, ...club.counts } };
  } finally {
    clearInterval(looking);
    await Promise.all([...started.map(kill), peephole?.close(), sim.close().catch(() => {})]);
    rmSync(dataDir, { recursive: true, force: true });
  }
}

/** The write-ahead log is emptied first, so that the process writes for a while before its writes begin to fail. */
function limitFileSize({ pid }: ChildProcess, dataDir: string, bytes: number): void {
  const db = new Sqlite(join(dataDir, "lapwing.db"));
  db.pragma("wal_checkpoint(truncate)");
  db.close();
  execFileSync("prlimit", ["--pid", String(pid), `--fsize=${bytes}`]);
}

/** Makes due now the jobs that would run by themselves in minutes or days. Resolves once each is queued. */
async function hurry({ rows }: Peephole, which: string): Promise<void> {
  await rows(`update jobs set due_at = 0 where ${which} returning id`);
  const deadline = Date.now() + LONGEST_DRAIN_MS;
  while ((await rows("select id from jobs where due_at = 0")).length > 0 && Date.now() < deadline) await sleep(1000);
}

function apiAt(url: string, key: string): Api {
  return async (method, path, body) => {
    const reply = await fetch(url + path, { method, ...wireFormOf(key, body) });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${method} ${path}: ${reply.status} ${text}`);
    return text && JSON.parse(text);
  };
}
