import type { Token } from "./tokens.ts";

const SMALL_WORDS: Token["is"][] = ["filler", "with", "then", "between"];

/** Settles what only a token's neighbours can: which brackets group steps, and how far unknown words reach. */
export function tidy(text: string, tokens: Token[]): Token[] {
  return joinUnknown(dropAsides(dropHeadingBreaks(text, tokens)));
}

/** "Warm-up:" on a line of its own is about the next line. After "4 x" the break opens a block, and stays. */
function dropHeadingBreaks(text: string, tokens: Token[]): Token[] {
  return tokens.filter((token, at) => {
    const endsHeading = token.is === "break" && text[tokens[at - 1]?.from ?? -1] === ":";
    return !endsHeading || tokens[at - 2]?.is !== "kind";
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
