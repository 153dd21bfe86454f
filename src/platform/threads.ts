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
  /** It is one of many that no one waits for, so it gives way to other tasks, though not for ever. */
  bulk?: boolean;
}

/** Two, so that a small task need not wait for a large one. More would wait for the thread that commits. */
const THREADS = 2;

/** Once so many urgent tasks have ended with no bulk one running, one is let in. The other thread stays theirs. */
export const MOST_PASSING = 8;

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
  const heldBack = new Set<() => void>();
  let passed = 0;

  function letBulkIn(): void {
    for (const begin of heldBack) {
      if (running.urgent === 0 ? running.bulk >= THREADS : passed < MOST_PASSING) return;
      heldBack.delete(begin);
      running.bulk++;
      passed = 0;
      begin();
    }
  }

  function turnOfBulk(signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      function begin(): void {
        signal?.removeEventListener("abort", leave);
        resolve();
      }
      function leave(): void {
        heldBack.delete(begin);
        reject(signal?.reason);
      }
      signal?.addEventListener("abort", leave, { once: true });
      heldBack.add(begin);
      letBulkIn();
    });
  }

  return {
    async run(name, input, { signal, transfer = [], bulk = false }) {
      pool ??= start();
      if (bulk) await turnOfBulk(signal);
      else running.urgent++;
      try {
        return await (await pool).run(input, { name, signal: signal ?? null, transferList: transfer });
      } finally {
        running[bulk ? "bulk" : "urgent"]--;
        if (!bulk && running.bulk === 0 && heldBack.size > 0) passed++;
        letBulkIn();
      }
    },
  };
}
