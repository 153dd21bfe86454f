import { pipeline, Readable } from "node:stream";
import { MessageChannel } from "node:worker_threads";
import { constants, crc32, createGunzip } from "node:zlib";
import type { Entry, ZipFile } from "yauzl";
import { startBreathing } from "./breathe.ts";
import { UnreadableFile } from "./errors.ts";
import { LIMITS, limitBytes } from "./limits.ts";

export type Chunks = AsyncIterable<Buffer>;

export const CHUNK_BYTES = 64 * 1024;
/** Each piece waits for a turn of the event loop, which is long on a busy server. */
const GUNZIPPED_AT_ONCE = 4 * CHUNK_BYTES;
const LARGE_BYTES = 16 * 2 ** 20;
const WORTH_FREEING_BYTES = 2 ** 19;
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
  let head: Buffer = Buffer.alloc(0);
  while (head.length < bytes) {
    const next = await source.next();
    if (next.done) break;
    head = head.length > 0 ? Buffer.concat([head, next.value]) : next.value;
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
  let large: Buffer | undefined;
  let length = 0;
  for await (const chunk of chunks) {
    limitBytes(length + chunk.length, LIMITS.fileBytes, "The unpacked file");
    // Room that is never written takes no memory, and this way a large file is not held twice.
    if (!large && length > LARGE_BYTES) large = await copied(parts.splice(0), LIMITS.fileBytes);
    if (large) chunk.copy(large, length);
    else parts.push(chunk);
    length += chunk.length;
  }
  return large?.subarray(0, length) ?? copied(parts, length);
}

/** Into a buffer of its own. `Buffer.concat` would hold the event loop for the whole copy. */
export async function copied(parts: Uint8Array[], room: number): Promise<Buffer<ArrayBuffer>> {
  const breathe = startBreathing();
  const whole = Buffer.allocUnsafeSlow(room);
  let at = 0;
  for (const part of parts) {
    for (let from = 0; from < part.length; from += 16 * CHUNK_BYTES) {
      whole.set(part.subarray(from, from + 16 * CHUNK_BYTES), at + from);
      await breathe();
    }
    at += part.length;
  }
  return whole;
}

/**
 * Frees a large file's memory now, and leaves every view of it empty. A collection may not come before many more
 * are read. Node 20 has no `ArrayBuffer.transfer`, but what is sent to a closed port is freed too.
 */
export function release({ buffer }: Uint8Array): void {
  if (!(buffer instanceof ArrayBuffer) || buffer.byteLength < WORTH_FREEING_BYTES) return;
  const { port1 } = new MessageChannel();
  port1.close();
  port1.postMessage(null, [buffer]);
}

/** A stream that is cut short gives what it holds. */
export async function* gunzipped(chunks: Chunks): Chunks {
  const gunzip = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: GUNZIPPED_AT_ONCE });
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
