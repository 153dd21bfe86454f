import { pipeline, Readable, type Transform } from "node:stream";
import { constants, createGunzip, createInflateRaw, gunzipSync, inflateRawSync, type ZlibOptions } from "node:zlib";
import { CHUNK_BYTES, type Chunks, peek } from "./byte-streams.ts";
import { UnreadableFile } from "./errors.ts";
import { LIMITS } from "./limits.ts";

/**
 * Up to these sizes a file is inflated in one call, which takes a few milliseconds at most. A stream would cost more
 * than the inflating does, and each of its pieces waits for a turn of the event loop, which is long on a busy server.
 */
const AT_ONCE = { packed: 2 ** 19, unpacked: 4 * 2 ** 20 };
const STREAMED = { chunkSize: 4 * CHUNK_BYTES };
/** These cannot hold more than about 4 MiB either. */
const PART_BYTES = 4096;
/** Below this size no ratio is suspicious. */
const HARMLESS_BYTES = 32 * 2 ** 20;

/** A stream that is cut short gives what it holds. */
export async function* gunzipped(source: Chunks): Chunks {
  const options = { finishFlush: constants.Z_SYNC_FLUSH };
  const { head, chunks } = await peek(source, AT_ONCE.packed);
  // A gzip ends with the size of what it holds.
  const whole = head.length >= 4 && atOnce(gunzipSync, head, head.readUInt32LE(head.length - 4), options);
  if (whole) return yield whole;

  const gunzip = createGunzip({ ...options, ...STREAMED });
  let unpacked = 0;
  for await (const chunk of through(gunzip, chunks)) {
    unpacked += chunk.length;
    refuseBomb(unpacked, gunzip.bytesWritten);
    yield chunk;
  }
}

/** What a gzip's first few bytes hold. */
export async function* gunzippedPart(head: Buffer): Chunks {
  yield gunzipSync(head.subarray(0, PART_BYTES), { finishFlush: constants.Z_SYNC_FLUSH });
}

/** Of a zip's entry, which claims these sizes. */
export async function* inflated(source: Chunks, sizes: { compressedSize: number; uncompressedSize: number }): Chunks {
  if (sizes.compressedSize >= AT_ONCE.packed) return yield* through(createInflateRaw(STREAMED), source);
  const { head, chunks } = await peek(source, AT_ONCE.packed);
  const whole = atOnce(inflateRawSync, head, sizes.uncompressedSize);
  if (whole) yield whole;
  else yield* through(createInflateRaw(STREAMED), chunks);
}

/** Null if it is too large, or not what it claims. A stream then gives what can be had, and the cause. */
function atOnce(inflate: typeof gunzipSync, packed: Buffer, claimed: number, options?: ZlibOptions): Buffer | null {
  if (packed.length >= AT_ONCE.packed || claimed > AT_ONCE.unpacked) return null;
  // With a byte to spare, zlib fills one buffer and asks for no other.
  const room = Math.max(claimed + 1, constants.Z_MIN_CHUNK);
  try {
    return inflate(packed, { ...options, chunkSize: room, maxOutputLength: room });
  } catch {
    return null;
  }
}

async function* through(inflater: Transform, chunks: Chunks): Chunks {
  // A failure reaches the reader through `inflater`, so the callback has nothing to do.
  yield* pipeline(Readable.from(chunks, { objectMode: false }), inflater, () => {});
}

export function refuseBomb(unpacked: number, packed: number): void {
  if (unpacked > HARMLESS_BYTES && unpacked > packed * LIMITS.unpackedRatio) {
    throw new UnreadableFile("too-large", `The file unpacks to more than ${LIMITS.unpackedRatio} times its size.`);
  }
}
