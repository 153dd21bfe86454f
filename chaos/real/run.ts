import { type ChildProcess, execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { paginateListObjectsV2 } from "@aws-sdk/client-s3";
import { directoryBlobs } from "../../src/platform/blobs/directory.ts";
import type { SimRequest } from "../../src/simulator/core/wire.ts";
import { seededRandom } from "../../src/simulator/random.ts";
import { startSimulator } from "../../src/simulator/simulator.ts";
import { type FakeAws, startAws } from "../../src/testing/aws.ts";
import { startCluster } from "../../src/testing/postgres-cluster.ts";
import type { Patch } from "../build.ts";
import { foundClub, SEASON_MS } from "../club/club.ts";
import { reconnectIfAsked, syncNow } from "../club/mend.ts";
import { pick } from "../club/plan.ts";
import { repeating } from "../club/repeats.ts";
import { troubleProviders } from "../club/weather.ts";
import { createWitness } from "../club/witness.ts";
import type { Truth } from "../model/facts.ts";
import { REACHES } from "../model/reach.ts";
import { judge, type Verdict } from "../model/verdict.ts";
import { observe } from "../observer.ts";
import { intoPostgres, intoSqlite, type Peephole } from "../peephole.ts";
import { currentCommand, LAST_RELEASE, releasedCommand } from "./builds.ts";
import { startReceiver } from "./receiver.ts";
import { apiAt, kill, limitFileSize, type Server, serve, stall } from "./servers.ts";
import type { SetUp } from "./set-ups.ts";

/** Stands for the address of whichever process is up. */
const NOWHERE = "http://lapwing.invalid";
const DEEDS_AT_ONCE = 6;
const LEASE_S = 3;
/** Shorter than the wait between two attempts, so that none is missed. */
const LOOK_EVERY_MS = 200;
const LONGEST_DRAIN_MS = 180_000;

type WhenOver = (stop: () => unknown) => void;

/**
 * The same club and model against the built command, over HTTP on loopback and on the real clock and disk. Processes
 * that take webhooks and run jobs are killed in the middle of their work.
 */
export async function tryRealProcesses(setUp: SetUp, seed: number, patch?: Patch): Promise<Verdict> {
  const stops: (() => unknown)[] = [];
  try {
    return await run(setUp, seed, patch, (stop) => stops.unshift(stop));
  } finally {
    for (const stop of stops) await stop();
  }
}

async function run(setUp: SetUp, seed: number, patch: Patch | undefined, whenOver: WhenOver): Promise<Verdict> {
  const { workouts, kills, upgrade } = setUp;
  const folder = mkdtempSync(join(tmpdir(), "lapwing-chaos-"));
  const dataDir = join(folder, "data");
  whenOver(() => rmSync(folder, { recursive: true, force: true }));
  const postgres = setUp.postgres && (await startCluster({ durable: true }));
  if (postgres === null) throw new Error("Install PostgreSQL's server, so that `pg_config --bindir` finds it.");
  if (postgres) whenOver(postgres.stop);
  const aws = setUp.aws && (await startAws(Date, whenOver));
  const random = seededRandom(seed, "processes");
  const sim = await startSimulator({ seed, rateLimits: false });
  whenOver(() => sim.close().catch(() => {}));
  const started: ChildProcess[] = [];
  whenOver(() => Promise.all(started.map(kill)));

  const env = {
    ...sim.settings(),
    ...aws?.env,
    PATH: process.env.PATH,
    LAPWING_ENV_FILE: "none",
    LAPWING_DATA_DIR: dataDir,
    LAPWING_DATABASE_URL: postgres?.url,
    LAPWING_SECRET: random.text(40),
    LAPWING_PUBLIC_URL: NOWHERE,
    LAPWING_SEVERAL_SOURCES: "true",
    LAPWING_ALLOW_PRIVATE_ADDRESSES: "true",
    LAPWING_LEASE_S: String(LEASE_S),
    LAPWING_RETRY_DELAYS_S: "0.2,0.5",
  };
  const current = currentCommand(join(folder, "current"), patch);
  let command = upgrade ? releasedCommand(join(folder, "released")) : current;
  const { stdout: key } = await promisify(execFile)(process.execPath, [command, "keys", "create", "--name", "chaos"], {
    env,
  });
  let front = await serve(command, env, "web", started);
  const repeats: Truth["repeats"] = [];
  const plainApi = apiAt(() => front, key.trim());
  const api = upgrade ? plainApi : repeating(plainApi, random, repeats);
  const peephole = postgres ? intoPostgres(postgres.url) : intoSqlite(dataDir);
  whenOver(peephole.close);
  const observer = await observe(peephole, api);
  // A look fails while the server is down, and the next sees what it missed.
  const looking = setInterval(() => observer.look().catch(() => {}), LOOK_EVERY_MS);
  whenOver(() => clearInterval(looking));
  const receiver = await startReceiver(api, random);
  whenOver(receiver.close);

  const witness = createWitness(Date.now);
  const reaches = new Map([...REACHES].filter(([name]) => !upgrade || LAST_RELEASE.providers.includes(name)));
  const setting = { sim, api, observer, witness, random, reaches, repeats };
  const club = await foundClub(setting, {
    workouts,
    seasonStart: Date.now() - SEASON_MS,
    ways: upgrade ? ["upload", "export", "hand"] : ["upload", "export", "app", "hand"],
  });
  const counts = {
    "processes killed": 0,
    "processes stalled": 0,
    "webhooks answered 503": 0,
    "webhooks unanswered": 0,
  };

  const servers: Server[] = [];
  async function replaceTheDead(): Promise<void> {
    const missing = (postgres ? 3 : 1) - servers.length;
    servers.push(...(await Promise.all(Array.from({ length: missing }, () => serve(command, env, "all", started)))));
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

  async function upgradeNow(): Promise<void> {
    await Promise.all(started.map(kill));
    servers.length = 0;
    await observer.look();
    const queued = await peephole.rows<{ id: number }>(
      "select id from jobs where state = 'queued' and subject is not null",
    );
    if (queued.length === 0) throw new Error("No job was queued at the upgrade, so it proved nothing.");
    club.truth.beforeUpgrade = { activities: observer.activities(), queuedJobs: queued.map(({ id }) => id) };
    command = current;
    [front] = await Promise.all([serve(command, env, "web", started), replaceTheDead()]);
  }

  const share = Math.ceil(club.deeds.length / kills);
  for (let round = 1; club.deeds.length > 0; round++) {
    await replaceTheDead();
    const victim = pick(random, servers);
    const isHalfWay = round === Math.ceil(kills / 2);
    if (setUp.fullDisk && round % 2 === 0) limitFileSize(victim.child, dataDir, 2 ** 19 + random.below(2 ** 20));
    const deeds = club.deeds.splice(0, share);
    if (postgres && !upgrade && round % 2 === 0) {
      const sleeper = pick(random, servers).child;
      // News that comes during a stall is what the stalled process must not undo.
      const run = (): Promise<unknown> => Promise.all([stall(sleeper, 2 * LEASE_S * 1000), club.renameClaimed()]);
      deeds.splice(deeds.length / 2, 0, { at: 0, run });
      counts["processes stalled"]++;
    }
    const doing = Array.from({ length: DEEDS_AT_ONCE }, async () => {
      for (let deed = deeds.shift(); deed; deed = deeds.shift()) {
        troubleProviders(random, club, { passing: true });
        await deed.run();
      }
    });
    // The last deeds are still under way.
    await Promise.race(doing);
    const victims = upgrade && isHalfWay ? [...servers] : [victim];
    await Promise.all(victims.map(({ child }) => kill(child)));
    counts["processes killed"] += victims.length;
    await Promise.all(doing);
    servers.splice(servers.indexOf(victim), 1);
    // Jobs are still under way, but nothing that a person does, whose outcome would be in doubt.
    if (isHalfWay) await (upgrade ? upgradeNow() : postgres?.restart());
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
  await receiver.recover();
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

  const shown = await observer.shown(club.truth, await (aws ? filesInBucket(aws) : filesIn(join(dataDir, "blobs"))));
  // These are parked for a set time that this run, on the real clock, does not wait out: a history that comes by
  // webhook for a quarter of an hour, the events of a deleted workout for an hour, and the next look for its file.
  const unfinished = shown.unfinished.filter(
    (job) => !/parked (import-history|discard-originals|look-for-file)/.test(job),
  );
  const verdict = judge(club.truth, { ...shown, unfinished, received: receiver.received });
  if (setUp.fullDisk && counts["webhooks answered 503"] === 0)
    throw new Error("No write failed, so the file-size limit proved nothing.");
  return { ...verdict, counts: { ...verdict.counts, ...counts, ...club.counts } };
}

/** Makes due now the jobs that would run by themselves in minutes or days. Resolves once each is queued. */
async function hurry({ rows }: Peephole, which: string): Promise<void> {
  await rows(`update jobs set due_at = 0 where ${which} returning id`);
  const deadline = Date.now() + LONGEST_DRAIN_MS;
  while ((await rows("select id from jobs where due_at = 0")).length > 0 && Date.now() < deadline) await sleep(1000);
}

async function filesIn(folder: string): Promise<Map<string, Buffer>> {
  const [blobs, files] = [directoryBlobs(folder), new Map<string, Buffer>()];
  for await (const name of blobs.list("athletes/")) files.set(name, (await blobs.get(name)) ?? Buffer.alloc(0));
  return files;
}

async function filesInBucket({ s3, env }: FakeAws): Promise<Map<string, Buffer>> {
  const [Bucket, files] = [env.LAPWING_S3_BUCKET, new Map<string, Buffer>()];
  for await (const { Contents = [] } of paginateListObjectsV2({ client: s3 }, { Bucket, Prefix: "athletes/" })) {
    for (const { Key = "" } of Contents) {
      const { Body } = await s3.getObject({ Bucket, Key });
      files.set(Key, Buffer.from((await Body?.transformToByteArray()) ?? []));
    }
  }
  return files;
}
