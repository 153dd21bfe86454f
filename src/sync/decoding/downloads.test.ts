import { expect, it } from "vitest";
import { generateFit } from "../../simulator/fit/generate.ts";
import { archive } from "../archive.ts";
import { digestDownloads } from "./downloads.ts";
import * as tasks from "./tasks.ts";

/** Digests these files at once, on threads that run out of memory whenever they meet `fatal`. */
async function digestTogether(contents, fatal?) {
  const [stored, ran] = [new Map(), []];
  const blobs = { put: async (key, bytes) => stored.set(key, Buffer.from(bytes)), get: async (key) => stored.get(key) };
  async function run(name, given, { transfer = [] }) {
    ran.push(name);
    const input = structuredClone(given, { transfer });
    if ([input].flat().some(({ files }) => files[0].content.length === fatal)) {
      throw Object.assign(new Error("Out of memory"), { code: "ERR_WORKER_OUT_OF_MEMORY" });
    }
    return { ...tasks }[name](input);
  }
  const deps = { blobs, threads: { run } };
  const place = { athleteId: "a", source: "polar" };
  const files = await Promise.all(contents.map((content) => archive(deps, place, Uint8Array.from(content))));
  const results = await Promise.all(
    files.map((file) =>
      digestDownloads(deps, { source: "polar", files: [file] }).then(
        (workout) => workout.legs[0].activeS,
        (error) => error.reason,
      ),
    ),
  );
  return { results, ran };
}

const runOf = (durationS) => generateFit({ start: "2026-05-10T07:00:00Z", durationS });

it("gives a thread the files that wait together as one task, and each its own result", async () => {
  expect(await digestTogether([runOf(60), Buffer.from("No workout"), runOf(90)])).toEqual({
    results: [60, "unknown-format", 90],
    ran: ["digestAll"],
  });
});

it("fails only the file that exhausts the thread", async () => {
  const { results } = await digestTogether([runOf(60), runOf(75), runOf(90)], runOf(75).length);
  expect(results).toEqual([60, "too-large", 90]);
});
