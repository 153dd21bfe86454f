import { getAthlete, lockAthlete } from "../../athletes/athletes.ts";
import { LIMITS } from "../../formats/limits.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import type { Platform } from "../../platform/platform.ts";
import { syncRefusal } from "../refusals.ts";
import { advanceImport, displayable, type ImportRow, type ImportView, NO_FILES } from "./imports.ts";
import { BLOCK_BYTES, type IncomingWriter, incomingPrefix, type Upload, writeIncoming } from "./incoming.ts";
import { unpackJob } from "./unpack-job.ts";

export interface HandedFile {
  name: string;
  content: AsyncIterable<Buffer>;
}

/** Thrown by a file's content to fail that file alone. Any other error refuses all the files. */
export class FileFault extends Error {}

export function checkUploadSize(bytes: number): void {
  if (bytes <= LIMITS.archiveBytes) return;
  throw syncRefusal("uploadTooLarge", { gib: LIMITS.archiveBytes / 2 ** 30 });
}

/** Streams the files to the blob store, and resolves once they and the job that will unpack them are durable. */
export async function receiveFiles(
  deps: Platform,
  athleteId: string,
  files: AsyncIterable<HandedFile> | Iterable<HandedFile>,
): Promise<ImportView> {
  const key = { athleteId, importId: deps.newId() };
  const row: ImportRow = {
    id: key.importId,
    athleteId,
    name: "",
    state: "receiving",
    place: "null",
    unpacked: 0,
    counts: JSON.stringify(NO_FILES),
    createdAt: deps.clock.now(),
    announcedAt: 0,
    finishedAt: null,
    failedAt: null,
  };
  // The row comes first, so that the bytes can be found and swept away if this process dies.
  await deps.db.transact(async (tx) => {
    await lockAthlete(tx, athleteId);
    await tx
      .insertInto("imports")
      .values({ ...row, uploads: "[]", blockBytes: BLOCK_BYTES })
      .execute();
  });

  let uploads: Upload[];
  try {
    uploads = await write(writeIncoming(deps, key), files);
    // An erasure that began meanwhile may have swept before these bytes were written.
    await getAthlete(deps.db, athleteId);
  } catch (error) {
    await deps.blobs.deleteAll(incomingPrefix(key));
    await deps.db.deleteFrom("imports").where("id", "=", row.id).execute();
    throw error;
  }
  return deps.db.transact(async (tx) => {
    await lockAthlete(tx, athleteId);
    await enqueue(deps, tx, [unpackJob(key)]);
    return advanceImport(deps, tx, row, {
      name: nameOf(uploads),
      state: "unpacking",
      uploads: JSON.stringify(uploads),
    });
  });
}

/** The folder that they share, if they do: the first file of an unpacked export may be a medical record. */
function nameOf(uploads: Upload[]): string {
  const [first = [], ...others] = uploads.map(({ name }) => name.split(/[/\\]/));
  const parting = first.findIndex((part, at) => others.some((other) => other[at] !== part));
  return first.slice(0, parting > 0 ? parting : undefined).join("/") || "/";
}

async function write(
  incoming: IncomingWriter,
  files: AsyncIterable<HandedFile> | Iterable<HandedFile>,
): Promise<Upload[]> {
  const uploads: Upload[] = [];
  for await (const { name, content } of files) {
    const upload: Upload = { name: displayable(name), offset: incoming.written(), bytes: 0 };
    uploads.push(upload);
    try {
      for await (const chunk of content) {
        checkUploadSize(incoming.written() + chunk.length);
        await incoming.write(chunk);
        upload.bytes += chunk.length;
      }
    } catch (error) {
      if (!(error instanceof FileFault)) throw error;
      upload.fault = error.message;
    }
  }
  if (uploads.length === 0) throw syncRefusal("noFiles");
  await incoming.end();
  return uploads;
}
