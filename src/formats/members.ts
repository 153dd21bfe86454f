import yauzl, { type Entry, type ZipFile } from "yauzl";
import { startBreathing } from "./breathe.ts";
import { type Chunks, passwordNeeded, unzipped } from "./byte-streams.ts";
import { limitCount } from "./limits.ts";
import { RangeReader, type Ranges } from "./ranges.ts";

/** One file of a zip, or of those that were handed over together. */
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
/** A zip's list of files is held in memory. */
const MOST_NAME_CHARACTERS = 20_000_000;

export function memberOf(name: string, ranges: Ranges): Member {
  return { name, size: ranges.size, open: () => ranges.read(0, ranges.size), ranges };
}

export function openZip({ size, read }: Ranges): Promise<ZipFile> {
  return yauzl.fromRandomAccessReaderPromise(new RangeReader(read), size, ZIP_OPTIONS);
}

/** They can be read in any order, until the zip is closed. */
export async function membersOf(zip: ZipFile): Promise<Member[]> {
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
    members.push(zipMember(zip, name, slim(entry)));
  }
  if (locked > 0 && locked === members.length) throw passwordNeeded();
  return members;
}

function zipMember(zip: ZipFile, name: string, entry: Entry): Member {
  return { name, size: entry.uncompressedSize, open: () => unzipped(zip, entry) };
}

/** Only what is needed to read it: a whole entry holds a kilobyte of buffers. */
function slim(entry: Entry): Entry {
  const { generalPurposeBitFlag, compressionMethod, crc32, compressedSize, uncompressedSize } = entry;
  const kept = { generalPurposeBitFlag, compressionMethod, crc32, compressedSize, uncompressedSize };
  return Object.assign(new yauzl.Entry(), kept, { relativeOffsetOfLocalHeader: entry.relativeOffsetOfLocalHeader });
}
