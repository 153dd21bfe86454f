import { setImmediate as nextTurn } from "node:timers/promises";
import type { Threads } from "../../src/platform/threads.ts";
import type { Random } from "../../src/simulator/random.ts";
import * as tasks from "../../src/sync/decoding/tasks.ts";

/**
 * SQLite's commit groups and the decoders end their turns by `performance.now`. Drawing it from the seed still cuts
 * them short now and then, but at the same places in every run. It lasts for the life of the process.
 */
export function seedTheStopwatch(random: Random): void {
  let elapsed = 0;
  performance.now = () => {
    elapsed += random.next() * 2;
    return elapsed;
  };
}

/**
 * A request renews its lease on a real timer, and a batch of downloads loses patience on one. They would fire on a slow
 * machine and not on a fast one.
 */
export function stopRealTimers(): void {
  const real = setTimeout;
  const never = (run: () => void): NodeJS.Timeout => real(run, 2 ** 31 - 1);
  Object.assign(globalThis, { setInterval: never, setTimeout: never });
}

/** Resolves when nothing more can happen until the clock moves. With no socket or file in play, only turns remain. */
export async function quiet(): Promise<void> {
  do await nextTurn();
  while (process.getActiveResourcesInfo().includes("Immediate"));
}

export async function turns(count: number): Promise<void> {
  for (let turn = 0; turn < count; turn++) await nextTurn();
}

const TASKS = { ...tasks };

/** A thread would answer at no set turn, so the simulation runs the threads' own tasks on its one thread. */
export const noThreads: Threads = {
  run: (name, input) => TASKS[name as keyof typeof TASKS](input as never),
};
