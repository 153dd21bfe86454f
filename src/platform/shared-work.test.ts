import { expect, it } from "vitest";
import { sharedWork } from "./shared-work.ts";

it("does the work once for all who ask meanwhile, and stops it only when the last has gone", async () => {
  const share = sharedWork();
  const started = [];
  const start = (signal) => new Promise((resolve) => started.push({ signal, resolve }));
  const [first, second, third] = [1, 2, 3].map(() => new AbortController());
  void share("ride", first.signal, start);
  void share("ride", second.signal, start);
  first.abort();
  expect(started.map(({ signal }) => signal.aborted)).toEqual([false]);
  second.abort();

  const both = Promise.all([share("ride", third.signal, start), share("ride", third.signal, start)]);
  expect(started.map(({ signal }) => signal.aborted)).toEqual([true, false]);
  started[1].resolve("samples");
  expect(await both).toEqual(["samples", "samples"]);
  void share("ride", third.signal, start);
  expect(started).toHaveLength(3);
});
