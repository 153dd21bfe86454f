import Fastify from "fastify";
import type { QueryId, RootOperationNode } from "kysely";
import type { Logger } from "pino";
import { openApp, startApp } from "../../src/app/app.ts";
import { serveWebhooks } from "../../src/http/webhooks.ts";
import type { Blobs } from "../../src/platform/blobs/blobs.ts";
import type { Clock } from "../../src/platform/clock.ts";
import { openCounters } from "../../src/platform/counters.ts";
import type { Database, TxWork } from "../../src/platform/db/database.ts";
import { runningOn } from "../../src/platform/db/prepared.ts";
import type { HttpReply, HttpRequest } from "../../src/providers/transport.ts";
import type { Transport as Courier } from "../../src/simulator/core/stage.ts";
import type { BadDays } from "./bad-days.ts";
import { noThreads, turns } from "./determinism.ts";
import type { Mishap } from "./mishaps.ts";

export interface Surroundings {
  env: Record<string, string>;
  clock: Clock;
  random(): number;
  log: Logger;
  blobs: Blobs;
  badDays: BadDays;
  /** Told of a file that was under way during a stall, and so may be written after its job has been taken over. */
  onLateWrite(key: string): void;
  /** A reply that is a workout's file comes with what to call if a mishap may have lost it. */
  transport(request: HttpRequest): Promise<HttpReply & { lose?(): void }>;
  /** The time that a disk or a network takes. */
  lag(): Promise<void>;
  mishapAt(boundary: string): Mishap | undefined;
  /** Resolves when a stall that begins now is over. */
  stall(): Promise<void>;
}

/** The real app with its own connection to the database, and a boundary around each of its dealings with the world. */
export interface SimulatedProcess {
  state(): "running" | "stalled" | "dead";
  /** Status 0 if the process stops before it answers. */
  deliver: Courier;
  kill(): void;
}

export const LONGEST_LAG_MS = 6000;
/** The lag of a download and of the write that follows it. */
const LONGEST_CATCH_UP_MS = 2 * LONGEST_LAG_MS;
/** A failure here stands for a reply that was cut off after the provider had sent it. */
const REPLY_LOST = "after a provider's GET";
const KEPT_IN_JOB = "after the transaction of keepInDatabase";

const never = (): Promise<never> => new Promise(() => {});

