import { createReadStream, type Stats } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { peek } from "../../formats/byte-streams.ts";
import { mayBeIndex } from "../../formats/exports/indexes.ts";
import { isTar, SNIFF_BYTES, sniff } from "../../formats/sniff.ts";
import { FileFault, type HandedFile } from "./receive.ts";

export interface LocalFile {
  path: string;
  /** Changes whenever the file is written to. */
  version: string;
}

/**
 * The files at a path, which may be one file or a tree. Hidden entries and links to folders are passed over, and so
 * is `dataDir`, which holds other athletes' workouts. What cannot be read is listed too, and fails when it is opened.
 */
export async function* filesAt(path: string, dataDir: string): AsyncGenerator<LocalFile> {
  const stats = await stat(path).catch(() => null);
  if (stats?.isFile()) yield { path, version: versionOf(stats) };
  if (!stats?.isDirectory() || resolve(path) === dataDir) return;

  const entries = await readdir(path, { withFileTypes: true }).catch(() => null);
  if (!entries) yield { path, version: "" };
  for (const entry of entries?.sort((a, b) => (a.name < b.name ? -1 : 1)) ?? []) {
    const inner = join(path, entry.name);
    const leadsAway = entry.isSymbolicLink() && (await stat(inner).catch(() => null))?.isDirectory();
    if (!entry.name.startsWith(".") && !leadsAway) yield* filesAt(inner, dataDir);
  }
}

function versionOf({ size, mtimeMs }: Stats): string {
  return `${size} ${mtimeMs}`;
}

export function handOver(file: LocalFile, onFault?: (file: LocalFile) => void): HandedFile {
  async function* content(): AsyncGenerator<Buffer> {
    const stream = createReadStream(file.path);
    try {
      const { head, chunks } = await peek(stream[Symbol.asyncIterator]() as AsyncGenerator<Buffer, void>, SNIFF_BYTES);
      // A watch holds gigabytes of maps and music, which are not worth copying only to be skipped.
      if (sniff(head) === null && !isTar(head) && !mayBeIndex(file.path)) return;
      yield* chunks;
      if (versionOf(await stat(file.path)) !== file.version) throw new Error("It changed while it was being read.");
    } catch (error) {
      onFault?.(file);
      throw new FileFault(error instanceof Error ? error.message : String(error));
    } finally {
      stream.destroy();
    }
  }
  return { name: file.path, content: content() };
}
