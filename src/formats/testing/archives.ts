import { buffer } from "node:stream/consumers";
import { pack } from "tar-stream";

/** With a link and a twin of macOS before the entries. */
export function tarFile(entries: Record<string, Uint8Array | string>): Promise<Buffer> {
  const tar = pack();
  tar.entry({ name: "link.fit", type: "symlink", linkname: "1.fit" });
  tar.entry({ name: "./._1.fit" }, Buffer.alloc(0));
  for (const [name, content] of Object.entries(entries)) tar.entry({ name }, Buffer.from(content));
  tar.finalize();
  return buffer(tar as AsyncIterable<Buffer>);
}

/** One block with the fixed codes: each byte, then 50,000 more of the last, which is a length that Deflate lacks. */
export function deflate64(bytes: Uint8Array): Buffer {
  const code = (value: number, width: number): string => value.toString(2).padStart(width, "0");
  const literals = [...bytes].map((byte) => (byte < 144 ? code(48 + byte, 8) : code(256 + byte, 9)));
  const run = [code(197, 8), [...code(50_000 - 3, 16)].reverse().join(""), code(0, 5)];
  const bits = ["110", ...literals, ...run, code(0, 7)].join("");
  return Buffer.from((bits.match(/.{1,8}/g) ?? []).map((byte) => Number.parseInt([...byte].reverse().join(""), 2)));
}
