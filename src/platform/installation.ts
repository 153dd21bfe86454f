import { randomUUID } from "node:crypto";
import { opens } from "./cipher.ts";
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
async function found({ db, blobs, cipher }: Platform): Promise<Omit<Tables["installation"], "probes">> {
  const markerKey = MARKER_PREFIX + randomUUID();
  await blobs.put(markerKey, Buffer.from("Lapwing knows its files by this one. Keep it.\n")).catch(unreachable);
  const winner = await db
    .insertInto("installation")
    .values({ one: 1, markerKey, secretCheck: cipher.seal("lapwing") })
    .onConflict((row) => row.column("one").doUpdateSet({ one: 1 }))
    .returningAll()
    .executeTakeFirstOrThrow();
  if (winner.markerKey !== markerKey) await blobs.delete(markerKey);
  return winner;
}

function unreachable(cause: unknown): never {
  throw new Error(`The file store (LAPWING_S3_BUCKET, or else LAPWING_DATA_DIR) cannot be used. ${cause}`, { cause });
}
