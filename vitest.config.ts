import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "vitest/config";

const files = ["src", "web", "bench", "chaos", "fuzz", "scripts"].flatMap((folder) =>
  readdirSync(join(import.meta.dirname, folder), { recursive: true, encoding: "utf8" })
    .filter((path) => /\.test\.tsx?$/.test(path))
    .map((path) => join(folder, path)),
);
const mocking = files.filter((path) => readFileSync(join(import.meta.dirname, path), "utf8").includes("vi.mock("));
const limits = { testTimeout: 60_000, hookTimeout: 60_000 };

export default defineConfig({
  test: {
    globalSetup: "src/testing/global-setup.ts",
    // Tests spend much of their time waiting for a database, a browser or another process.
    maxWorkers: "100%",
    projects: [
      // Loading and warming up the app costs as much as ten tests, so a process runs file after file.
      { test: { ...limits, name: "shared", include: files, exclude: mocking, isolate: false } },
      // A module can be replaced only in a process that has yet to load it.
      { test: { ...limits, name: "mocking", include: mocking } },
    ],
  },
});
