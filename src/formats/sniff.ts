export type Kind = "fit" | "tcx" | "gpx" | "gzip" | "zip";

/** How much of a file `sniff` looks at: room for a licence comment ahead of an XML root. */
export const SNIFF_BYTES = 16 * 1024;

const XML_ROOT = /<(?:[\w.-]+:)?(gpx|TrainingCenterDatabase)[\s/>]/;

export function isFitHeader(bytes: Uint8Array, at: number): boolean {
  return (bytes[at] ?? 0) >= 12 && startsWith(bytes, at + 8, ".FIT");
}

export function sniff(bytes: Uint8Array): Kind | null {
  if (isFitHeader(bytes, 0)) return "fit";
  if (startsWith(bytes, 0, "\x1f\x8b")) return "gzip";
  if (startsWith(bytes, 0, "PK\x03\x04") || startsWith(bytes, 0, "PK\x05\x06")) return "zip";
  const text = new TextDecoder(encodingByMark(bytes)).decode(bytes.subarray(0, SNIFF_BYTES)).trimStart();
  const root = text.startsWith("<") ? XML_ROOT.exec(text)?.[1] : undefined;
  if (root === undefined) return null;
  return root === "gpx" ? "gpx" : "tcx";
}

/** Windows saves "Unicode" text as UTF-16, which XML requires to begin with a byte-order mark. */
export function encodingByMark(bytes: Uint8Array): "utf-16le" | "utf-16be" | undefined {
  if (startsWith(bytes, 0, "\xff\xfe")) return "utf-16le";
  return startsWith(bytes, 0, "\xfe\xff") ? "utf-16be" : undefined;
}

export function isTar(bytes: Uint8Array): boolean {
  return startsWith(bytes, 257, "ustar");
}

function startsWith(bytes: Uint8Array, at: number, signature: string): boolean {
  return [...signature].every((character, index) => bytes[at + index] === character.charCodeAt(0));
}
