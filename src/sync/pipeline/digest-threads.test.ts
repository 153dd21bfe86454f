import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { scratchDirectory } from "../../testing/storage.ts";
import { onThreads } from "./digest-threads.ts";

/** Threads that answer each file with how many had been begun before it, and die of one that says so. */
function standIn() {
  const path = join(scratchDirectory(), "stand-in.mjs");
  writeFileSync(
    path,
    "export const digestFiles = ({ begun, fatal }) => (fatal ? process.exit(1) : Atomics.add(begun, 0, 1));",
  );
  const [run, begun] = [onThreads(pathToFileURL(path)), new Int32Array(new SharedArrayBuffer(4))];
  return (fatal = false) => run({ begun, fatal });
}

it("sends no waiting file to the back of the line", async () => {
  const digest = standIn();
  const places = await Promise.all(Array.from({ length: 500 }, () => digest()));
  // A thread that is slow to begin the files that it has may be passed by another, but those are few.
  expect(places.filter((place, asked) => place - asked > 50).length).toBeLessThan(50);
});

it("fails only the files that a dying thread had, and goes on with those that were waiting", async () => {
  const digest = standIn();
  const [fatal, ...others] = await Promise.allSettled([digest(true), ...Array.from({ length: 100 }, () => digest())]);
  expect(fatal.reason.message).toMatch(/exited/);
  expect(others.filter(({ status }) => status === "rejected").length).toBeLessThan(16);
  expect(await digest()).toBeGreaterThan(84);
});
