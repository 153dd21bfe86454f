const ZERO = 0x30;
const MINUS = 0x2d;
const POINT = 0x2e;
/** A double holds any whole number of this many digits, and so one division rounds it rightly. */
const EXACT_DIGITS = 15;
const MOST_DIGITS = 60;
/** A hundred times what rounding can do to the digits after those, in units of the last exact one. */
const DOUBT = 1e-12;

/** NaN for any other byte. */
export function digitAt(bytes: Uint8Array, at: number): number {
  const digit = (bytes[at] ?? 0) - ZERO;
  return digit >= 0 && digit <= 9 ? digit : Number.NaN;
}

/** What `Number` gives for a text such as `-8.5`, without making a string of it. NaN means "ask `Number`". */
export function readDecimal(bytes: Uint8Array, from: number, to: number): number {
  const negative = bytes[from] === MINUS;
  let at = negative ? from + 1 : from;
  let head = 0;
  let digits = 0;
  let scale = 0;
  for (; at < to && digits < EXACT_DIGITS; at++) {
    const digit = (bytes[at] ?? 0) - ZERO;
    if (digit >= 0 && digit <= 9) {
      head = head * 10 + digit;
      scale *= 10;
      digits++;
    } else if (digit === POINT - ZERO && scale === 0) scale = 1;
    else return Number.NaN;
  }
  if (digits === 0 || (at < to && scale === 0)) return Number.NaN;
  const value = at < to ? nearest(head, fractionOf(bytes, at, to), scale) : head / (scale || 1);
  return negative ? -value : value;
}

/** The digits as if they came after "0.". */
function fractionOf(bytes: Uint8Array, from: number, to: number): number {
  if (to - from > MOST_DIGITS) return Number.NaN;
  let whole = 0;
  let scale = 1;
  for (let at = from; at < to; at++) {
    whole = whole * 10 + digitAt(bytes, at);
    scale *= 10;
  }
  return whole / scale;
}

/** The double nearest to `(head + tail) / scale`, or NaN if that is too close to call. Garmin writes 17 to 32 digits. */
function nearest(head: number, tail: number, scale: number): number {
  const rough = head / scale;
  const rest = head - rough * scale - lostInProduct(rough, scale) + tail;
  const least = rough + (rest - DOUBT) / scale;
  return least === rough + (rest + DOUBT) / scale ? least : Number.NaN;
}

/** Exactly what rounding takes from `a * b`, since products of halves need none: Dekker, 1971. */
function lostInProduct(a: number, b: number): number {
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

function upperHalf(value: number): number {
  const spread = value * (2 ** 27 + 1);
  return spread - (spread - value);
}
