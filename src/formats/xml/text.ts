import type { Source } from "./source.ts";

const LONGEST_TEXT = 4096;
const ENTITIES = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" }));
const NOT_LITERAL = /&(#?\w+);|<!\[CDATA\[(.*?)\]\]>|<!--.*?-->|<\?.*?\?>/gs;
const CONTROL = /[^\t\n -\uffff]/g;
const CHARACTER_NUMBER = /^#(\d+|x[\da-fA-F]+)$/;
const NO_CHARACTER = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

/** An element's content or an attribute's value, which the tokenizer has checked and nobody has yet decoded. */
export class Text {
  // Only declared, or each would be set twice for every value in a file.
  declare readonly source: Source;
  declare readonly from: number;
  declare readonly to: number;
  declare private readonly quoted: boolean;

  constructor(source: Source, from: number, to: number, quoted: boolean) {
    this.source = source;
    this.from = from;
    this.to = to;
    this.quoted = quoted;
  }

  /** An element's content is trimmed, and cut short if it is very long. */
  toString(): string {
    if (this.from === this.to) return "";
    const written = this.source.decode(this.from, this.to).replace(/\r\n?/g, "\n");
    if (this.quoted) return resolved(written.replace(/[\t\n]/g, " "));
    return resolved(written.replace(CONTROL, " ")).trim().slice(0, LONGEST_TEXT);
  }
}

/** Apps write a bare "&", HTML's "&eacute;", or an emoji as two halves. These stay as text, and nothing else is lost. */
function resolved(written: string): string {
  return written.replace(NOT_LITERAL, (whole, entity?: string, cdata?: string) =>
    entity === undefined ? (cdata ?? "") : (ENTITIES.get(entity) ?? characterOf(entity) ?? whole),
  );
}

function characterOf(entity: string): string | undefined {
  const code = CHARACTER_NUMBER.test(entity) ? Number(entity.replace("#", "0")) : 0;
  const character = String.fromCodePoint(code <= 0x10ffff ? code : 0);
  return NO_CHARACTER.test(character) ? undefined : character;
}
