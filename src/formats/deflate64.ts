import { Reader, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";
import type { Entry } from "yauzl";
import { startBreathing } from "./breathe.ts";
import { type Chunks, collect } from "./byte-streams.ts";
import { limitBytes } from "./limits.ts";
import type { Ranges } from "./ranges.ts";

// Windows packs large zips with Deflate64, which Node's zlib cannot read. zip.js can, but only from a zip, whose whole
// list of files it would hold. So it is shown each entry as a zip of its own.

/** zip.js inflates each piece whole, and one can grow twenty thousand times. */
const PIECE_BYTES = 4096;
/** The most that a zip's plain header can state. */
const MOST_BYTES = 2 ** 32 - 2;

type Sizes = Pick<Entry, "compressedSize" | "uncompressedSize">;

export async function* inflated64(packed: Ranges, sizes: Sizes): Chunks {
  limitBytes(Math.max(packed.size + PIECE_BYTES, sizes.uncompressedSize), MOST_BYTES, "The Deflate64 entry");
  const options = { useWebWorkers: false, chunkSize: PIECE_BYTES };
  const [entry] = await new ZipReader(new LoneEntry(packed, sizes), options).getEntries();
  if (!entry || entry.directory) throw new Error("The entry cannot be found.");

  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const writing = entry.getData(writable, { ...options, preventClose: true });
  // A failure reaches the loop through `readable`.
  writing
    .then(
      () => writable.close(),
      (error: unknown) => writable.abort(error),
    )
    .catch(() => {});
  const breathe = startBreathing();
  for await (const chunk of readable) {
    yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    await breathe();
  }
}

/** zip.js takes a source only as a subclass of its own. */
class LoneEntry extends Reader<Ranges> {
  readonly #packed: Ranges;
  readonly #before: Buffer;
  readonly #after: Buffer;

  constructor(packed: Ranges, sizes: Sizes) {
    super(packed);
    this.#packed = packed;
    [this.#before, this.#after] = recordsAround(sizes);
    this.size = this.#before.length + packed.size + this.#after.length;
  }

  override async readUint8Array(start: number, length: number): Promise<Uint8Array> {
    const within = (at: number, size: number): [number, number] => [
      Math.min(Math.max(start - at, 0), size),
      Math.min(Math.max(start + length - at, 0), size),
    ];
    const [before, packed, after] = [this.#before, this.#packed, this.#after];
    const parts = [
      before.subarray(...within(0, before.length)),
      await collect(packed.read(...within(before.length, packed.size))),
      after.subarray(...within(before.length + packed.size, after.length)),
    ];
    return new Uint8Array(Buffer.concat(parts));
  }
}

/** A local header, and then a directory of one nameless entry with its end. */
function recordsAround({ compressedSize, uncompressedSize }: Sizes): [before: Buffer, after: Buffer] {
  const [local, central, end] = [Buffer.alloc(30), Buffer.alloc(46), Buffer.alloc(22)];
  local.write("PK\x03\x04");
  local.writeUInt16LE(9, 8);
  local.writeUInt32LE(compressedSize, 18);
  local.writeUInt32LE(uncompressedSize, 22);
  central.write("PK\x01\x02");
  local.copy(central, 6, 4);
  end.write("PK\x05\x06\0\0\0\0\x01\0\x01\0");
  end.writeUInt32LE(central.length, 12);
  end.writeUInt32LE(local.length + compressedSize, 16);
  return [local, Buffer.concat([central, end])];
}
