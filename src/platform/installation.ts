import { randomUUID } from "node:crypto";
import { opens } from "./cipher.ts";
import type { Queries } from "./db/database.ts";
import type { Tables } from "./db/schema/tables.ts";
import type { Platform } from "./platform.ts";

export const MARKER_PREFIX = "installation/";

/** The first process records its secret and blob store. Any other is told how its own differ, if they do. */
export async function joinInstallation(deps: Platform): Promise<string[]> {
  const { markerKey, secretCheck } =
    (await deps.db.selectFrom("installation").selectAll().executeTakeFirst()) ?? (await found(deps));
  const problems: string[] = [];
  if (!opens(deps.cipher, secretCheck)) {
    problems.push(
      "LAPWING_SECRET is not the secret of this database. Give every process the same one: if none was ever set, it " +
        'is in the file "secret" in the first data directory. To change it, set the old one as LAPWING_PREVIOUS_SECRET.',
    );
  }
  if ((await deps.blobs.get(markerKey).catch(unreachable)) === null) {
    problems.push(
      `This database's files are kept somewhere else: there is no ${markerKey} here. Give every process the same ` +
        "LAPWING_S3_BUCKET, or on one machine the same LAPWING_DATA_DIR. To move them, copy every file across first.",
    );
  }
  return problems;
}

/** The marker is written first, so that whoever can read the row can find it. */
async function found({
  db,
  blobs,
  cipher,
}: Platform): Promise<Pick<Tables["installation"], "markerKey" | "secretCheck">> {
  const markerKey = MARKER_PREFIX + randomUUID();
  await blobs.put(markerKey, Buffer.from("Lapwing knows its files by this one. Keep it.\n")).catch(unreachable);
  const winner = await db
    .insertInto("installation")
    .values({ one: 1, markerKey, secretCheck: cipher.seal("lapwing"), epoch: randomUUID() })
    .onConflict((row) => row.column("one").doUpdateSet({ one: 1 }))
    .returningAll()
    .executeTakeFirstOrThrow();
  if (winner.markerKey !== markerKey) await blobs.delete(markerKey);
  return winner;
}

/** A position in the log means something only within its epoch, which began at `epochFrom`. */
export function currentEpoch(db: Queries): Promise<{ epoch: string; epochFrom: number }> {
  return db.selectFrom("installation").select(["epoch", "epochFrom"]).executeTakeFirstOrThrow();
}

/** More events than any installation writes in a millisecond, on average. Positions still have 15 digits at most. */
const POSITIONS_PER_MS = 100;
/** For a clock that is behind. */
const LEAST_LEAP = 1e9;

/**
 * Moves the event log past every position that the original can have given since its backup, or an earlier restore of
 * the same backup. Only the time can tell that, as neither leaves a trace here.
 */
export async function beginEpoch(tx: Queries, now: number): Promise<void> {
  const { position } = await tx
    .selectFrom("eventCursors")
    .select("position")
    .where("name", "=", "head")
    .forUpdate()
    .executeTakeFirstOrThrow();
  const epochFrom = Math.max(position + LEAST_LEAP, now * POSITIONS_PER_MS);
  // A reader that had seen everything still has.
  await tx.updateTable("eventCursors").set({ position: epochFrom }).where("position", "=", position).execute();
  await tx.updateTable("installation").set({ epoch: randomUUID(), epochFrom }).execute();
}

function unreachable(cause: unknown): never {
  throw new Error(`The file store (LAPWING_S3_BUCKET, or else LAPWING_DATA_DIR) cannot be used. ${cause}`, { cause });
}
