import { randomUUID } from "node:crypto";
import { type FileHandle, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Member } from "./members.ts";

/** A temporary file, for an archive that comes as a stream and has to be read by jumping about. */
export async function openSpool(): Promise<FileHandle> {
  const name = join(tmpdir(), `lapwing-${randomUUID()}`);
  const spool = await open(name, "wx+", 0o600);
  // An open file with no name is gone even if this process is killed.
  await rm(name).catch(async (error: unknown) => {
    await spool.close();
    throw error;
  });
  return spool;
}

/** A whole archive that has been set down. */
interface Spooled {
  spool: FileHandle;
  members: Member[];
}

/** Long enough for another import to have its slice in between. */
const KEPT_MS = 10 * 60_000;

/** By their place in the walk. All are one owner's, so that waiting imports cannot fill the disk. */
const kept = new Map<string, Spooled & { owner: string; expiry: NodeJS.Timeout }>();

/** Keeps it for the owner's next walk, or else closes it. */
export async function keepSpool(owner: string, place: string, { spool, members }: Spooled): Promise<void> {
  if (kept.has(place) || [...kept.values()].some((other) => other.owner !== owner)) return spool.close();
  const expiry = setTimeout(() => {
    kept.delete(place);
    spool.close().catch(() => {});
  }, KEPT_MS).unref();
  kept.set(place, { spool, members, owner, expiry });
}

/** The caller closes it, or has it kept again. */
export function takeSpool(owner: string, place: string): Spooled | undefined {
  const found = kept.get(place);
  if (found?.owner !== owner) return undefined;
  clearTimeout(found.expiry);
  kept.delete(place);
  return found;
}
