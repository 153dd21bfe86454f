import type { FileHandle } from "node:fs/promises";
import { Readable } from "node:stream";
import yauzl from "yauzl";
import { CHUNK_BYTES, type Chunks, inChunks } from "./byte-streams.ts";

/** Bytes that can be read from any place, wherever they are stored. */
export interface Ranges {
  size: number;
  /** From `start` up to, and not including, `end`. */
  read(start: number, end: number): Chunks;
}

export function rangesOfBytes(bytes: Uint8Array): Ranges {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return { size: buffer.length, read: (start, end) => inChunks(buffer.subarray(start, end)) };
}

export async function rangesOfFile(file: FileHandle): Promise<Ranges> {
  async function* read(start: number, end: number): Chunks {
    for (let at = start; at < end; ) {
      const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - at));
      const { bytesRead } = await file.read(chunk, 0, chunk.length, at);
      if (bytesRead === 0) return;
      at += bytesRead;
      yield chunk.subarray(0, bytesRead);
    }
  }
  return { size: (await file.stat()).size, read };
}

/** yauzl takes such a source only as a subclass of its own. */
export class RangeReader extends yauzl.RandomAccessReader {
  readonly #read: Ranges["read"];

  constructor(read: Ranges["read"]) {
    super();
    this.#read = read;
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(this.#read(start, end), { objectMode: false });
  }

  /** yauzl's own version builds four streams for each of the several small reads that an entry takes. */
  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null) => void,
  ): void {
    const fill = async (): Promise<void> => {
      let at = offset;
      for await (const chunk of this.#read(position, position + length)) at += chunk.copy(buffer, at);
      if (at - offset < length) throw new Error("unexpected end of file");
    };
    fill().then(() => done(null), done);
  }
}
