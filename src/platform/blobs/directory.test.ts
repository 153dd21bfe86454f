import { fstatSync, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { describe, expect, it, vi } from "vitest";
import { scratchDirectory } from "../../testing/storage.ts";
import { directoryBlobs } from "./directory.ts";

const disk = vi.hoisted(() => ({ beforeSync: async (_descriptor) => {}, afterSync: (_descriptor) => {} }));

vi.mock("node:fs", async (original) => {
  const fs = await original();
  async function fsync(descriptor, done) {
    await disk.beforeSync(descriptor);
    fs.fsyncSync(descriptor);
    disk.afterSync(descriptor);
    done(null);
  }
  return { ...fs, fsync };
});

/** Notes what is synced. The first sync of the root lasts until `release`. */
function watchedStore() {
  const root = scratchDirectory();
  const synced = [];
  const slow = { reached: false, release: () => {} };
  disk.afterSync = (descriptor) => synced.push(fstatSync(descriptor).ino);
  disk.beforeSync = async (descriptor) => {
    if (slow.reached || fstatSync(descriptor).ino !== statSync(root).ino) return;
    await new Promise((release) => Object.assign(slow, { reached: true, release }));
  };
  const isSynced = (path) => synced.includes(statSync(join(root, path)).ino);
  return { blobs: directoryBlobs(root), slow, isSynced };
}

describe.skipIf(process.platform === "win32")("a file in a directory that another write is making", () => {
  it.each(["athlete/polar", "athlete/upload"])(
    "is stored only once every name above it is durable (%s)",
    async (to) => {
      const { blobs, slow, isSynced } = watchedStore();
      const first = blobs.put("athlete/polar/1", Buffer.from("one"));
      await expect.poll(() => slow.reached).toBe(true);

      const names = ["", "athlete", to, `${to}/2`];
      const second = blobs.put(`${to}/2`, Buffer.from("two")).then(() => names.filter(isSynced));
      await expect.poll(() => isSynced(to)).toBe(true);
      await nextTurn();
      slow.release();
      await first;
      expect(await second).toEqual(names);
    },
  );
});
