import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { scratchDirectory } from "../testing/storage.ts";
import { MOST_PASSING, ranOutOfMemory, THREAD_HEAP_MB, threadsRunning } from "./threads.ts";

const TASKS = `
  import { getHeapStatistics } from "node:v8";
  export const heapMb = () => getHeapStatistics().heap_size_limit / 2 ** 20;
  export const count = (begun) => Atomics.add(begun, 0, 1);
  export const die = () => process.exit(1);
  export const hoard = () => { for (const kept = []; ; ) kept.push(new Array(10_000).fill(0.5)); };
  export const spin = (begun) => { for (Atomics.add(begun, 0, 1); ; ); };
`;

function standIn() {
  const path = join(scratchDirectory(), "stand-in.mjs");
  writeFileSync(path, TASKS);
  const [threads, begun] = [threadsRunning(pathToFileURL(path)), new Int32Array(new SharedArrayBuffer(4))];
  return { begun, run: (name, signal, bulk) => threads.run(name, begun, { signal, bulk }) };
}

it("sends no waiting task to the back of the queue", async () => {
  const { run } = standIn();
  const places = await Promise.all(Array.from({ length: 500 }, () => run("count", new AbortController().signal)));
  // A thread that is slow to begin its task may be passed by the other, but that is rare.
  expect(places.filter((place, asked) => place - asked > 50).length).toBeLessThan(50);
});

it("gives a thread little more than its stated heap, whatever the flags of the tests' processes", async () => {
  expect(await standIn().run("heapMb")).toBeLessThan(THREAD_HEAP_MB + 32);
});

it("fails only the task whose thread died or ran out of memory", async () => {
  const { run } = standIn();
  const others = () => Array.from({ length: 50 }, () => run("count"));
  const results = await Promise.allSettled([run("die"), ...others(), run("hoard"), ...others()]);
  const reasons = results.flatMap(({ reason }) => reason ?? []);
  expect(reasons.map(ranOutOfMemory)).toEqual([false, true]);
});

it("stops tasks that never end when their signal aborts, and goes on with the next", async () => {
  const { run, begun } = standIn();
  const deadline = new AbortController();
  const stuck = Promise.allSettled([run("spin", deadline.signal), run("spin", deadline.signal)]);
  const next = run("count");
  await expect.poll(() => Atomics.load(begun, 0), { timeout: 20_000 }).toBe(2);
  deadline.abort();
  expect((await stuck).map(({ status }) => status)).toEqual(["rejected", "rejected"]);
  expect(await next).toBe(2);
});

it("lets a task pass the bulk ones that are waiting", async () => {
  const { run } = standIn();
  const bulk = Array.from({ length: 50 }, () => run("count", undefined, true));
  expect(await run("count")).toBeLessThan(3);
  expect(Math.max(...(await Promise.all(bulk)))).toBe(50);
});

it("lets one bulk task at a time in among urgent ones that never cease, and lets a held one leave", async () => {
  const { run } = standIn();
  const [end, hangUp] = [new AbortController(), new AbortController()];
  const endless = run("spin", end.signal).catch(() => {});
  const leaving = run("count", hangUp.signal, true);
  const bulk = [run("count", undefined, true), run("count", undefined, true)];
  hangUp.abort(new Error("Gone"));
  await expect(leaving).rejects.toThrow("Gone");
  let last = 0;
  for (const held of bulk) {
    for (let n = 0; n < MOST_PASSING; n++) last = await run("count");
    expect(await held).toBeGreaterThan(last);
  }
  end.abort();
  await endless;
});
