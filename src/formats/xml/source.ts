import { TextDecoder } from "node:util";
import type { Breathe } from "../breathe.ts";
import { CHUNK_BYTES, type Chunks, collect } from "../byte-streams.ts";
import { encodingByMark } from "../sniff.ts";

/** A byte-order mark outranks the declaration, so this does not look past one. */
const DECLARED_ENCODING = /^\s*<\?xml\s[^>]*encoding\s*=\s*["']([^"']+)/;
/** In any other encoding, a byte that looks like markup is markup. */
const UNLIKE_ASCII = /^(utf-16|iso-2022)/;

/** A document's bytes. Only the few pieces that a reader wants as strings are ever decoded. */
export class Source {
  readonly bytes: Buffer;
  private readonly view: DataView;
  private readonly decoder: TextDecoder;

  constructor({ buffer, byteOffset, length }: Uint8Array, encoding: string) {
    this.bytes = Buffer.from(buffer, byteOffset, length);
    this.view = new DataView(buffer, byteOffset, length);
    this.decoder = new TextDecoder(encoding, { ignoreBOM: true });
  }

  decode(from: number, to: number): string {
    // Unless it streams, Node 20 reads windows-1252 as if it were ISO-8859-1.
    return this.decoder.decode(this.bytes.subarray(from, to), { stream: true }) + this.decoder.decode();
  }

  /** The same string for the same bytes. It is quicker to make than their text. */
  keyOf(from: number, to: number): string {
    return this.bytes.toString("latin1", from, to);
  }

  /** Whether the `length` bytes at `earlier` come again at `at`. */
  repeats(earlier: number, at: number, length: number): boolean {
    const { bytes, view } = this;
    if (at + length > bytes.length) return false;
    if (length < 4) {
      for (let same = 0; same < length; same++) if (bytes[at + same] !== bytes[earlier + same]) return false;
      return true;
    }
    // By words, the last of which may overlap the one before.
    const last = length - 4;
    for (let same = 0; same < last; same += 4)
      if (view.getInt32(at + same, true) !== view.getInt32(earlier + same, true)) return false;
    return view.getInt32(at + last, true) === view.getInt32(earlier + last, true);
  }

  /** As `line:column`, with the column in bytes. */
  placeOf(at: number): string {
    let line = 1;
    let lineStart = 0;
    for (let next = 1; next <= at; next++) {
      if (this.bytes[next - 1] !== 0x0a) continue;
      line++;
      lineStart = next;
    }
    return `${line}:${at - lineStart + 1}`;
  }
}

export async function sourceOf(bytes: Uint8Array, breathe: Breathe): Promise<Source> {
  const encoding = encodingByMark(bytes) ?? declaredEncoding(bytes);
  if (!UNLIKE_ASCII.test(encoding)) return new Source(bytes, encoding);
  return new Source(await collect(asUtf8(bytes, encoding, breathe)), "utf-8");
}

async function* asUtf8(bytes: Uint8Array, encoding: string, breathe: Breathe): Chunks {
  const decoder = new TextDecoder(encoding);
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    yield Buffer.from(decoder.decode(bytes.subarray(at, at + CHUNK_BYTES), { stream: true }));
    await breathe();
  }
}

/** UTF-8, unless the file declares another encoding that it can be in. */
function declaredEncoding(bytes: Uint8Array): string {
  const declared = DECLARED_ENCODING.exec(String.fromCharCode(...bytes.subarray(0, 256)))?.[1];
  try {
    const { encoding } = new TextDecoder(declared);
    // .NET declares UTF-16 in text that is then saved as UTF-8. In real UTF-16 the pattern would not have matched.
    return encoding.startsWith("utf-16") ? "utf-8" : encoding;
  } catch {
    // Only names depend on the encoding, so one that nobody knows is no reason to lose the workout.
    return "utf-8";
  }
}
