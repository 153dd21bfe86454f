import { createHash } from "node:crypto";
import type { FastifyRequest } from "fastify";
import type { HandedFile } from "../sync/imports/receive.ts";
import { syncRefusal } from "../sync/refusals.ts";

const MOST_FILES = 10_000;

/** The files of a multipart body, as they stream in. */
export interface Upload {
  files: AsyncGenerator<HandedFile>;
  /** Of the names and bytes read so far. The form's boundary, which changes from one try to the next, is left out. */
  digest(): string;
}

export function uploadIn(request: FastifyRequest, accepted: boolean): Upload {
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
    for await (const part of fromClient(request.files({ limits }))) {
      const name = part.filename || "file";
      yield { name, content: hashed(name, fromClient(part.file)) };
    }
  }

  return { files: files(), digest: () => all.copy().digest("hex") };
}

/** Whatever goes wrong in reading the body is the sender's to put right, and no fault of this server's. */
async function* fromClient<Item>(body: AsyncIterable<Item>): AsyncGenerator<Item> {
  try {
    yield* body;
  } catch (error) {
    if (error instanceof Error && "statusCode" in error && error.statusCode === 413) {
      throw syncRefusal("tooManyFiles", { most: MOST_FILES });
    }
    throw syncRefusal("uploadCutShort");
  }
}
