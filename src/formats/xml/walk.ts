import { TextDecoder } from "node:util";
import { SaxesParser } from "saxes";
import { cut } from "../../vocabulary/text.ts";
import type { Warning } from "../../vocabulary/warnings.ts";
import type { Breathe } from "../breathe.ts";
import { UnreadableFile } from "../errors.ts";
import { LIMITS, limitBytes, limitCount } from "../limits.ts";

const CHUNK_BYTES = 32 * 1024;
const LONGEST_TEXT = 4096;
const MOST_NAMES_KEPT = 100;
/** Apps write HTML's "&eacute;", or an emoji as two halves. The parser keeps these as text, and loses nothing else. */
const BAD_ENTITY = /(undefined|malformed character) entity/;
/** A byte-order mark outranks the declaration, so this does not look past one. */
const DECLARED_ENCODING = /^\s*<\?xml\s[^>]*encoding\s*=\s*["']([^"']+)/;

/** Names come in lower case and without their prefix: writers disagree on both, and on the namespaces behind them. */
export interface Visitor {
  open(name: string, attributes: Record<string, string>): void;
  /** `text` is trimmed, and empty for an element that has children. */
  close(name: string, text: string, parent: string): void;
}

class Malformed extends Error {}

/** Streams a document through `visitor` up to its first fault, and describes that fault if there is one. */
export async function walkXml(bytes: Uint8Array, visitor: Visitor, breathe: Breathe): Promise<Warning | null> {
  const parser = new SaxesParser();
  const plainName = plainNames();
  const path: string[] = [];
  let text = "";
  let isLeaf = false;
  let finished = false;
  let bytesSinceTag = 0;
  const addText = (more: string): void => {
    if (isLeaf && text.length < LONGEST_TEXT) text += more.slice(0, LONGEST_TEXT);
  };

  parser.on("doctype", () => {
    throw new UnreadableFile("corrupt", "The file declares a DTD, which no workout needs. Remove its DOCTYPE.");
  });
  parser.on("error", (error) => {
    if (!BAD_ENTITY.test(error.message)) throw new Malformed(error.message);
  });
  parser.on("opentag", (tag) => {
    const name = plainName(tag.name);
    limitCount(path.push(name), LIMITS.xmlDepth, "levels of XML");
    text = "";
    isLeaf = true;
    bytesSinceTag = 0;
    visitor.open(name, tag.attributes);
    // The parser keeps every open tag.
    tag.attributes = {};
  });
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("closetag", () => {
    visitor.close(path.pop() ?? "", text.trim(), path.at(-1) ?? "");
    text = "";
    isLeaf = false;
    bytesSinceTag = 0;
    finished = path.length === 0;
  });

  // XML allows nothing before its declaration, but some exporters put blank space there.
  const start = Math.max(0, bytes.indexOf("<".charCodeAt(0)));
  const decoder = declaredDecoder(bytes);
  try {
    for (let at = start; at < bytes.length && !finished; at += CHUNK_BYTES) {
      parser.write(decoder.decode(bytes.subarray(at, at + CHUNK_BYTES), { stream: true }));
      // The parser gathers a whole text or tag before it reports it, at up to 75 bytes of memory for each one read.
      if (!finished) limitBytes(bytesSinceTag, LIMITS.xmlPieceBytes, "One text or tag in the file");
      bytesSinceTag += CHUNK_BYTES;
      await breathe();
    }
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    // Padding after the root is harmless. A wrong closing tag also closes the root, but is not.
    if (!finished || error.message.includes("close tag")) return `The XML is malformed at ${cut(error.message, 200)}`;
  }
  if (finished) return null;
  // The parser takes all that follows a bare "&" for an entity's name, and so never sees the end.
  const whole = decoder.decode(bytes.subarray(-100)).toLowerCase().trimEnd().endsWith(`${path[0]}>`);
  return whole ? 'The XML is malformed: look for an "&" that should be "&amp;".' : "The file is cut short.";
}

/** A document repeats a few names thousands of times. */
function plainNames(): (written: string) => string {
  const known = new Map<string, string>();
  return (written) => {
    const seen = known.get(written);
    if (seen !== undefined) return seen;
    const plain = written.slice(written.indexOf(":") + 1).toLowerCase();
    if (known.size < MOST_NAMES_KEPT) known.set(written, plain);
    return plain;
  };
}

/** UTF-8, unless the file declares another encoding that it can be in. */
function declaredDecoder(bytes: Uint8Array): TextDecoder {
  const declared = DECLARED_ENCODING.exec(String.fromCharCode(...bytes.subarray(0, 256)))?.[1];
  try {
    const decoder = new TextDecoder(declared);
    // .NET declares UTF-16 in text that is then saved as UTF-8. In real UTF-16 the pattern would not have matched.
    return decoder.encoding.startsWith("utf-16") ? new TextDecoder() : decoder;
  } catch {
    // Only names depend on the encoding, so one that nobody knows is no reason to lose the workout.
    return new TextDecoder();
  }
}
