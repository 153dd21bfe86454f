import { randomUUID } from "node:crypto";
import { MARKER_PREFIX } from "./installation.ts";
import type { Platform } from "./platform.ts";

/** Throws unless the database takes a write. The value changes, since SQLite skips a write that changes nothing. */
export async function probeDatabase({ db }: Platform): Promise<void> {
  await db.transact((tx) =>
    tx
      .updateTable("installation")
      .set((eb) => ({ probes: eb("probes", "+", 1) }))
      .execute(),
  );
}

/** As large as a workout, since a disk that is nearly full may still take a few bytes. */
const PROBE_BYTES = 256 * 1024;

/** Throws unless a file can be written, read and deleted. */
export async function probeFiles({ blobs }: Platform): Promise<void> {
  const key = `${MARKER_PREFIX}probe-${randomUUID()}`;
  const content = Buffer.alloc(PROBE_BYTES, key);
  await blobs.put(key, content);
  const read = await blobs.get(key).finally(() => blobs.delete(key));
  if (!read?.equals(content)) throw new Error("A file that was just written could not be read back.");
}
