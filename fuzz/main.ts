import { closeSync, ftruncateSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { seededRandom } from "../src/simulator/random.ts";
import { startCoverage } from "./coverage.ts";
import { fuzz } from "./loop.ts";

const USAGE = "npm run fuzz -- [TARGET...] [--runs N] [--seed N] [--replay FILE]";
const FOLDER = join("fuzz", "findings");

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "5000" },
    seed: { type: "string", default: "1" },
    replay: { type: "string" },
  },
});
const [runs, seed] = [Number(values.runs), Number(values.seed)];
const takeCoverage = startCoverage(/\/src\/(formats|training\/steps)\/(?!testing)/);
const { TARGETS } = await import("./targets.ts");
if (!Number.isInteger(runs) || !Number.isInteger(seed) || positionals.some((name) => !Object.hasOwn(TARGETS, name))) {
  console.error(`Usage: ${USAGE}\nTargets: ${Object.keys(TARGETS).join(", ")}`);
  process.exit(2);
}

mkdirSync(FOLDER, { recursive: true });
for (const [name, target] of Object.entries(TARGETS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  if (values.replay) {
    await target.check(readFileSync(values.replay));
    continue;
  }
  const runningPath = join(FOLDER, `${name}-running`);
  const running = openSync(runningPath, "w");
  const before = (input: Buffer): void => ftruncateSync(running, writeSync(running, input, 0, input.length, 0));
  const { findings, kept } = await fuzz(target, { runs, below: seededRandom(seed, name).below, takeCoverage, before });
  closeSync(running);
  rmSync(runningPath);

  console.log(`${name}: ${runs} runs, ${kept} inputs kept, ${findings.length} findings`);
  for (const [at, { input, fault }] of findings.entries()) {
    const path = join(FOLDER, `${name}-${seed}-${at + 1}`);
    writeFileSync(path, input);
    console.log(
      `  ${path}\n    ${fault
        .split("\n")
        .slice(0, 4)
        .map((line) => line.slice(0, 200))
        .join("\n    ")}`,
    );
    process.exitCode = 1;
  }
}
