import { crc32, deflateRawSync } from "node:zlib";

const STREAMED = 8;
const VERSION = 20;
const FIRST_OF_1980 = 0x21;

/** Little-endian fields, each with its length in bytes. */
function fields(...values: [value: number, bytes: number][]): Buffer {
  return Buffer.concat(
    values.map(([value, bytes]) => {
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );
}

/** A zip of one file as a server streams it: the entry's own header gives no sizes, which only follow the data. */
export function streamedZip(fileName: string, content: Uint8Array, deflate: boolean): Buffer {
  const name = Buffer.from(fileName);
  const data = deflate ? deflateRawSync(content) : content;
  const kind = fields([VERSION, 2], [STREAMED, 2], [deflate ? 8 : 0, 2], [0, 2], [FIRST_OF_1980, 2]);
  const sizes = fields([crc32(content), 4], [data.length, 4], [content.length, 4]);
  const lengths = fields([name.length, 2], [0, 2]);
  const mark = (signature: string): Buffer => Buffer.from(signature, "latin1");
  const entry = Buffer.concat([
    mark("PK\x03\x04"),
    kind,
    Buffer.alloc(12),
    lengths,
    name,
    data,
    mark("PK\x07\x08"),
    sizes,
  ]);
  const directory = Buffer.concat([
    mark("PK\x01\x02"),
    fields([VERSION, 2]),
    kind,
    sizes,
    lengths,
    Buffer.alloc(14),
    name,
  ]);
  const end = fields([0, 4], [1, 2], [1, 2], [directory.length, 4], [entry.length, 4], [0, 2]);
  return Buffer.concat([entry, directory, mark("PK\x05\x06"), end]);
}
