import { SaxesParser } from "saxes";
import { startBreathing } from "../breathe.ts";
import type { Chunks } from "../byte-streams.ts";
import { UnreadableFile } from "../errors.ts";
import { LIMITS, limitBytes, limitCount } from "../limits.ts";

export type Attributes = Record<string, string | undefined>;

/** The parser holds whatever lies between two tags. The DTD, which is the longest such stretch, takes 8 kB. */
const LONGEST_STRETCH_BYTES = 2 ** 20;

/** `depth` is 1 for a child of the root. */
export interface HealthVisitor {
  open(name: string, attributes: Attributes, depth: number): void;
  close(name: string, depth: number): void;
}

export function isHealthData(head: Buffer): boolean {
  return /<!DOCTYPE HealthData|<HealthData[\s>]/.test(head.toString("latin1", 0, 1024));
}

/** Streams the document through `visitor`. The DTD is passed over, and no entity that it declares is expanded. */
export async function walkHealthData(chunks: Chunks, visitor: HealthVisitor): Promise<void> {
  const parser = new SaxesParser({ xmlns: false, position: false });
  const decoder = new TextDecoder();
  const breathe = startBreathing();
  let depth = 0;
  let stretchBytes = 0;
  let finished = false;
  // Some versions of iOS write a malformed DTD, control characters and repeated attributes. None loses a workout.
  parser.on("error", () => {});
  parser.on("opentag", ({ name, attributes }) => {
    stretchBytes = 0;
    visitor.open(name, attributes, depth++);
    limitCount(depth, LIMITS.xmlDepth, "levels of XML");
  });
  parser.on("closetag", ({ name }) => {
    visitor.close(name, --depth);
    finished = depth === 0;
  });
  for await (const chunk of chunks) {
    stretchBytes += chunk.length;
    limitBytes(stretchBytes, LONGEST_STRETCH_BYTES, "One element of the XML");
    parser.write(decoder.decode(chunk, { stream: true }));
    await breathe();
  }
  if (!finished) throw new UnreadableFile("corrupt", "The XML is malformed or cut short. Export it again.");
}

/** Of a date such as `2026-11-15 09:00:00 +0100`. Its offset may be the phone's on the day of the export. */
export function instantOf(date: string | undefined): number {
  return date
    ? Date.parse(`${date.slice(0, 10)}T${date.slice(11, 19)}${date.slice(20, 23)}:${date.slice(23)}`)
    : Number.NaN;
}
