import { sniff } from "../formats/sniff.ts";
import { unpackBytes } from "../formats/unpack.ts";

/**
 * The file as the device wrote it, so that it equals the same file from elsewhere. A packing that does not hold
 * exactly one is returned as it is, for the decoder to judge.
 */
export async function unpacked(download: Uint8Array): Promise<Uint8Array> {
  const kind = sniff(download);
  if (kind !== "gzip" && kind !== "zip") return download;
  let file: Uint8Array | undefined;
  for await (const entry of unpackBytes(download)) {
    if (entry.kind === "skipped") continue;
    if (entry.kind === "refused" || file) return download;
    file = entry.bytes;
  }
  return file ?? download;
}
