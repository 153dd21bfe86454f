import { crc32 } from "node:zlib";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { startBreathing } from "./breathe.ts";
import type { Chunks } from "./byte-streams.ts";
import { UnreadableFile } from "./errors.ts";
import { inflated, refuseBomb } from "./inflate.ts";
import { limitCount } from "./limits.ts";
import { RangeReader, type Ranges } from "./ranges.ts";

/** One file of an archive, or of those that were handed over together. */
export interface Member {
  /** It comes from outside and may say anything, so it is never used as a path on disk. */
  name: string;
  size: number;
  open(): Chunks;
  /** Set if it can be read from any place. */
  ranges?: Ranges;
}

/** Names stay undecoded because yauzl would end the whole walk at one that is unsafe as a path. */
const ZIP_OPTIONS = { lazyEntries: true, autoClose: false, decodeStrings: false, validateEntrySizes: false };
/** An archive's list of files is held in memory. */
export const MOST_NAME_CHARACTERS = 20_000_000;
const METHODS = { stored: 0, deflate: 8, deflate64: 9 };

export function memberOf(name: string, ranges: Ranges): Member {
  return { name, size: ranges.size, open: () => ranges.read(0, ranges.size), ranges };
}

export function openZip({ size, read }: Ranges): Promise<ZipFile> {
  return yauzl.fromRandomAccessReaderPromise(new RangeReader(read), size, ZIP_OPTIONS);
}

/** They can be read in any order, until the zip is closed. */
export async function membersOf(zip: ZipFile, ranges: Ranges): Promise<Member[]> {
  const breathe = startBreathing();
  const members: Member[] = [];
  let characters = 0;
  let locked = 0;
  for await (const entry of zip.eachEntry()) {
    await breathe();
    const name = yauzl.getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);
    // macOS adds a twin of each file, with its name and none of its contents.
    if (name.endsWith("/") || /(^|\/)__MACOSX\//.test(name)) continue;
    characters += name.length;
    limitCount(characters, MOST_NAME_CHARACTERS, "characters of file names");
    if (entry.isEncrypted()) locked++;
    members.push(zipMember(zip, ranges, name, slim(entry)));
  }
  if (locked > 0 && locked === members.length) throw passwordNeeded();
  return members;
}

function zipMember(zip: ZipFile, ranges: Ranges, name: string, entry: Entry): Member {
  return { name, size: entry.uncompressedSize, open: () => unzipped(zip, ranges, entry) };
}

/** Trusts none of the entry's own claims, and checks its CRC, which yauzl does not. */
async function* unzipped(zip: ZipFile, { read }: Ranges, entry: Entry): Chunks {
  if (entry.isEncrypted()) throw passwordNeeded();
  const { fileDataStart: at } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
  const packed: Ranges = { size: entry.compressedSize, read: (start, end) => read(at + start, at + end) };
  let unpacked = 0;
  let crc = 0;
  for await (const chunk of await contentOf(packed, entry)) {
    unpacked += chunk.length;
    crc = crc32(chunk, crc);
    refuseBomb(unpacked, entry.compressedSize);
    yield chunk;
  }
  if (crc !== entry.crc32) throw new UnreadableFile("corrupt", "The zip entry's checksum does not match.");
}

async function contentOf(packed: Ranges, entry: Entry): Promise<Chunks> {
  switch (entry.compressionMethod) {
    case METHODS.stored:
      return packed.read(0, packed.size);
    case METHODS.deflate:
      return inflated(packed.read(0, packed.size), entry);
    case METHODS.deflate64:
      return (await import("./deflate64.ts")).inflated64(packed, entry);
    default:
      throw new UnreadableFile("unknown-format", "The zip is packed by a rare method, such as LZMA. Unpack it first.");
  }
}

function passwordNeeded(): UnreadableFile {
  return new UnreadableFile("password", "The zip is protected by a password. Unpack it first.");
}

/** Only what is needed to read it: a whole entry holds a kilobyte of buffers. */
function slim(entry: Entry): Entry {
  const { generalPurposeBitFlag, compressionMethod, crc32, compressedSize, uncompressedSize } = entry;
  const kept = { generalPurposeBitFlag, compressionMethod, crc32, compressedSize, uncompressedSize };
  return Object.assign(new yauzl.Entry(), kept, { relativeOffsetOfLocalHeader: entry.relativeOffsetOfLocalHeader });
}
