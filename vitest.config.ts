import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{src,web,bench,chaos,fuzz,scripts}/**/*.test.{ts,tsx}"],
    globalSetup: "src/testing/global-setup.ts",
    // Tests spend much of their time waiting for a database, a browser or another process.
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
