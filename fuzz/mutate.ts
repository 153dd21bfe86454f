/** A whole number from 0 up to, but not including, `limit`. */
export type Below = (limit: number) => number;

/** `other` is another input of the same target, to borrow from. */
type Mutation = (input: Buffer, other: Buffer, below: Below) => Buffer;

const LARGEST_BYTES = 128 * 1024;

const INTEGERS = [
  0, 1, 2, 0x7f, 0x80, 0xfe, 0xff, 0x7fff, 0xfffe, 0xffff, 0x10000000, 0x7fffffff, 0xfffffffe, 0xffffffff,
];
const NUMBERS =
  "0 00 1 -1 0.0001 0.5 1,5 1.000 24 31 59 60 99 255 1970 9999 86400 4294967296 9e15 1e21 1e308 1e999".split(" ");
/** The first two are found in any plain object that is used as a table. */
const WORDS = [
  "constructor",
  "__proto__",
  "",
  " ",
  "null",
  "NaN",
  "Infinity",
  "true",
  "[]",
  "{}",
  "\0",
  "İ",
  "🏃",
  "&",
];

const NUMBER = /\d+(?:\.\d+)?/g;
const WORD = /[A-Za-z_]+/g;
/** What stands in quotes or between two tags, a whole element or object, and a phrase or cell. */
const PIECES = [
  /(?<==|:)"[^"]*"/g,
  /(?<=>)[^<>]+(?=<)/g,
  /<(\w+)[^<>]*(?:\/>|>.{0,600}?<\/\1>)/gs,
  /\{[^{}]*\},?/g,
  /[^,\n]*[,\n]/g,
];

export function pick<Item>(items: readonly Item[], below: Below): Item | undefined {
  return items[below(items.length)];
}

function spliced(input: Buffer, at: number, length: number, put: Buffer): Buffer {
  return Buffer.concat([input.subarray(0, at), put, input.subarray(at + length)]);
}

function slice(input: Buffer, below: Below): Buffer {
  const at = below(input.length);
  return input.subarray(at, at + 1 + below(2 ** below(9)));
}

/** Now and then very many, which shows work that grows faster than the input. */
function copies(piece: Buffer, below: Below): Buffer {
  const count = below(40) === 0 ? Math.floor(LARGEST_BYTES / 2 / (piece.length + 1)) : 1 + below(3);
  return Buffer.concat(Array(count).fill(piece));
}

const IN_PLACE: Mutation[] = [
  (input, _, below) => {
    const at = below(input.length);
    return spliced(input, at, 1, Buffer.of((input[at] ?? 0) ^ (1 << below(8))));
  },
  (input, _, below) => spliced(input, below(input.length), 1, Buffer.of(below(2 ** (1 + below(8))))),
  (input, _, below) => {
    const [bytes, size] = [Buffer.alloc(4), 2 ** below(3)];
    bytes.writeUInt32LE(pick(INTEGERS, below) ?? 0);
    return spliced(input, below(input.length), size, bytes.subarray(0, size));
  },
];

const SHIFTING: Mutation[] = [
  (input, _, below) => spliced(input, below(input.length), 1 + below(2 ** below(9)), Buffer.alloc(0)),
  (input, other, below) => spliced(input, below(input.length + 1), 0, copies(slice(other, below), below)),
  (input, other, below) =>
    Buffer.concat([input.subarray(0, below(input.length + 1)), other.subarray(below(other.length + 1))]),
];

/** Rewrites one match of a pattern, so that the text stays well formed and gets past the tokenizer. */
function rewriting(
  pattern: RegExp,
  rewrite: (own: string, borrowed: string, below: Below) => Buffer | string,
): Mutation {
  return (input, other, below) => {
    const [own, borrowed] = [input, other].map((bytes) =>
      pick([...bytes.toString("latin1", 0, 16_384).matchAll(pattern)], below),
    );
    if (!own) return input;
    return spliced(input, own.index, own[0].length, Buffer.from(rewrite(own[0], borrowed?.[0] ?? "", below)));
  };
}

const OF_TEXT: Mutation[] = [
  ...Array<Mutation>(4).fill(rewriting(NUMBER, (_own, _borrowed, below) => pick(NUMBERS, below) ?? "")),
  ...Array<Mutation>(4).fill(rewriting(/\d/g, (_own, _borrowed, below) => String(below(10)))),
  ...Array<Mutation>(2).fill(rewriting(WORD, (_own, _borrowed, below) => pick(WORDS, below) ?? "")),
  ...[NUMBER, WORD, ...PIECES].map((pattern) =>
    rewriting(pattern, (_own, borrowed) => Buffer.from(borrowed, "latin1")),
  ),
  ...PIECES.slice(0, 2).map((pattern) =>
    rewriting(pattern, (_own, _borrowed, below) => `"${pick([...NUMBERS, ...WORDS], below)}"`),
  ),
  ...PIECES.slice(2).flatMap((pattern) => [
    rewriting(pattern, () => ""),
    rewriting(pattern, (own, borrowed, below) => copies(Buffer.from(own + borrowed, "latin1"), below)),
  ]),
];

/** A byte more or less spoils all that follows in a binary file, so most of its changes are in place. */
const MUTATIONS = {
  binary: [...IN_PLACE, ...IN_PLACE, ...IN_PLACE, ...IN_PLACE, ...SHIFTING],
  text: [...OF_TEXT, ...IN_PLACE.slice(0, 1), ...SHIFTING],
};
export type Form = keyof typeof MUTATIONS;

export function mutate(input: Buffer, other: Buffer, form: Form, below: Below): Buffer {
  let mutated = input;
  for (let left = 2 ** below(3); left > 0; left--) {
    mutated = (pick(MUTATIONS[form], below)?.(mutated, other, below) ?? mutated).subarray(0, LARGEST_BYTES);
  }
  return mutated;
}
