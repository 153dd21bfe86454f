import { randomUUID } from "node:crypto";
import { type FileHandle, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Lends a temporary file, for an archive that comes as a stream and has to be read by jumping about. */
export async function* withSpool<Item>(use: (spool: FileHandle) => AsyncIterable<Item>): AsyncGenerator<Item> {
  const name = join(tmpdir(), `lapwing-${randomUUID()}`);
  const spool = await open(name, "wx+", 0o600);
  try {
    // An open file with no name is gone even if this process is killed.
    await rm(name);
    yield* use(spool);
  } finally {
    await spool.close();
  }
}
