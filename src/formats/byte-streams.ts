import { MessageChannel } from "node:worker_threads";
import { startBreathing } from "./breathe.ts";
import { LIMITS, limitBytes } from "./limits.ts";

export type Chunks = AsyncGenerator<Buffer, void>;

/** The most that a store gives at a time. A larger chunk has been inflated or joined, and is its reader's to keep. */
export const CHUNK_BYTES = 64 * 1024;
const LARGE_BYTES = 16 * 2 ** 20;
const WORTH_FREEING_BYTES = 2 ** 19;

export async function* inChunks(buffer: Buffer, bytes = CHUNK_BYTES): Chunks {
  for (let at = 0; at < buffer.length; at += bytes) yield buffer.subarray(at, at + bytes);
}

/** Reads at least `bytes` ahead, if there are that many. `chunks` still gives the whole stream. */
export async function peek(source: Chunks, bytes: number): Promise<{ head: Buffer; chunks: Chunks }> {
  const parts: Buffer[] = [];
  for (let length = 0; length < bytes; ) {
    const next = await source.next();
    if (next.done) break;
    parts.push(next.value);
    length += next.value.length;
  }
  const head = parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts);
  async function* whole(): Chunks {
    yield head;
    yield* source;
  }
  return { head, chunks: whole() };
}

/** The first `bytes`, if there are that many. Nothing more is read. */
export async function headOf(chunks: Chunks, bytes: number): Promise<Buffer> {
  const { head } = await peek(chunks, bytes).finally(() => chunks.return());
  return head.subarray(0, bytes);
}

/** In a buffer of its own. */
export async function collect(chunks: AsyncIterable<Buffer>): Promise<Buffer> {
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
  const [only] = parts;
  if (only?.length === length && length > CHUNK_BYTES && only.buffer.byteLength <= length + 1) return only;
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
