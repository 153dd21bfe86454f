import type { Piscina } from "piscina";
import { MINUTE } from "./clock.ts";

/** For work on bytes from outside, which may take any time and memory. */
export interface Threads {
  /**
   * Calls a function that the threads' module exports. Each thread has one task at a time, so one that dies, runs out
   * of memory or is stopped by `signal` takes no other with it.
   */
  run(name: string, input: unknown, options: TaskOptions): Promise<unknown>;
}

interface TaskOptions {
  signal?: AbortSignal | undefined;
  /** Buffers in the input that the caller gives up, so that they need no copy. */
  transfer?: ArrayBuffer[];
  /** It is one of many that no one waits for, and starts only while no other kind is running or waiting. */
  bulk?: boolean;
}

/** Two, so that a small task need not wait for a large one. More would wait for the thread that commits. */
const THREADS = 2;

export const THREAD_HEAP_MB = 192;

export function ranOutOfMemory(error: unknown): boolean {
  return error instanceof Error && "code" in error && error.code === "ERR_WORKER_OUT_OF_MEMORY";
}

/** The threads start with the first task, and keep no process from ending. */
export function threadsRunning(module: URL): Threads {
  let pool: Promise<Piscina> | undefined;

  async function start(): Promise<Piscina> {
    const { Piscina } = await import("piscina");
    const started = new Piscina({
      filename: module.href,
      minThreads: 1,
      maxThreads: THREADS,
      idleTimeout: MINUTE,
      // Otherwise a task that finds the threads busy goes to the back of the queue.
      stricterFIFO: true,
      recordTiming: false,
      // The options of the process, such as a loader or `--input-type`, are not meant for its threads.
      execArgv: [],
      // Typed arrays are freed only by a collection, which a small nursery brings on sooner.
      resourceLimits: { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: THREAD_HEAP_MB },
    });
    // A thread that dies fails its task, and is replaced.
    return started.on("error", () => {});
  }

  const running = { bulk: 0, urgent: 0 };
  const heldBack: (() => void)[] = [];

  function letBulkIn(): void {
    for (; running.urgent === 0 && running.bulk < THREADS && heldBack.length > 0; running.bulk++) heldBack.shift()?.();
  }

  return {
    async run(name, input, { signal, transfer = [], bulk = false }) {
      pool ??= start();
      if (bulk) {
        await new Promise<void>((begin) => {
          heldBack.push(begin);
          letBulkIn();
        });
      } else running.urgent++;
      try {
        return await (await pool).run(input, { name, signal: signal ?? null, transferList: transfer });
      } finally {
        running[bulk ? "bulk" : "urgent"]--;
        letBulkIn();
      }
    },
  };
}
