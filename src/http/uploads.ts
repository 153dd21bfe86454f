import { createHash } from "node:crypto";
import type { FastifyRequest } from "fastify";
import { type Clock, MINUTE, SECOND } from "../platform/clock.ts";
import type { HandedFile } from "../sync/imports/receive.ts";
import { syncRefusal } from "../sync/refusals.ts";

const MOST_FILES = 10_000;
/** Only the time spent waiting for the sender counts, not that spent storing what came. */
const LONGEST_SILENCE_MS = MINUTE;

/** The files of a multipart body, as they stream in. */
export interface Upload {
  files: AsyncGenerator<HandedFile>;
  /** Of the names and bytes read so far. The form's boundary, which changes from one try to the next, is left out. */
  digest(): string;
}

export function uploadIn(request: FastifyRequest, accepted: boolean, clock: Clock): Upload {
  const all = createHash("sha256");

  async function* hashed(name: string, content: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    const one = createHash("sha256");
    for await (const chunk of content) {
      one.update(chunk);
      yield chunk;
    }
    all.update(name).update(one.digest());
  }

  async function* files(): AsyncGenerator<HandedFile> {
    if (!accepted || !request.isMultipart()) return;
    // The size is checked over all the files together, as they are stored.
    const limits = { fileSize: Number.MAX_SAFE_INTEGER, files: MOST_FILES, parts: MOST_FILES + 10, fields: 10 };
    for await (const part of fromClient(request.files({ limits, preservePath: true }), clock)) {
      const name = part.filename || "file";
      yield { name, content: hashed(name, fromClient(part.file, clock)) };
    }
  }

  return { files: files(), digest: () => all.copy().digest("hex") };
}

async function* fromClient<Item>(body: AsyncIterable<Item>, clock: Clock): AsyncGenerator<Item> {
  const items = body[Symbol.asyncIterator]();
  for (;;) {
    const heard = new AbortController();
    const silence = clock.sleep(LONGEST_SILENCE_MS, heard.signal);
    const next = await Promise.race([items.next().catch(refuse), silence]).finally(() => heard.abort(null));
    if (!next) throw syncRefusal("uploadStalled", { seconds: LONGEST_SILENCE_MS / SECOND });
    if (next.done) return;
    yield next.value;
  }
}

/** Whatever goes wrong in reading the body is the sender's to put right, and no fault of this server's. */
function refuse(error: unknown): never {
  if (error instanceof Error && "statusCode" in error && error.statusCode === 413) {
    throw syncRefusal("tooManyFiles", { most: MOST_FILES });
  }
  throw syncRefusal("uploadCutShort");
}
