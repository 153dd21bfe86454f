import { cpus } from "node:os";

const BENCHMARKS: Record<string, () => Promise<void>> = {
  throughput: async () => (await import("./throughput.ts")).benchThroughput(),
  intake: async () => (await import("./intake.ts")).benchIntake(),
  latency: async () => (await import("./latency.ts")).benchLatency(),
  peak: async () => (await import("./peak.ts")).benchPeak(),
  scaling: async () => (await import("./scaling.ts")).benchScaling(),
  history: async () => (await import("./history.ts")).benchHistory(),
  load: async () => (await import("./load.ts")).benchLoad(),
  decode: async () => (await import("./decode.ts")).benchDecode(),
};

const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown.length > 0) {
  console.error(`There is no benchmark "${unknown.join('", "')}". Choose from ${Object.keys(BENCHMARKS).join(", ")}.`);
  process.exit(1);
}

if (
  process.env.BENCH_FILE &&
  (asked.length === 0 || asked.some((name) => name !== "throughput" && name !== "latency"))
) {
  console.error("BENCH_FILE works with throughput and latency. Name one of them, or both.");
  process.exit(1);
}

console.log(`Node ${process.version} on ${cpus().length} cores of ${cpus()[0]?.model}`);
for (const [name, run] of Object.entries(BENCHMARKS)) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  console.log(`\n${name}`);
  await run();
}
