import { SECOND } from "../platform/clock.ts";
import { type Loop, startLoop } from "../platform/loop.ts";
import { LANES, type Lane } from "../platform/queue/lanes.ts";
import { laneTopic } from "../platform/queue/table.ts";
import { claimJobs } from "./claim.ts";
import type { Handler, JobDeps } from "./job.ts";
import { AT_ONCE, startRunner } from "./runner.ts";

/** Finds backoffs and leases that have run out, and work whose wake-up was lost. */
const POLL_MS = SECOND / 4;

export interface Worker {
  /** Resolves when nothing is running here, and nothing that this worker can see is ready to run. */
  idle(): Promise<void>;
  /** Lets running jobs finish, and hands back at no cost those that take too long. */
  stop(): Promise<void>;
}

/** Claims straight from the job tables: by default, from any group. */
export function startWorker(deps: JobDeps, handlers: Handler[], claim = claimJobs): Worker {
  const runner = startRunner(deps, handlers);
  const running = new Set<Promise<void>>();
  let started = 0;

  function startLane(lane: Lane): Loop {
    let free = AT_ONCE[lane];
    const loop = startLoop(deps, { name: `${lane} lane`, everyMs: POLL_MS }, async () => {
      if (free === 0) return;
      for (const job of await claim(deps, lane, free)) {
        free--;
        started++;
        const run = runner.run(job).then(() => {
          running.delete(run);
          free++;
          loop.wake();
        });
        running.add(run);
      }
    });
    const unsubscribe = deps.bus.subscribe(laneTopic(lane), loop.wake);
    return { ...loop, stop: () => loop.stop().finally(unsubscribe) };
  }

  const lanes = LANES.map(startLane);
  return {
    async idle() {
      for (let before = -1; before !== started || running.size > 0; ) {
        before = started;
        await Promise.all(running);
        await Promise.all(lanes.map((lane) => lane.pass()));
      }
    },
    async stop() {
      await Promise.all(lanes.map((lane) => lane.stop()));
      await runner.stopAfter(Promise.all(running));
    },
  };
}
