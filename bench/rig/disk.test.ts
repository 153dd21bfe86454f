import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { diskIn } from "./disk.ts";

it("counts and delays the syncs of a program", ({ skip }) => {
  const folder = mkdtempSync(join(tmpdir(), "lapwing-disk-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const disk = diskIn(folder);
  if (disk.delays.length === 1) skip("It needs Linux and a C compiler.");

  disk.delayBy(50);
  const script = `const file = fs.openSync("file", "w"), start = performance.now();
    fs.fsyncSync(file);
    fs.fdatasync(file, () => console.log(performance.now() - start));`;
  const tookMs = execFileSync(process.execPath, ["--eval", script], { cwd: folder, env: disk.env, encoding: "utf8" });
  expect(disk.syncs()).toBe(2);
  expect(Number(tookMs)).toBeGreaterThanOrEqual(100);
});
