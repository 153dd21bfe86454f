import { appendFileSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { zipFile } from "../../formats/testing/zip-file.ts";
import { MINUTE, SECOND } from "../../platform/clock.ts";
import { generateFit } from "../../simulator/fit/generate.ts";
import { manualClock, TEST_START } from "../../testing/clock.ts";
import { scratchDirectory } from "../../testing/storage.ts";
import * as tasks from "../decoding/tasks.ts";
import { handOver } from "./local-files.ts";
import { watchPaths } from "./watch.ts";

const threads = { run: (name, input) => ({ ...tasks })[name](input) };

const RUN = Buffer.from(generateFit({ start: TEST_START, durationS: 300 }));

function watching() {
  const [clock, folder] = [manualClock(), join(scratchDirectory(), "WATCH")];
  mkdirSync(folder);
  const watch = watchPaths({ clock, threads }, [folder], join(folder, "data"));
  async function after(ms) {
    await watch.look().then((early) => expect(early).toEqual([]));
    clock.advance(ms);
    return watch.look();
  }
  const namesAfter = async (ms) => (await after(ms)).map(({ path }) => relative(folder, path));
  return { folder, watch, after, namesAfter };
}

describe("watching a folder", () => {
  it.each([
    ["a.fit", async () => RUN],
    ["a.fit.gz", async () => gzipSync(RUN)],
    ["a.zip", () => zipFile({ "a.fit": RUN })],
  ])("waits for %s while its copy is stalled, and takes it once when it is whole", async (name, content) => {
    const { folder, namesAfter } = watching();
    const bytes = await content();
    for (const [from, to] of [
      [0, 0],
      [0, 5],
      [5, 40],
      [40, 200],
      [200, 2000],
    ]) {
      appendFileSync(join(folder, name), bytes.subarray(from, to));
      expect(await namesAfter(10 * SECOND)).toEqual([]);
    }
    appendFileSync(join(folder, name), bytes.subarray(2000));
    expect(await namesAfter(SECOND)).toEqual([name]);
    expect(await namesAfter(10 * MINUTE)).toEqual([]);
  });

  it("takes a file that stays cut short in the end, and again if it grows", async () => {
    const { folder, namesAfter } = watching();
    writeFileSync(join(folder, "a.fit"), RUN.subarray(0, 3000));
    expect([await namesAfter(SECOND), await namesAfter(MINUTE)]).toEqual([[], ["a.fit"]]);
    writeFileSync(join(folder, "a.fit"), RUN);
    expect(await namesAfter(SECOND)).toEqual(["a.fit"]);
  });

  it("gives only what is new when a watch is plugged in again, and what it was pulled out in the middle of", async () => {
    const { folder, watch, after, namesAfter } = watching();
    for (const name of ["a.fit", "b.fit"]) writeFileSync(join(folder, name), RUN);
    const [, interrupted] = await after(SECOND);
    renameSync(folder, `${folder}-away`);
    await expect(buffer(handOver(interrupted, watch.retry).content)).rejects.toThrow("ENOENT");
    expect(await namesAfter(SECOND)).toEqual([]);

    renameSync(`${folder}-away`, folder);
    writeFileSync(join(folder, "c.fit"), RUN);
    expect(await namesAfter(MINUTE)).toEqual(["b.fit", "c.fit"]);
  });

  it("fails a file that changes between being found and being read", async () => {
    const { folder, after } = watching();
    writeFileSync(join(folder, "a.fit"), RUN);
    const [file] = await after(SECOND);
    appendFileSync(file.path, RUN);
    await expect(buffer(handOver(file).content)).rejects.toThrow("changed while it was being read");
  });

  it("stays out of hidden folders, loops of links and Lapwing's own data", async () => {
    const { folder, namesAfter } = watching();
    for (const name of [".Trashes", "data", "Activity"]) {
      mkdirSync(join(folder, name));
      writeFileSync(join(folder, name, "a.fit"), RUN);
    }
    symlinkSync(folder, join(folder, "loop"));
    expect(await namesAfter(SECOND)).toEqual([join("Activity", "a.fit")]);
  });
});
