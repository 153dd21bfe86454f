/**
 * FIT's checksum is CRC-16/ARC, whose polynomial is (x + 1)(x¹⁵ + x + 1). Taking each factor by itself needs no table
 * and is twice as fast as one. The remainder by the first is the parity of the bits. Under the second, x⁶⁴ equals
 * x⁸ + x⁴, so a few shifts fold eight bytes onto the next eight. Throughout, the lowest bit is the highest power.
 */
const POLYNOMIAL = 0xa001;
const SECOND_FACTOR = 0xc001;
/** Given a whole file, V8 compiles the fold before the lines after its loop have ever run, and bails out at them. */
const PIECE_BYTES = 4096;

/** Continues the checksum `crc` over the bytes from `from` up to `to`. */
export function crc16(view: DataView, from: number, to: number, crc: number): number {
  let sum = crc;
  let at = from;
  while (to - at >= 8) {
    const end = at + Math.min(PIECE_BYTES, (to - at) & ~7);
    sum = foldedCrc(view, at, end, sum);
    at = end;
  }
  for (; at < to; at++) sum = divide(sum ^ view.getUint8(at), 8);
  return sum;
}

function foldedCrc(view: DataView, from: number, to: number, crc: number): number {
  let first = view.getInt32(from, true) ^ crc;
  let second = view.getInt32(from + 4, true);
  let bits = first ^ second;
  for (let at = from + 8; at < to; at += 8) {
    const nextFirst = view.getInt32(at, true);
    const nextSecond = view.getInt32(at + 4, true);
    const spilled = spill(first);
    first = stay(first) ^ spill(second) ^ nextFirst;
    second = stay(second ^ spilled) ^ nextSecond;
    bits ^= nextFirst ^ nextSecond;
  }
  const sum = divide(divide(first, 32) ^ second, 32);
  // Adding the second factor flips the parity and leaves the other remainder as it is.
  return parity(sum) === parity(bits) ? sum : sum ^ SECOND_FACTOR;
}

/** Of a word times x⁸ + x⁴, the part that stays in the word. */
function stay(word: number): number {
  return (word >>> 8) ^ (word >>> 4);
}

/** The part that spills into the word before. */
function spill(word: number): number {
  return (word << 24) ^ (word << 28);
}

/** The checksum by its definition, a bit at a time. */
function divide(word: number, bits: number): number {
  let rest = word;
  for (let bit = 0; bit < bits; bit++) rest = (rest >>> 1) ^ (rest & 1 ? POLYNOMIAL : 0);
  return rest;
}

function parity(word: number): number {
  let bits = word;
  for (let half = 16; half > 0; half >>= 1) bits ^= bits >>> half;
  return bits & 1;
}
