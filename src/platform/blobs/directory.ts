import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { HOUR } from "../clock.ts";
import { type Blobs, checkedKey, checkedPrefix, isKey } from "./blobs.ts";

// Every workout takes this road, and a bare descriptor costs a fraction of a `FileHandle`.
const [openFile, writeWhole, sync] = [promisify(fs.open), promisify(fs.writeFile), promisify(fs.fsync)];

/** A write that is still under way, in whatever process, has added to its file more recently. */
const ABANDONED_MS = HOUR;

export function directoryBlobs(directory: string): Blobs {
  const root = resolve(directory);
  const pathOf = (key: string): string => join(root, checkedKey(key));

  /** Settles once the directories made so far are durable. Until then, another write can already find them. */
  let allMade: Promise<void> = Promise.resolve();

  /** Makes it if it is missing. */
  async function openDirectory(path: string): Promise<number> {
    const existing = await openFile(path, "r").catch(nullIfMissing);
    if (existing !== null) return existing;
    const making = makeDirectory(path);
    allMade = Promise.allSettled([allMade, making]).then(() => {});
    await making;
    return openFile(path, "r");
  }

  async function* list(prefix: string): AsyncGenerator<string> {
    const entries = await readdir(join(root, checkedPrefix(prefix)), { withFileTypes: true }).catch(nullIfMissing);
    for (const entry of entries ?? []) {
      // An unfinished write is no blob, and nor is what a file browser or a file system leaves behind.
      if (!isKey(entry.name)) continue;
      if (entry.isDirectory()) yield* list(`${prefix}${entry.name}/`);
      else yield prefix + entry.name;
    }
  }

  return {
    async put(key, content) {
      const path = pathOf(key);
      const unfinished = `${path}.${randomUUID()}.part`;
      const directory = await openDirectory(dirname(path));
      const parentsSynced = allMade;
      try {
        await writeSynced(unfinished, content);
        await rename(unfinished, path);
        await syncNames(directory);
        await parentsSynced;
      } catch (error) {
        await rm(unfinished, { force: true });
        throw error;
      } finally {
        fs.closeSync(directory);
      }
    },
    get: async (key) => readFile(pathOf(key)).catch(nullIfMissing),
    stream: async (key) => (await open(pathOf(key)).catch(nullIfMissing))?.createReadStream() ?? null,
    list,
    delete: async (key) => rm(pathOf(key), { force: true }),
    deleteAll: async (prefix) => rm(pathOf(prefix), { recursive: true, force: true }),
    sweep: () => sweep(root),
  };
}

async function sweep(directory: string): Promise<void> {
  for (const entry of (await readdir(directory, { withFileTypes: true }).catch(nullIfMissing)) ?? []) {
    const path = join(directory, entry.name);
    if (entry.isDirectory() && isKey(entry.name)) await sweep(path);
    if (!entry.isFile() || !entry.name.endsWith(".part")) continue;
    const file = await stat(path).catch(nullIfMissing);
    // A file's times are the system's, whatever clock Lapwing was given.
    if (file && Date.now() - file.mtimeMs > ABANDONED_MS) await rm(path, { force: true });
  }
}

async function writeSynced(path: string, content: Parameters<Blobs["put"]>[1]): Promise<void> {
  if (!(content instanceof Uint8Array)) return writeFile(path, content, { mode: 0o600, flush: true });
  const file = await openFile(path, "w", 0o600);
  try {
    await writeWhole(file, content);
    await sync(file);
  } finally {
    // Once synced, it has nothing left for a close to wait on.
    fs.closeSync(file);
  }
}

async function makeDirectory(path: string): Promise<void> {
  const firstMade = (await mkdir(path, { recursive: true, mode: 0o700 })) ?? path;
  for (let made = path; made.length >= firstMade.length; made = dirname(made)) await syncDirectory(dirname(made));
}

export async function syncDirectory(path: string): Promise<void> {
  const directory = await openFile(path, "r");
  await syncNames(directory).finally(() => fs.closeSync(directory));
}

/** A new name survives a power cut only once the directory that holds it is synced. Windows has no such call. */
async function syncNames(directory: number): Promise<void> {
  if (process.platform !== "win32") await sync(directory);
}

function nullIfMissing(error: NodeJS.ErrnoException): null {
  if (error.code === "ENOENT") return null;
  throw error;
}
