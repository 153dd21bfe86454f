import { isWithin, VALUE_LIMITS } from "../../../vocabulary/step-terms.ts";
import { secondsOf, type Token } from "./tokens.ts";

const FASTEST_RUN_MPS = 7.2;
const SMALL_WORDS: Token["is"][] = ["filler", "with", "then", "between"];

/** Settles what only a token's neighbours can: which brackets group steps, and how far unknown words reach. */
export function tidy(text: string, tokens: Token[]): Token[] {
  return joinUnknown(dropAsides(readRepTimes(text, dropHeadingBreaks(text, tokens))));
}

/** "Warm-up:" on a line of its own is about the next line. After "4 x" the break opens a block, and stays. */
function dropHeadingBreaks(text: string, tokens: Token[]): Token[] {
  return tokens.filter((token, at) => {
    const endsHeading = token.is === "break" && text[tokens[at - 1]?.from ?? -1] === ":";
    return !endsHeading || tokens[at - 2]?.is !== "kind";
  });
}

/** In "400 m in 90 s" the time is a pace. So it is in "400 m at 1:30", since nobody runs 1:30 a kilometre. */
function readRepTimes(text: string, tokens: Token[]): Token[] {
  const typed = (token: Token | undefined): string => (token ? text.slice(token.from, token.to) : "");
  return tokens.map((token, at) => {
    const isTimed = token.is === "end" && /^(?:in|en|at|a|@)$/i.test(typed(tokens[at - 1]));
    const isTooFast =
      token.is === "target" &&
      token.target.by === "value" &&
      token.target.low > FASTEST_RUN_MPS &&
      /^(?:at|a|@) *\d[:']\d\d$/i.test(typed(token));
    const rep = tokens.slice(Math.max(0, at - 3), at).findLast(({ is }) => is !== "filler" && is !== "target");
    if (!(isTimed || isTooFast) || rep?.is !== "end" || rep.end.by !== "distance") return token;

    const speed =
      rep.end.meters / (token.is === "end" && token.end.by === "time" ? token.end.seconds : secondsOf(typed(token)));
    const { from, to } = token;
    if (!isWithin(VALUE_LIMITS.pace, speed)) return { is: "unknown", from, to };
    return { is: "target", target: { by: "value", measure: "pace", low: speed, high: speed }, from, to };
  });
}

/** Brackets with no step in them, as in "10 min easy (Z2)", only set words apart. */
function dropAsides(tokens: Token[]): Token[] {
  const asides = new Set<number>();
  let open = -1;
  for (const [at, { is }] of tokens.entries()) {
    if (is === "open") open = tokens[at - 1]?.is === "times" ? -1 : at;
    else if (is === "end" || is === "times") open = -1;
    else if (is === "close" && open >= 0) {
      for (let inside = open; inside <= at; inside++) {
        if (inside === open || inside === at || tokens[inside]?.is === "break") asides.add(inside);
      }
      open = -1;
    }
  }
  return tokens.map((token, at) => (asides.has(at) ? { is: "filler", from: token.to, to: token.to } : token));
}

/** "with a friend" is one unknown phrase, although its first two words are known. */
function joinUnknown(tokens: Token[]): Token[] {
  const joined: Token[] = [];
  for (const token of tokens) {
    if (token.is !== "unknown") {
      joined.push(token);
      continue;
    }
    let { from } = token;
    for (
      let last = joined.at(-1);
      last && last.from < last.to && (last.is === "unknown" || SMALL_WORDS.includes(last.is));
      last = joined.at(-1)
    ) {
      // "then" before unknown words still starts a step, unless it stands among them.
      if (last.is === "then" && joined.at(-2)?.is !== "unknown") break;
      from = last.from;
      joined.pop();
    }
    joined.push({ is: "unknown", from, to: token.to });
  }
  return joined;
}
