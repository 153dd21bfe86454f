import { setMaxListeners } from "node:events";
import { SECOND } from "../platform/clock.ts";
import { startLoop } from "../platform/loop.ts";
import { LANES, type Lane } from "../platform/queue/lanes.ts";
import type { Broker, Received } from "../platform/queue/queue.ts";
import type { Handler, JobDeps } from "./job.ts";
import { byGroup, messageFollower } from "./messages.ts";
import { AT_ONCE, startRunner } from "./runner.ts";
import type { Worker } from "./worker.ts";

/** One receive brings ten messages at most, so a wide lane is fed by several receivers. */
const GROUPS_PER_RECEIVER = 64;
const RETRY_MS = 2 * SECOND;

/** Claims the jobs that a broker's messages name. A slow group holds up no other that arrived with it. */
export function startBrokerWorker(deps: JobDeps, broker: Broker, handlers: Handler[]): Worker {
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);
  const runner = startRunner(deps, handlers);
  const follow = messageFollower(deps, runner, () => !signal.aborted);
  const hiddenS = deps.settings.leaseS;
  const inHand = new Set<Received[]>();
  const working = new Set<Promise<void>>();

  // Messages stay hidden only as long as a lease, so that a killed worker's groups soon go to another.
  const hiding = startLoop(deps, { name: "message heartbeat", everyMs: (hiddenS * SECOND) / 3 }, async () => {
    await Promise.all([...inHand].flat().map((message) => broker.postpone(message, hiddenS)));
  });

  async function work(group: Received[]): Promise<void> {
    inHand.add(group);
    const { messages, inS } = await follow(group);
    inHand.delete(group);
    await Promise.all(group.map((one) => (messages.includes(one) ? broker.postpone(one, inS) : broker.finish(one))));
  }

  async function receive(lane: Lane): Promise<void> {
    let free = Math.min(AT_ONCE[lane], GROUPS_PER_RECEIVER);
    let freed = (): void => {};
    while (!signal.aborted) {
      const messages = await broker.receive(lane, { most: free, hiddenS, signal }).catch(async (error: unknown) => {
        if (!signal.aborted) deps.log.warn({ lane, cause: String(error) }, "The queue cannot be read. Trying again.");
        await deps.clock.sleep(RETRY_MS, signal);
        return [];
      });
      for (const group of byGroup(messages)) {
        free--;
        const done = work(group).then(() => {
          working.delete(done);
          free++;
          freed();
        });
        working.add(done);
      }
      if (free === 0) {
        await new Promise<void>((resolve) => {
          freed = resolve;
        });
      }
    }
  }

  const receivers = LANES.flatMap((lane) =>
    Array.from({ length: Math.ceil(AT_ONCE[lane] / GROUPS_PER_RECEIVER) }, () => receive(lane)),
  );

  async function idle(): Promise<void> {
    while (working.size > 0) await Promise.all(working);
  }

  return {
    idle,
    async stop() {
      stopping.abort();
      await runner.stopAfter(Promise.all(receivers).then(idle));
      await hiding.stop();
    },
  };
}
