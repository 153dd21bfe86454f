import { UnreadableFile } from "../../formats/errors.ts";
import { unpack } from "../../formats/unpack.ts";
import { MINUTE, SECOND } from "../../platform/clock.ts";
import type { Platform } from "../../platform/platform.ts";
import { digestFound } from "../decoding/decode.ts";
import { filesAt, type LocalFile } from "./local-files.ts";

export const STILL_MS = SECOND;
/** A copy can stall, and a file that is cut short looks just like one that is stalled. */
const STILL_IF_INCOMPLETE_MS = MINUTE;

export interface Watch {
  /** The files that are new or changed since they were last returned, and no longer being written. */
  look(): Promise<LocalFile[]>;
  /** Has a file that could not be read returned again later. */
  retry(file: LocalFile): void;
}

/**
 * Polls, since a change of mount raises no event. What it has seen is remembered while a path is away, so a watch
 * that is plugged in again gives only its new files.
 */
export function watchPaths(
  { clock, threads }: Pick<Platform, "clock" | "threads">,
  paths: string[],
  dataDir: string,
): Watch {
  const seen = new Map<string, { version: string; dueAt: number; checked: boolean }>();

  async function isReady({ path, version }: LocalFile): Promise<boolean> {
    const known = seen.get(path);
    if (known?.version !== version) {
      seen.set(path, { version, dueAt: clock.now() + STILL_MS, checked: false });
      return false;
    }
    if (clock.now() < known.dueAt) return false;
    const ready = known.checked || (await looksComplete(threads, path));
    const dueAt = ready ? Number.POSITIVE_INFINITY : clock.now() + STILL_IF_INCOMPLETE_MS;
    seen.set(path, { version, dueAt, checked: true });
    return ready;
  }

  return {
    async look() {
      const ready: LocalFile[] = [];
      for (const path of paths) {
        for await (const file of filesAt(path, dataDir)) if (await isReady(file)) ready.push(file);
      }
      return ready;
    },
    retry: ({ path, version }) =>
      void seen.set(path, { version, dueAt: clock.now() + STILL_IF_INCOMPLETE_MS, checked: false }),
  };
}

/** The first entry is enough: a zip has none until its end is written. */
async function looksComplete(threads: Platform["threads"], path: string): Promise<boolean> {
  try {
    for await (const entry of unpack(path)) {
      // Too little of it may be written yet to tell its format.
      if (entry.kind === "skipped") return !/\.(fit|tcx|gpx|gz|zip)$/i.test(entry.path);
      if (entry.kind === "refused") return entry.error.reason === "password";
      const [first] = await digestFound({ threads }, entry.bytes);
      return !first?.damaged;
    }
    return true;
  } catch (error) {
    return error instanceof UnreadableFile && error.reason === "not-a-workout";
  }
}
