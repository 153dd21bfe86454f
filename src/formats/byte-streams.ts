import { pipeline, Readable } from "node:stream";
import { constants, crc32, createGunzip } from "node:zlib";
import type { Entry, ZipFile } from "yauzl";
import { startBreathing } from "./breathe.ts";
import { UnreadableFile } from "./errors.ts";
import { LIMITS, limitBytes } from "./limits.ts";

export type Chunks = AsyncIterable<Buffer>;

export const CHUNK_BYTES = 64 * 1024;
/** Below this size no ratio is suspicious. */
const HARMLESS_BYTES = 32 * 2 ** 20;
/** Stored, and Deflate. */
const READABLE_METHODS = [0, 8];

export async function* inChunks(buffer: Buffer): Chunks {
  for (let at = 0; at < buffer.length; at += CHUNK_BYTES) yield buffer.subarray(at, at + CHUNK_BYTES);
}

/** Reads at least `bytes` ahead, if there are that many. `chunks` still gives the whole stream. */
export async function peek(
  source: AsyncGenerator<Buffer, void>,
  bytes: number,
): Promise<{ head: Buffer; chunks: Chunks }> {
  let head = Buffer.alloc(0);
  while (head.length < bytes) {
    const next = await source.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* whole(): Chunks {
    yield head;
    yield* source;
  }
  return { head, chunks: whole() };
}

/** The first `bytes` at least, if there are that many. Nothing more is read. */
export async function headOf(chunks: Chunks, bytes: number): Promise<Buffer> {
  let head = Buffer.alloc(0);
  for await (const chunk of chunks) {
    head = Buffer.concat([head, chunk]);
    if (head.length >= bytes) break;
  }
  return head;
}

export async function collect(chunks: Chunks): Promise<Buffer> {
  const parts: Buffer[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    length += chunk.length;
    limitBytes(length, LIMITS.fileBytes, "The unpacked file");
    parts.push(chunk);
  }
  // `Buffer.concat` would hold the event loop for the whole copy.
  const breathe = startBreathing();
  const whole = Buffer.allocUnsafeSlow(length);
  let at = 0;
  for (const part of parts) {
    at += part.copy(whole, at);
    await breathe();
  }
  return whole;
}

/** A stream that is cut short gives what it holds. */
export async function* gunzipped(chunks: Chunks): Chunks {
  const gunzip = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: CHUNK_BYTES });
  let unpacked = 0;
  // A failure reaches the loop through `gunzip`, so the callback has nothing to do.
  for await (const chunk of pipeline(Readable.from(chunks, { objectMode: false }), gunzip, () => {})) {
    unpacked += chunk.length;
    refuseBomb(unpacked, gunzip.bytesWritten);
    yield chunk;
  }
}

/** Trusts none of the entry's own claims, and checks its CRC, which yauzl does not. */
export async function* unzipped(zip: ZipFile, entry: Entry): Chunks {
  if (entry.isEncrypted()) throw passwordNeeded();
  if (!READABLE_METHODS.includes(entry.compressionMethod)) {
    const message = "The zip is packed by a method other than Deflate, as Windows does above 2 GB. Unpack it first.";
    throw new UnreadableFile("unknown-format", message);
  }
  let unpacked = 0;
  let crc = 0;
  for await (const chunk of await zip.openReadStreamPromise(entry)) {
    unpacked += chunk.length;
    crc = crc32(chunk, crc);
    refuseBomb(unpacked, entry.compressedSize);
    yield chunk;
  }
  if (crc !== entry.crc32) throw new UnreadableFile("corrupt", "The zip entry's checksum does not match.");
}

export function passwordNeeded(): UnreadableFile {
  return new UnreadableFile("password", "The zip is protected by a password. Unpack it first.");
}

function refuseBomb(unpacked: number, packed: number): void {
  if (unpacked > HARMLESS_BYTES && unpacked > packed * LIMITS.unpackedRatio) {
    throw new UnreadableFile("too-large", `The file unpacks to more than ${LIMITS.unpackedRatio} times its size.`);
  }
}
