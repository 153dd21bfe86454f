import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import { NURSERY_FLAGS, NURSERY_MB, V8_FLAGS } from "./src/testing/v8-flags.ts";

const files = ["src", "web", "bench", "chaos", "fuzz", "scripts"].flatMap((folder) =>
  readdirSync(join(import.meta.dirname, folder), { recursive: true, encoding: "utf8" })
    .filter((path) => /\.test\.tsx?$/.test(path))
    .map((path) => join(folder, path)),
);
const sourceOf = (path: string): string => readFileSync(resolve(import.meta.dirname, path), "utf8");
/**
 * A module can be replaced only in a process that has yet to load it. The API's document is made from zod's one registry,
 * in which a test of the Lambda bundle leaves a second copy of every schema.
 */
const NEEDS_NEW_PROCESS = /vi\.mock\(|\/openapi\.json|"\/reference/;
const apart = files.filter((path) => NEEDS_NEW_PROCESS.test(sourceOf(path)));

/** A fresh clone has no timings, so vitest goes by a file's size. These are small, and would end long after the rest. */
const LONG = /\/(chaos|demo|every-provider|many-processes|serve)\.test\.ts$/;

function rankOf({ project, moduleId }: TestSpecification): number {
  // Those that need a new process go before all, since each would end one that is warm.
  if (project.config.isolate) return 0;
  // Once Playwright has been called, every promise of its process is slower. So the browser's tests go last.
  return (sourceOf(moduleId).includes("describeInBrowser") ? 3 : 1) + (LONG.test(moduleId) ? 0 : 1);
}

class Order extends BaseSequencer {
  override async sort(specifications: TestSpecification[]): Promise<TestSpecification[]> {
    const ranked = (await super.sort(specifications)).map((file) => ({ file, rank: rankOf(file) }));
    return ranked.sort((a, b) => a.rank - b.rank).map(({ file }) => file);
  }
}

const common = {
  testTimeout: 60_000,
  hookTimeout: 60_000,
  execArgv: [...V8_FLAGS, ...NURSERY_FLAGS.map((flag) => `${flag}=${NURSERY_MB}`)],
  setupFiles: "src/testing/setup.ts",
};

export default defineConfig({
  test: {
    globalSetup: "src/testing/global-setup.ts",
    // One to spare, since tests also wait for timers, a browser or another process.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: Order },
    projects: [
      // Loading and warming up the app costs as much as ten tests, so a process runs file after file.
      { test: { ...common, name: "shared", include: files, exclude: apart, isolate: false } },
      { test: { ...common, name: "apart", include: apart } },
    ],
  },
});
