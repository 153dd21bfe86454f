import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const files = ["src", "web", "bench", "chaos", "fuzz", "scripts"].flatMap((folder) =>
  readdirSync(join(import.meta.dirname, folder), { recursive: true, encoding: "utf8" })
    .filter((path) => /\.test\.tsx?$/.test(path))
    .map((path) => join(folder, path)),
);
/**
 * A module can be replaced only in a process that has yet to load it. The API's document is made from zod's one registry,
 * in which a test of the Lambda bundle leaves a second copy of every schema.
 */
const NEEDS_NEW_PROCESS = /vi\.mock\(|\/openapi\.json|"\/reference/;
const apart = files.filter((path) => NEEDS_NEW_PROCESS.test(readFileSync(join(import.meta.dirname, path), "utf8")));

/** A fresh clone has no timings, so vitest goes by a file's size. These are small, and would end long after the rest. */
const LONG = /\/(chaos|demo|every-provider)\.test\.ts$/;

class LongFirst extends BaseSequencer {
  override async sort(specifications: TestSpecification[]): Promise<TestSpecification[]> {
    // Those that need a new process go before all, since each would end one that is warm.
    const rank = ({ project, moduleId }: TestSpecification): number =>
      project.config.isolate ? 0 : LONG.test(moduleId) ? 1 : 2;
    return (await super.sort(specifications)).sort((a, b) => rank(a) - rank(b));
  }
}

const limits = { testTimeout: 60_000, hookTimeout: 60_000 };

export default defineConfig({
  test: {
    globalSetup: "src/testing/global-setup.ts",
    // One to spare, since tests also wait for timers, a browser or another process.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: LongFirst },
    projects: [
      // Loading and warming up the app costs as much as ten tests, so a process runs file after file.
      { test: { ...limits, name: "shared", include: files, exclude: apart, isolate: false } },
      { test: { ...limits, name: "apart", include: apart } },
    ],
  },
});