export async function boot(around: Surroundings): Promise<SimulatedProcess> {
  let state: ReturnType<SimulatedProcess["state"]> = "running";
  let stall = Promise.resolve();
  let wokeAt = 0;
  const hangUps = new Set<() => void>();

  /** Files that have come and are stored nowhere yet. */
  let downloads: { body: Buffer; refused: boolean; lose(): void }[] = [];
  const isCatchingUp = (): boolean => around.clock.now() - wokeAt <= LONGEST_CATCH_UP_MS;

  function loseHold(): void {
    for (const { lose } of downloads.splice(0)) lose();
  }

  async function call(request: HttpRequest): Promise<HttpReply> {
    const { lose, ...reply } = await around.transport(request);
    if (lose) downloads.push({ body: reply.body, refused: false, lose });
    if (state !== "running" || isCatchingUp()) loseHold();
    return reply;
  }

  function stop(as: "stalled" | "dead"): void {
    state = as;
    loseHold();
    for (const hangUp of hangUps) hangUp();
  }

  function kill(): void {
    stop("dead");
    // Closing the connection discards an open transaction, as the end of a process does.
    void app.deps.db.destroy();
  }

  /** Whatever the process awaits passes through here, so it gets no answer while stalled, and none ever when dead. */
  async function alive(): Promise<void> {
    while (state === "stalled") await stall;
    if (state === "dead") await never();
  }

  async function cross(boundary: string): Promise<void> {
    const mishap = state === "running" ? around.mishapAt(boundary) : undefined;
    if (boundary === KEPT_IN_JOB)
      downloads = downloads.filter((one) => one !== downloads.find(({ refused }) => refused));
    if (mishap === "failure" && boundary === REPLY_LOST) downloads.pop()?.lose();
    if (mishap === "failure") throw new Error(`A simulated failure ${boundary}.`);
    if (mishap === "crash") kill();
    if (mishap === "stall") {
      stop("stalled");
      stall = around.stall().then(async () => {
        // In a turn of its own. All processes share a thread, so one that met another's lock would block its holder.
        await turns(1);
        wokeAt = around.clock.now();
        if (state === "stalled") state = "running";
      });
    }
    if (state === "dead" || !boundary.startsWith("inside")) await alive();
  }

  async function step<Result>(name: string, act: () => Promise<Result>): Promise<Result> {
    await cross(`before ${name}`);
    const result = await act().finally(alive);
    await cross(`after ${name}`);
    return result;
  }

  const slowStep = <Result>(name: string, act: () => Promise<Result>): Promise<Result> =>
    step(name, () => around.lag().then(() => (state === "dead" ? never() : act())));

  const app = await openApp(around.env, {
    clock: {
      now: () => around.clock.now() + around.badDays.clockErrorMs(),
      sleep: (ms, signal) => around.clock.sleep(ms, signal).then(alive),
    },
    random: around.random,
    log: around.log,
    threads: noThreads,
    transport: (request) => slowStep(`a provider's ${request.method}`, () => call(request)),
  });

  const real = app.deps.db;
  const writes = new WeakMap<QueryId, string>();
  const lone = real.withPlugin({
    transformQuery({ node, queryId }) {
      if (state === "dead") throw new Error("A dead process made a query.");
      const table = tableWrittenBy(node);
      if (table) writes.set(queryId, table);
      return node;
    },
    async transformResult({ result, queryId }) {
      const table = writes.get(queryId);
      await (table ? cross(`after a lone write to ${table}`) : alive());
      return result;
    },
  });
  function transaction<Result>(work: TxWork<Result>, start: Database["transact"]): Promise<Result> {
    const name = nameOfTransaction(work);
    return step(name, () =>
      start(async (tx) => {
        const result = await (state === "dead" ? never() : work(tx));
        await cross(`inside ${name}`);
        return result;
      }),
    );
  }
  const db: Database = Object.assign(lone, {
    engine: real.engine,
    run: runningOn(lone),
    transact: (work) => transaction(work, real.transact),
    transactFor: (owner, work) => transaction(work, (watched) => real.transactFor(owner, watched)),
    writeOnce: (...writes) => step(`the writes of ${callerName()}`, () => real.writeOnce(...writes)),
  } satisfies Omit<Database, keyof typeof lone>);
  const blobs: Blobs = {
    ...around.blobs,
    async put(key, content) {
      // By identity, since twins download the same bytes.
      const held = downloads.find(({ body }) => body === content);
      try {
        await slowStep(`writing a file from ${key.split("/")[2] ?? "a probe"}`, async () => {
          if (around.badDays.isFileStoreDown()) throw new Error("The file store is down.");
          if (isCatchingUp()) around.onLateWrite(key);
          await around.blobs.put(key, content);
          downloads = downloads.filter((one) => one !== held);
        });
      } catch (error) {
        if (held) held.refused = true;
        throw error;
      }
    },
    get: (key) => slowStep("reading a file", () => around.blobs.get(key)),
    delete: (key) => slowStep("deleting a file", () => around.blobs.delete(key)),
    deleteAll: (prefix) => slowStep("deleting a folder", () => around.blobs.deleteAll(prefix)),
  };

  const server = Fastify({ routerOptions: { maxParamLength: 500 } });
  const { deps } = await startApp(
    { ...app, deps: { ...app.deps, db, blobs, counters: openCounters(db) } },
    { web: false },
  );
  serveWebhooks(server, deps);
  await server.ready();

  return {
    state: () => state,
    kill,
    deliver: ({ url, headers, body }) =>
      new Promise((resolve) => {
        const hangUp = (): void => resolve({ status: 0 });
        hangUps.add(hangUp);
        void server.inject({ method: "POST", url, headers, body }).then((reply) => {
          hangUps.delete(hangUp);
          resolve({ status: reply.statusCode, body: reply.body });
        });
      }),
  };
}

/** For a statement that commits by itself. */
function tableWrittenBy(node: RootOperationNode): string | undefined {
  if (!/^(Insert|Update|Delete)/.test(node.kind)) return undefined;
  return /"identifier":\{[^}]*"name":"(\w+)"/.exec(JSON.stringify(node))?.[1];
}

/** The function that called the database, from `depth` calls further down. */
function callerName(depth = 0): string | undefined {
  const frame = new Error().stack?.split("\n")[3 + depth] ?? "";
  return /at (?:async |Object\.)?([a-z]{2,}[A-Z]\w*?|[a-z]{4,})\d* \(/.exec(frame)?.[1];
}

const transactionNames = new Map<string, string>();

/** By the function that asks for it, or for one with no name by the first that it calls. New ones need no listing. */
function nameOfTransaction(work: unknown): string {
  const source = String(work);
  let name = transactionNames.get(source);
  if (name === undefined) {
    name = `the transaction of ${callerName(2) ?? /=>[^(]*?(\w+?)\d*\(/.exec(source)?.[1]}`;
    transactionNames.set(source, name);
  }
  return name;
}
