import type { Sport } from "../../../vocabulary/sport.ts";
import {
  isWithin,
  type Measure,
  STEP_LIMITS,
  type StepKind,
  VALUE_LIMITS,
  type ZonedMeasure,
} from "../../../vocabulary/step-terms.ts";
import type { StepEnd, Target } from "../../../vocabulary/steps.ts";
import {
  BETWEEN,
  FILLER,
  fold,
  KIND_PHRASES,
  LAP,
  MEASURE_PHRASES,
  type Phrase,
  POOL,
  patternsOf,
  RAMP,
  SEND_OFF,
  SHARE_PHRASES,
  THEN,
  WAY_BACK,
  WITH,
  WORD_PHRASES,
} from "./phrases.ts";
import { MILE_M, PACE_UNITS, rounded, SPEED_UNITS, usualPaceUnit, YARD_M } from "./units.ts";

/** Places in the text, as `slice` takes them. */
export interface Span {
  from: number;
  to: number;
}

type Meaning =
  | { is: "break" | "then" | "with" | "between" | "open" | "close" | "ramp" | "filler" | "unknown" }
  | { is: "part"; part: "first" | "last" }
  | { is: "sendOff"; seconds: number }
  | { is: "offset"; secondsPerKm: number }
  | { is: "times" | "timesAfter"; count: number; loose?: boolean }
  /**
   * `loose` is the middle of a range, such as "10-15 min". `guessed` makes a step, but is marked for a person to check.
   * `orPace` is what a bare "4:30" means after another end. `rungs` are those before it in a ladder, and `pause` is the
   * 20 of "40/20".
   */
  | {
      is: "end";
      end: StepEnd;
      loose?: boolean;
      guessed?: boolean;
      orPace?: Target | undefined;
      rungs?: StepEnd[];
      pause?: StepEnd;
    }
  | { is: "target"; target: Target; falls?: boolean }
  | { is: "kind"; kind: StepKind }
  | { is: "measure"; measure: ZonedMeasure }
  | { is: "note"; note: string };
export type Token = Meaning & Span;

interface Context {
  sport: Sport;
  /** What a pace without a unit is timed over. */
  paceM: number;
  /** The text as typed, and the folded text to either side. */
  typed: string;
  before: string;
  after: string;
}

type Groups = (string | undefined)[];
type Rule = [pattern: RegExp, read: (groups: Groups, context: Context) => Meaning];

const UNKNOWN: Meaning = { is: "unknown" };

// Every repetition in these is bounded, so that no text can make a match slow.
const _ = " {0,3}";
const NUMBER = String.raw`(?:\d{1,2},\d{1,3}(?!\d)|\d{1,6}(?:\.\d{1,4})?)`;
const DASH = `${_}(?:-|to|a)${_}`;
const CLOCK = String.raw`\d{1,2}[:']\d\d(?:"|'')?`;
const AT = `(?:at |@|a )${_}`;
const HOURS = "(?:hours?|horas?|hrs?|h)(?![a-z])";
const MINUTES = "(?:(?:minutes?|minutos?|mins?|mn)(?![a-z])|'(?!'))";
const SECONDS = `(?:(?:seconds?|segundos?|secs?|segs?|s)(?![a-z])|"|'')`;
const LENGTH = "kilomet(?:er|re|ro)s?|kms?|k|mill?[ea]s?|mi|yards?|yardas?|yds?|y(?<! y)|met(?:er|re|ro)s?|mts?|m";
const PER = `${_}(?:min)?${_}(?:/|per |por |el |la )${_}(\\d00)?${_}(${LENGTH})?`;
const BEATS = "bpm|ppm|lpm|pulsaciones";
const TURNS = "rpm|spm";
/** In "6 x 400 a 90 s" and "1000 a 3'50" the first number is a distance, and starts no range. */
const NOT_AFTER_TIMES = String.raw`(?!(?<=(?:x|series de|repeticiones de)[ (]{0,3})\d[\d.]{0,3}[05]0 {1,3}[a-] )`;
const NOT_A_LENGTH = String.raw`${NOT_AFTER_TIMES}(?![2-9]\d\d|\d{4})`;

/** No match ends inside a word, a number or "km/h": "at 10 km" is a race pace, and "at 10 km/h" is not. */
function rule(pattern: string, read: Rule[1]): Rule {
  return [new RegExp(`(?:${pattern})(?!(?<=[a-z])[a-z]|(?<=\\d)\\d|(?<=km)/h(?![a-z]))`, "y"), read];
}

