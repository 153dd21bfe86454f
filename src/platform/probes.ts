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

/** Throws unless a file can be written, read and deleted. */
export async function probeFiles({ blobs }: Platform): Promise<void> {
  const key = `${MARKER_PREFIX}probe-${randomUUID()}`;
  await blobs.put(key, Buffer.from(key));
  const read = await blobs.get(key).finally(() => blobs.delete(key));
  if (read?.toString() !== key) throw new Error("A file that was just written could not be read back.");
}
