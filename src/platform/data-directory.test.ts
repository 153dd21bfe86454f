import { execFile } from "node:child_process";
import { chmodSync, existsSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { testApp } from "../testing/app.ts";
import { scratchDirectory } from "../testing/storage.ts";
import { DAY } from "./clock.ts";
import { refuseAbortingNode } from "./db/node-versions.ts";

it("says which directory cannot be written, and what to do", async () => {
  const LAPWING_DATA_DIR = scratchDirectory();
  writeFileSync(join(LAPWING_DATA_DIR, "secret"), "0".repeat(64));
  chmodSync(LAPWING_DATA_DIR, 0o555);
  onTestFinished(() => chmodSync(LAPWING_DATA_DIR, 0o700));
  // Root may write anywhere.
  const script = `
    const { openApp } = await import("${pathToFileURL(join(import.meta.dirname, "../../dist/app/app.js"))}");
    if (process.getuid() === 0) process.setuid("nobody");
    await openApp(${JSON.stringify({ LAPWING_DATA_DIR })}).catch((error) => console.log(error.message));`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script]);
  expect(stdout).toContain(`The data directory ${LAPWING_DATA_DIR} cannot be written. Give it`);
});

it("sweeps a file whose write was killed, and none that is being written", async () => {
  const app = await testApp("sqlite", { providers: [] });
  await app.deps.blobs.put("athletes/one/whole", Buffer.from("whole"));
  const files = ["whole", "killed.1.part", "under-way.2.part"].map((name) =>
    join(app.env.LAPWING_DATA_DIR, "blobs/athletes/one", name),
  );
  for (const file of files) writeFileSync(file, "some");
  for (const file of files.slice(0, 2)) utimesSync(file, 0, 0);
  await app.pass(DAY, DAY);
  expect(files.map((file) => existsSync(file))).toEqual([true, false, true]);
});

it("is not used with a version of Node on which SQLite can abort", () => {
  for (const version of ["24.19.0", "24.20.0", "24.21.3"]) expect(() => refuseAbortingNode(version)).toThrow("24.24");
  for (const version of ["20.19.0", "22.24.0", "24.2.0", "24.18.1", "24.24.0"]) refuseAbortingNode(version);
});
