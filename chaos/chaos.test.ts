import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROVIDER_NAMES } from "../src/simulator/providers.ts";
import { patched, withSimulation } from "./build.ts";
import { SABOTAGES } from "./sabotage.ts";

const LONGEST_MS = 300_000;
const workouts = 40 * Math.max(PROVIDER_NAMES.length, 6);

test("keeps every guarantee through faults and crashes, and repeats a seed exactly", {
  timeout: LONGEST_MS,
}, async () => {
  const [first, again, other] = await withSimulation([], (run) =>
    Promise.all([1, 1, 2].map((seed) => run({ seed, workouts }))),
  );

  expect([first.breaches, other.breaches]).toEqual([[], []]);
  expect(again).toEqual(first);
  expect(first.counts["webhooks answered 503"]).toBeGreaterThan(0);
  expect(other.trace).not.toBe(first.trace);
  for (const source of [...PROVIDER_NAMES, "upload", "made-up-app", "manual"])
    expect(first.counts[`recordings from ${source}`]).toBeGreaterThan(0);
  for (const fault of ["repeat", "reorder", "drop", "error", "throttle", "corrupt", "expired token", "loseReply"]) {
    expect((first.counts[`fault: ${fault}`] ?? 0) + (other.counts[`fault: ${fault}`] ?? 0), fault).toBeGreaterThan(0);
  }
  for (const work of ["storeNews", "commitParts", "settleRuns"]) {
    for (const place of ["before", "inside", "after"]) {
      expect(Object.keys(first.boundaries)).toContain(`${place} the transaction of ${work}`);
    }
  }
  for (const work of ["claimJobs", "claimItem", "releaseClaim"]) {
    for (const place of ["before", "after"]) {
      expect(Object.keys(first.boundaries)).toContain(`${place} the writes of ${work}`);
    }
  }
  expect(Object.keys(first.boundaries)).toContain("after writing a file from a probe");
  expect(first.counts["planned workouts on watches"]).toBeGreaterThan(10);
  expect(first.counts["writes repeated"]).toBeGreaterThan(10);
  for (const fate of ["fetched", "whose day is unknown"])
    expect(other.counts[`workouts during downtime, ${fate}`]).toBeGreaterThan(0);
  expect(first.counts["nights stored"]).toBeGreaterThan(10);
  expect(first.counts["twins compared"]).toBeGreaterThan(workouts / 4);
  expect(Object.keys(first.boundaries).filter((name) => name.includes("undefined"))).toEqual([]);
  for (const mishap of ["crash", "stall", "failure"]) {
    expect(
      Object.values(first.boundaries).some((tally) => tally[mishap] > 0),
      mishap,
    ).toBe(true);
  }
});

test("has a sabotage for each guarantee that still fits the source", () => {
  expect(new Set(SABOTAGES.map(({ guarantee }) => guarantee))).toEqual(new Set([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]));
  for (const sabotage of SABOTAGES) expect(() => patched(sabotage)).not.toThrow();
});

test("judges with a model that imports nothing of the product's", () => {
  const folder = join(import.meta.dirname, "model");
  for (const file of readdirSync(folder)) expect(readFileSync(join(folder, file), "utf8")).not.toMatch(/from "\.\.\//);
});
