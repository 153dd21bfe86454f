import type { Sport } from "../../../vocabulary/sport.ts";
import { isWithin, type TargetWord, VALUE_LIMITS } from "../../../vocabulary/step-terms.ts";
import { isLight } from "./kinds.ts";
import { fold } from "./phrases.ts";
import { secondsOf, type Token } from "./tokens.ts";

/** 2:19, 3:16 and 4:54 a kilometre. */
const RUN_MPS = { fastest: 7.2, rare: 5.1, slowRep: 3.4 };
/** 1:10 for 100 m. */
const RARE_SWIM_MPS = 100 / 70;
const UNITLESS_PACE = /^(?:at|a|@) *(\d[:']\d\d)["']*(?: *(?:-|to|a) *(\d[:']\d\d)["']*)?$/;
const PACES: TargetWord[] = ["marathon", "halfMarathon", "threshold", "css", "10k", "5k", "3k", "mile"];
const SMALL_WORDS: Token["is"][] = ["filler", "with", "then", "between"];

/** Settles what only a token's neighbours can: which brackets group steps, and how far unknown words reach. */
export function tidy(text: string, tokens: Token[], sport: Sport): Token[] {
  const timed = readHours(text, readRepTimes(text, dropHeadingBreaks(text, tokens), sport));
  return joinUnknown(dropAsides(markQualifiers(text, markLadders(text, guessOpeningHours(text, timed, sport)))));
}

function typedAs(text: string, token: Token | undefined): string {
  return token ? text.slice(token.from, token.to) : "";
}

/** "Warm-up:" on a line of its own is about the next line. After "4 x" the break opens a block, and stays. */
function dropHeadingBreaks(text: string, tokens: Token[]): Token[] {
  return tokens.filter((token, at) => {
    const endsHeading = token.is === "break" && text[tokens[at - 1]?.from ?? -1] === ":";
    return !endsHeading || tokens[at - 2]?.is !== "kind";
  });
}

/** In "400 m in 90 s" the time is a pace. So it is in "400 m at 1:30", since nobody runs 1:30 a kilometre. */
function readRepTimes(text: string, tokens: Token[], sport: Sport): Token[] {
  return tokens.map((token, at) => {
    const rep = tokens.slice(Math.max(0, at - 3), at).findLast(({ is }) => is !== "filler" && is !== "target");
    if (rep?.is !== "end" || rep.end.by !== "distance") return token;
    const { meters } = rep.end;
    const { from, to } = token;
    const inTimes = (...seconds: number[]): Token => {
      const [low, high] = [meters / Math.max(...seconds), meters / Math.min(...seconds)];
      if (!isWithin(VALUE_LIMITS.pace, low, high)) return { is: "unknown", from, to };
      return { is: "target", target: { by: "value", measure: "pace", low, high }, from, to };
    };
    if (token.is === "end" && /^(?:in|en|at|a|@)$/i.test(typedAs(text, tokens[at - 1]))) {
      return inTimes(token.end.by === "time" ? token.end.seconds : 0);
    }

    const clocks = UNITLESS_PACE.exec(fold(typedAs(text, token)));
    if (!clocks || token.is !== "target" || token.target.by !== "value") return token;
    const [first, second = first] = clocks.slice(1);
    const [asPace, asTime] = [token.target.low, meters / secondsOf(second)];
    // For a swimmer, "50 @ 1:00" is when the next one starts.
    if (sport === "swim" && meters < 100 && asPace > RARE_SWIM_MPS) return { is: "unknown", from, to };
    const isLikelier = sport === "run" && asPace > RUN_MPS.rare && asTime > RUN_MPS.slowRep && asTime < asPace;
    return asPace > RUN_MPS.fastest || isLikelier ? inTimes(secondsOf(first), secondsOf(second)) : token;
  });
}

/** No session lasts 90 seconds, so "1:30 easy" is hours where it is the length of the whole. */
function readHours(text: string, tokens: Token[]): Token[] {
  const inner = tokens.findIndex(({ is }, at) => is === "with" && tokens[at + 1]?.is === "times");
  const [whole, other] = (inner < 0 ? tokens : tokens.slice(0, inner)).filter(
    ({ is }) => is === "end" || is === "times" || is === "timesAfter",
  );
  if (other || whole?.is !== "end" || !/^[0-6]:\d\d$/.test(typedAs(text, whole))) return tokens;
  const seconds = secondsOf(typedAs(text, whole)) * 60;
  return tokens.map((token) => (token === whole ? { ...whole, end: { by: "time", seconds } } : token));
}

/** "1:30 easy + 6 x 20 s" is most likely an hour and a half with strides, but may open with 90 seconds. */
function guessOpeningHours(text: string, tokens: Token[], sport: Sport): Token[] {
  const [first, second] = tokens.filter(({ is }) => ["end", "times", "timesAfter", "open"].includes(is));
  const typed = typedAs(text, first);
  const isHourLike = (sport === "ride" ? /^[0-4]:\d\d$/ : /^[0-2]:\d\d$/).test(typed);
  if (first?.is !== "end" || first.end.by !== "time" || !second || !isHourLike) return tokens;
  const isSettled = first.end.seconds !== secondsOf(typed) || second.is === "timesAfter";
  if (isSettled || /^\d?:\d\d$/.test(typedAs(text, second))) return tokens;
  const words = tokens.slice(0, tokens.indexOf(second));
  if (words.some((token) => token.is === "kind" || (token.is === "target" && !isLight(token.target, []))))
    return tokens;
  const guess: Token = { ...first, end: { by: "time", seconds: first.end.seconds * 60 }, guessed: true };
  return tokens.map((token) => (token === first ? guess : token));
}

/** In "400 m, 800 m, 400 m at 5k pace" the words after the last rung may be for all. Brackets spell out each step. */
function markLadders(text: string, tokens: Token[]): Token[] {
  const marked = new Set<Token>();
  let rungs: Extract<Token, { is: "end" }>[] = [];
  let depth = 0;
  for (const [at, token] of tokens.entries()) {
    if (token.is === "open") depth++;
    if (token.is === "close" && depth > 0) depth--;
    if (token.is === "end" && depth === 0) {
      if (rungs[0]?.end.by !== token.end.by) rungs = [];
      rungs.push(token);
    } else if (!/^[,/+-]$/.test(typedAs(text, token))) {
      const isAboutLast = tokens[at - 1] === rungs.at(-1) && ["target", "filler", "with", "open"].includes(token.is);
      if (isAboutLast && rungs.length > 2) for (const rung of rungs.slice(0, -1)) marked.add(rung);
      rungs = [];
    }
  }
  return tokens.map((token) => (token.is === "end" && marked.has(token) ? { ...token, guessed: true } : token));
}

/** The "+ 10 s" of "5k pace + 10 s" is no step, and the "r" of "200 r20" does not make the 200 a rest. */
function markQualifiers(text: string, tokens: Token[]): Token[] {
  const marked = new Set<number>();
  for (const [at, token] of tokens.entries()) {
    const [before, next, after] = [tokens[at - 1], tokens[at + 1], tokens[at + 2]];
    const [typed, typedNext] = [typedAs(text, token), typedAs(text, next)];
    if (/^(?:r|rec)$/i.test(typed) && next?.is === "unknown" && /^\d+$/.test(typedNext)) marked.add(at);

    const isPace = before?.is === "target" && before.target.by === "word" && PACES.includes(before.target.word);
    const isSeconds = next?.is === "end" && next.end.by === "time" && next.end.seconds < 60;
    const standsAlone = after?.is !== "kind" && after?.is !== "target" && after?.is !== "filler";
    if (isPace && /^[+-]$/.test(typed) && isSeconds && standsAlone) marked.add(at).add(at + 1);
  }
  return tokens.map((token, at) => (marked.has(at) ? { is: "unknown", from: token.from, to: token.to } : token));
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
