/**
 * For the processes of a test run, which are short and share their cores. V8's defaults suit a server with cores to
 * spare: they spend a fifth of the CPU time on optimising code that will not run again, and on helper threads.
 * None of these changes what code does, or the memory that a decoder thread may use.
 */
export const V8_FLAGS = [
  "--single-threaded-gc",
  "--no-flush-bytecode",
  "--heap-growing-percent=100",
  // Later releases have no such flag, and refuse to start with it.
  ...(process.versions.node.startsWith("20.") ? ["--interrupt-budget=600000"] : []),
];

/** In a nursery of this size, most of a test's app dies before it has been copied. `setup.ts` keeps it from threads. */
export const NURSERY_FLAGS = ["--min-semi-space-size", "--max-semi-space-size"];
export const NURSERY_MB = 64;