function rulesOf<Key extends string>(phrases: Record<Key, Phrase>, read: (key: Key) => Meaning): Rule[] {
  return (Object.keys(phrases) as Key[]).flatMap((key) =>
    patternsOf(phrases[key]).map((pattern) => rule(pattern, () => read(key))),
  );
}

/** One number or two, with the unit after both or only after the last. */
function range(unit: string): string {
  return `${NOT_AFTER_TIMES}(${NUMBER})(?:${_}(?:${unit})?${DASH}(${NUMBER}))?${_}(?:${unit})`;
}

function named(name: string, unit: string): string {
  return `(?:${name})${_}:?${_}(${NUMBER})(?:${DASH}(${NUMBER}))?(?:${_}(?:${unit}))?(?!${_}(?:${MINUTES}|[%x]))`;
}

const number = (text = "0"): number => Number(text.replace(",", "."));

export function secondsOf(clock = ""): number {
  return (clock.match(/\d+/g) ?? []).reduce((sum, part) => sum * 60 + Number(part), 0);
}

function metersIn(unit = "m"): number {
  return unit.startsWith("k") ? 1000 : unit.startsWith("mi") ? MILE_M : unit.startsWith("y") ? YARD_M : 1;
}

function byValue(measure: Measure, first: number, second: number): Meaning {
  const [low, high] = [Math.min(first, second), Math.max(first, second)];
  if (!isWithin(VALUE_LIMITS[measure], low, high)) return UNKNOWN;
  return { is: "target", target: { by: "value", measure, low, high }, falls: first > second };
}

function values(measure: Measure, scale = 1): Rule[1] {
  return ([first, second = first]) => byValue(measure, number(first) * scale, number(second) * scale);
}

function pace(meters: number, first: string | undefined, second = first): Meaning {
  return byValue("pace", meters / secondsOf(first), meters / secondsOf(second));
}

function time(seconds: number, loose = false): Meaning {
  if (!isWithin({ min: 1, max: STEP_LIMITS.seconds }, seconds)) return UNKNOWN;
  return { is: "end", end: { by: "time", seconds: rounded(seconds, 3) }, loose };
}

function distance(meters: number, loose = false): Meaning {
  if (!isWithin({ min: 1, max: STEP_LIMITS.meters }, meters)) return UNKNOWN;
  return { is: "end", end: { by: "distance", meters: rounded(meters, 3) }, loose };
}

