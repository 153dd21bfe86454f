import type { Sport } from "../../vocabulary/sport.ts";
import type { SportKind } from "../draft.ts";

const WORDS: [Sport, RegExp][] = [
  ["transition", /\btransition\b/],
  ["run", /\b(run|running|jog|jogging|treadmill)\b/],
  ["ride", /\b(ride|e?bike|e?biking|(bi)?cycle|(bi)?cycling|mtb|spinning)\b/],
  ["swim", /\bswim(ming)?\b/],
  ["walk", /\bwalk(ing)?\b/],
  ["hike", /\b(hike|hiking|trekking|mountaineering|snowshoe(ing)?)\b/],
  ["row", /\brow(ing)?\b/],
  ["ski", /\bski(ing)?\b/],
  ["strength", /\b(strength|weight training)\b/],
  ["yoga", /\byoga\b/],
];

/** Strava's older GPX exports give the type as a number. */
const STRAVA_TYPES = new Map(
  Object.entries({
    1: "ride",
    2: "ski",
    3: "ski",
    4: "hike",
    7: "ski",
    9: "run",
    10: "walk",
    16: "swim",
    17: "virtual ride",
    18: "ride",
    53: "virtual run",
  }),
);

/**
 * XML formats name the sport in free text, such as "trail_running" or "VirtualRide". The first that names just one
 * wins: "Bull Run ride" is left unknown, since a wrong sport would keep it from joining the same workout's other file.
 */
export function sportNamed(...texts: (string | null | undefined)[]): SportKind {
  const phrases = texts.map((text) =>
    (STRAVA_TYPES.get(text ?? "") ?? text ?? "")
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .replaceAll("_", " ")
      .toLowerCase(),
  );
  const [named] =
    phrases.map((phrase) => WORDS.filter(([, words]) => words.test(phrase))).find(({ length }) => length === 1) ?? [];
  const indoor = phrases.some((phrase) => /\b(indoor|virtual|treadmill|spinning|zwift)\b/.test(phrase));
  return { sport: named?.[0] ?? "other", indoor };
}
