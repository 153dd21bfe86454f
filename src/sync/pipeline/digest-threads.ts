import { availableParallelism } from "node:os";
import { Piscina } from "piscina";
import { MINUTE } from "../../platform/clock.ts";
import type { digestFiles } from "./digest-files.ts";

/** More would only wait for the one thread that commits. */
const MOST_THREADS = 2;
/** A reader pauses every few milliseconds, so a small file need not wait for a large one to end. */
const FILES_A_THREAD = 16;

/** `digestFiles`, as the module at this address runs it on other threads. They keep no process from ending. */
export function onThreads(module: URL): typeof digestFiles {
  const threads = new Piscina({
    filename: module.href,
    name: "digestFiles",
    minThreads: 1,
    maxThreads: Math.min(Math.max(availableParallelism() - 1, 1), MOST_THREADS),
    idleTimeout: MINUTE,
    concurrentTasksPerWorker: FILES_A_THREAD,
    // Otherwise a file that finds the threads full goes to the back of the line.
    stricterFIFO: true,
    recordTiming: false,
    // A file's samples are freed only by a collection, which a small nursery brings on sooner.
    resourceLimits: { maxYoungGenerationSizeMb: 12 },
  });
  // A thread that dies fails the files that it had, whose jobs say so, and is replaced.
  threads.on("error", () => {});
  return (task) => threads.run(task);
}