const followsTimes = ({ before }: Context): boolean => /(?:x|de|of) *\(?$/.test(before);
const followsCount = ({ before }: Context): boolean => /\d ?x *\(?$/.test(before);

/** Nobody means a thousandth of a metre, so "2.000" and "2,000" are thousands. */
const wholeNumber = (text: string): number => number(text.replace(/[.,](?=\d{3}$)/, ""));

function readDistance([amount = "", upTo, unit]: Groups, context: Context): Meaning {
  const perUnit = metersIn(unit);
  const read = perUnit <= 1 ? wholeNumber : number;
  const count = (read(amount) + read(upTo ?? amount)) / 2;
  // "m" is metres, but "20m easy" surely is not. Better to ask than to guess.
  const { sport, after } = context;
  const isDash = followsTimes(context) || /^ *(?:sprint|stride|walk|jog|a tope|progres)/.test(after);
  const least = sport === "swim" ? 15 : sport !== "ride" && isDash ? 20 : 100;
  return unit === "m" && count < least ? UNKNOWN : distance(count * perUnit, upTo !== undefined);
}

/** "6 x 800" on a track, "400 easy" in a pool and "2 x 20" on a bike need no unit. */
function readBareNumber([amount = ""]: Groups, context: Context): Meaning {
  const count = wholeNumber(amount);
  if (context.sport === "ride") return followsTimes(context) && count <= 90 ? time(count * 60) : UNKNOWN;
  const isLength = context.sport === "swim" ? count % 25 === 0 : count % 100 === 0 && context.sport !== "strength";
  return isLength && !/(?:at|@| a) *$/.test(context.before) ? distance(count) : UNKNOWN;
}

/** "1-2-3-2-1 min" and "400/800/400". */
function readLadder([amounts = "", minutes, seconds, length]: Groups, context: Context): Meaning {
  const rungs = amounts.split(/[-/]/).map((amount): Meaning => {
    if (minutes || seconds) return time(number(amount) * (minutes ? 60 : 1));
    return length ? readDistance([amount, undefined, length], context) : readBareNumber([amount], context);
  });
  const ends = rungs.flatMap((rung) => (rung.is === "end" ? rung.end : []));
  const end = ends.pop();
  return end && ends.length === rungs.length - 1 ? { is: "end", end, rungs: ends } : UNKNOWN;
}

/** "10 x 40/20" is seconds on and off. "4 x 20/10" may be minutes, and in a pool "50/15" starts with a length. */
function readOnOff([on, off, minutes, seconds]: Groups, { sport, before }: Context): Meaning {
  const reps = number(/(\d+) ?x *\(?$/.exec(before)?.[1]);
  const leastReps = number(on) > 20 ? 4 : 6;
  if (!minutes && !seconds && (sport === "swim" || reps < leastReps)) return UNKNOWN;
  const [work, rest] = [on, off].map((amount) => time(number(amount) * (minutes ? 60 : 1)));
  return work?.is === "end" && rest?.is === "end" ? { ...work, pause: rest.end } : UNKNOWN;
}

export function offset(seconds: number, perM: number): Meaning {
  const secondsPerKm = rounded((seconds * 1000) / perM, 3);
  return secondsPerKm !== 0 && Math.abs(secondsPerKm) <= STEP_LIMITS.offset ? { is: "offset", secondsPerKm } : UNKNOWN;
}

export function sendOff(clock: string | undefined): Meaning {
  const seconds = secondsOf(clock);
  return isWithin({ min: 1, max: STEP_LIMITS.sendOff }, seconds) ? { is: "sendOff", seconds } : UNKNOWN;
}

function share(measure: keyof typeof SHARE_PHRASES | undefined): Rule[1] {
  return ([first, second = first]) => {
    const [low = 0, high = 0] = [number(first), number(second)].sort((a, b) => a - b);
    if (!isWithin(STEP_LIMITS.percent, low, high)) return UNKNOWN;
    return {
      is: "target",
      target: { by: "share", ...(measure && { measure }), low, high },
      falls: number(first) > low,
    };
  };
}

function readZone([first, second, third, byPace]: Groups): Meaning {
  const [low = 0, high = 0] = [number(first), number(second ?? third ?? first)].sort((a, b) => a - b);
  if (!isWithin({ min: 1, max: STEP_LIMITS.zone }, low, high)) return UNKNOWN;
  const target: Target = { by: "zone", ...(byPace && { measure: "pace" }), low, high };
  return { is: "target", target, falls: number(first) > low };
}

const OF = `${_}(?:of |del? (?:la |tu )?)?`;
const PART = "(?:(last|ultim[oa]s?)|first|primer[oa]s?)";
const AMOUNT = `${_}(?:${CLOCK}|${NUMBER}${_}(?:${HOURS}|${MINUTES}|${SECONDS}|(?:${LENGTH})(?![a-z]))|\\d{1,2}00(?!\\d))`;
const ZONE = `(?:zone|zona|z)${_}`;

/** The longest match wins, and of equals the first. */
const RUN_WALK = "(?:run|correr)(?: ?[/-] ?| )(?:walk|andar|caminar)";
const TURN = String.raw`\d{1,3}(?:${_}(?:${MINUTES}|${SECONDS}))?`;
const TURNS_OF_TIME = `${TURN}/${TURN}`;

const RULES: Rule[] = [
  // A list's bullet belongs to the line break before it.
  rule(
    String.raw`\n {0,40}(?:[-•·]|x(?= )|\d{1,2}[.)](?= ))?|^(?:[-•·]|x(?= )|\d[.)](?= ))|[,;+|]|\.(?= |\n|$)|-(?= )|->|→`,
    () => ({ is: "break" }),
  ),
  rule(THEN, () => ({ is: "then" })),
  rule(WITH, () => ({ is: "with" })),
  rule(BETWEEN, () => ({ is: "between" })),
  rule(String.raw`[(\[{]`, () => ({ is: "open" })),
  rule(String.raw`[)\]}]`, () => ({ is: "close" })),
  rule(`"(?:[^"]|""){0,${STEP_LIMITS.note}}"`, (_groups, { typed }) => ({
    is: "note",
    note: typed.slice(1, -1).replace(/(["“”„″«»])\1/g, "$1"),
  })),
  rule(
    String.raw`(\d{1,4})(-\d{1,3})?${_}(?:x|times|veces|(?:sets|reps|rounds|series|repeticiones|bloques|rondas)(?: of| de)?)`,
    ([count, upTo]) => ({ is: "times", count: number(count), loose: upTo !== undefined }),
  ),
  rule(String.raw`x${_}(\d{1,3})`, ([count]) => ({ is: "timesAfter", count: number(count) })),

  rule(`(?:(?:the|los|las) )?${PART}(?=${AMOUNT})`, ([last]) => ({ is: "part", part: last ? "last" : "first" })),
  ...patternsOf(SEND_OFF).map((on) => rule(`(?:${on}) (${CLOCK})(?! ?(?:off|on))`, ([clock]) => sendOff(clock))),
  rule(`([+-]) ?(${NUMBER})${_}${SECONDS}${PER}(?<=[a-z]|00)`, ([sign, seconds, hundreds, unit]) =>
    offset(number(seconds) * (sign === "-" ? -1 : 1), number(hundreds ?? "1") * metersIn(unit)),
  ),
  // In "4 x 50 m pool" the length is the rep's.
  rule(POOL, (_groups, context) => (followsCount(context) ? UNKNOWN : { is: "note", note: context.typed })),
  rule(String.raw`(\d{1,4}(?:[-/]\d{1,4}){2,20})(?:${_}(?:(${MINUTES})|(${SECONDS})|(${LENGTH})))?`, readLadder),

  // These qualify an amount in a way that a step cannot, so the amount must not be taken for a step or a target.
  rule(
    `(?:every|cada|under|below|over|above|(?:last|first|ultimos?|primeros?)(?!${AMOUNT})|menos de|mas de|[<>])${_}(?:${CLOCK}|${NUMBER})${_}(?:[a-z]{1,10}|['"%])?`,
    () => UNKNOWN,
  ),
  rule(String.raw`\d{1,2}:\d\d ?[ap]m`, () => UNKNOWN),
  rule(String.raw`(?:ritmo (?:de )?\d{1,2}k?[-/]\d{1,2} ?km?|\d{1,2}k?[-/]\d{1,2} ?km? pace)`, () => UNKNOWN),

  rule(`(${CLOCK})(?:${_}(?:/[a-z]{2})?${DASH}(${CLOCK}))?${PER}(?<=[a-z]|00)`, ([first, second, hundreds, unit]) =>
    pace(number(hundreds ?? "1") * metersIn(unit), first, second),
  ),
  rule(
    `(?:${AT}|ritmo (?:de )?)(${CLOCK})(?:${DASH}(${CLOCK}))?(?!["']|${DASH}\\d|${PER}(?<=[a-z]|00)(?![a-z]))`,
    ([first, second], { paceM }) => pace(paceM, first, second),
  ),
  rule(`(${CLOCK})(?:${DASH}(${CLOCK}))? pace`, ([first, second], { paceM }) => pace(paceM, first, second)),
  rule(range("km/h|kph|kmh"), values("pace", SPEED_UNITS["km/h"])),
  rule(range("mph"), values("pace", SPEED_UNITS.mph)),
  rule(range("watts?|vatios|w(?!/)"), values("power")),
  rule(range(BEATS), values("heartRate")),
  rule(named("hr|fc|pulso", BEATS), values("heartRate")),
  rule(range(TURNS), values("cadence")),
  rule(named("cadence|cadencia", TURNS), values("cadence")),
  rule(named("rpe|effort|esfuerzo", "/10"), values("effort")),
  rule(String.raw`(10|\d)(?:-(10|\d))?/10`, (groups, context) =>
    followsCount(context) ? UNKNOWN : values("effort")(groups, context),
  ),
  // In "45 min run/walk 90/30s" the turns fill the length before them, which no step can say.
  rule(`${RUN_WALK},? ${TURNS_OF_TIME}|${TURNS_OF_TIME} ${RUN_WALK}`, () => UNKNOWN),
  rule(String.raw`(?!25|50|75)(\d\d)/(\d\d)(?:${_}(?:(${MINUTES})|(${SECONDS})))?`, readOnOff),
  rule(`${range("%")}(?:${OF}(?:threshold|umbral))?`, share(undefined)),
  ...(Object.keys(SHARE_PHRASES) as (keyof typeof SHARE_PHRASES)[]).flatMap((measure) =>
    patternsOf(SHARE_PHRASES[measure]).map((of) => rule(`${range("%")}${OF}(?:${of})`, share(measure))),
  ),
  rule(String.raw`${ZONE}(\d{1,2})(?:(?:${DASH}|/)${ZONE}(\d{1,2})|-(\d{1,2}))?( pace| de ritmo)?`, readZone),
  ...rulesOf(WORD_PHRASES, (word) => ({ is: "target", target: { by: "word", word } })),
  ...rulesOf(KIND_PHRASES, (kind) => ({ is: "kind", kind })),
  ...rulesOf(MEASURE_PHRASES, (measure) => ({ is: "measure", measure })),
  ...rulesOf({ RAMP }, () => ({ is: "ramp" })),

  ...rulesOf({ LAP }, () => ({ is: "end", end: { by: "lap" } })),
  rule(WAY_BACK, () => ({ is: "end", end: { by: "lap" } })),
  rule(String.raw`(\d{1,2}:\d\d)${_}${HOURS}`, ([clock]) => time(secondsOf(clock) * 60)),
  rule(String.raw`(\d{1,2}:\d\d:\d\d)|(\d{1,3}:\d\d)${_}${MINUTES}`, ([long, short]) => time(secondsOf(long ?? short))),
  rule(String.raw`(\d{0,3}:[0-5]\d)`, ([clock], { paceM }) => {
    const [end, asPace] = [time(secondsOf(clock)), pace(paceM, clock)];
    return end.is === "end" && asPace.is === "target" ? { ...end, orPace: asPace.target } : end;
  }),
  rule(
    String.raw`(${NUMBER})${_}${HOURS}(?:${_}(?:y )?(\d{1,2})${_}(?:${MINUTES}|m)|(\d\d))?(?:${_}(${NUMBER})${_}${SECONDS})?`,
    ([hours, minutes, bare, seconds]) => time(number(hours) * 3600 + number(minutes ?? bare) * 60 + number(seconds)),
  ),
  rule(
    String.raw`(${NUMBER})${_}(?:${MINUTES}|m(?=\d\d?s))(?:${_}([0-5]?\d(?:\.\d{1,3})?)${_}${SECONDS}|([0-5]\d))?`,
    ([minutes, seconds, bare]) => time(number(minutes) * 60 + number(seconds ?? bare)),
  ),
  rule(String.raw`(\d)${_}${HOURS} y media`, ([hours]) => time(number(hours) * 3600 + 1800)),
  rule(`(${NUMBER})${_}${SECONDS}`, ([seconds]) => time(number(seconds))),
  rule(
    `${NOT_A_LENGTH}(${NUMBER})${DASH}(${NUMBER})${_}(?:(${HOURS})|(${MINUTES})|${SECONDS})`,
    ([least, most, hours, minutes]) =>
      time(((number(least) + number(most)) / 2) * (hours ? 3600 : minutes ? 60 : 1), true),
  ),
  rule(`(${NUMBER})(?:${DASH}(${NUMBER}))?${_}(${LENGTH})`, readDistance),
  rule(`(${NUMBER})`, readBareNumber),
  rule(FILLER, () => ({ is: "filler" })),
];

const ANY_WORD = /[^ \n,;+()[\]{}]+|./sy;
const NEARBY = 12;

/** What a pace without a unit is timed over, in metres. */
export function paceLengthIn(folded: string, sport: Sport): number {
  const isMetric = /\d ?km\b|\d ?k ?(?:at|@|a) ?[2-4][:']/.test(folded);
  const imperial = /\d ?(?:mi|miles?|millas?|yds?|yards?)\b/.test(folded) && !isMetric;
  return PACE_UNITS[usualPaceUnit(sport, imperial)];
}

export function tokensOf(text: string, sport: Sport): Token[] {
  const folded = fold(text);
  const paceM = paceLengthIn(folded, sport);
  const tokens: Token[] = [];
  for (let from = 0; from < folded.length; from++) {
    if (folded[from] === " ") continue;
    const matchOf = (pattern: RegExp): Groups => {
      pattern.lastIndex = from;
      return pattern.exec(folded) ?? [""];
    };
    let [best, read]: [Groups, Rule[1] | undefined] = [[""], undefined];
    for (const [pattern, reader] of RULES) {
      const match = matchOf(pattern);
      if ((match[0]?.length ?? 0) > (best[0]?.length ?? 0)) [best, read] = [match, reader];
    }
    const to = from + ((read ? best : matchOf(ANY_WORD))[0]?.length ?? 1);
    const [before, after] = [folded.slice(Math.max(0, from - NEARBY), from), folded.slice(to, to + NEARBY)];
    const meaning = read?.(best.slice(1), { sport, paceM, typed: text.slice(from, to), before, after }) ?? UNKNOWN;
    tokens.push({ ...meaning, from, to });
    from = to - 1;
  }
  return tokens;
}
