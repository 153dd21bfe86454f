export const SPORTS = [
  "run",
  "ride",
  "swim",
  "walk",
  "hike",
  "row",
  "ski",
  "strength",
  "yoga",
  "transition",
  "other",
] as const;

/** A family: trail and treadmill are both `run`. `other` also stands for a sport that the source did not name. */
export type Sport = (typeof SPORTS)[number];

/** The kinds that each sport comes in. A kind is a label: load and matching go by the sport, and by `indoor`. */
export const KINDS_OF = {
  run: ["road", "trail", "track", "treadmill", "virtual"],
  ride: ["road", "gravel", "mountain", "cyclocross", "track", "electric", "trainer", "virtual"],
  swim: ["pool", "openWater"],
  walk: ["nordic", "treadmill"],
  hike: ["snowshoe", "mountaineering"],
  row: ["machine", "virtual"],
  ski: ["crossCountry", "alpine", "touring", "roller"],
  strength: ["circuit"],
  yoga: ["pilates"],
  transition: [],
  other: ["elliptical", "cardio", "paddle", "skate", "snowboard", "climb"],
} as const satisfies Record<Sport, readonly string[]>;

export type Kind = (typeof KINDS_OF)[Sport][number];

export const KINDS: Kind[] = [...new Set(Object.values(KINDS_OF).flat())];

const INDOOR_KINDS: Kind[] = ["treadmill", "trainer", "virtual", "machine", "elliptical"];

export interface SportKind {
  sport: Sport;
  kind: Kind | null;
  /** On a treadmill, a trainer or in a virtual world, where pace and grade say little about effort. */
  indoor: boolean;
}

export function isKindOf(sport: Sport, kind: Kind | null | undefined): kind is Kind {
  return KINDS_OF[sport].some((one) => one === kind);
}

export function isIndoorKind(kind: Kind | null): boolean {
  return kind !== null && INDOOR_KINDS.includes(kind);
}

/** Whether the sport is one of going somewhere, so that standing is no part of it. */
export function isJourney(sport: Sport): boolean {
  return sport === "run" || sport === "ride" || sport === "walk" || sport === "hike";
}
