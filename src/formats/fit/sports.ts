import type { Sport } from "../../vocabulary/sport.ts";
import type { SportKind } from "../draft.ts";

const FITNESS_EQUIPMENT = 4;

const SPORTS: Record<number, Sport> = {
  1: "run",
  2: "ride",
  3: "transition",
  5: "swim",
  11: "walk",
  12: "ski", // cross-country
  13: "ski", // alpine
  15: "row",
  16: "hike", // mountaineering
  17: "hike",
  21: "ride", // e-bike
  35: "hike", // snowshoeing
};

/** Sub-sports that name the sport where the main one is as vague as "training" or "fitness equipment". */
const SUB_SPORTS: Record<number, SportKind> = {
  1: { sport: "run", indoor: true }, // treadmill
  5: { sport: "ride", indoor: true }, // spin
  6: { sport: "ride", indoor: true },
  14: { sport: "row", indoor: true },
  17: { sport: "swim", indoor: false }, // pool
  18: { sport: "swim", indoor: false }, // open water
  20: { sport: "strength", indoor: false },
  25: { sport: "ski", indoor: true },
  27: { sport: "walk", indoor: true },
  43: { sport: "yoga", indoor: false },
  45: { sport: "run", indoor: true },
  58: { sport: "other", indoor: true }, // virtual
};

export function fitSport({ sport = 0, subSport = 0 }: { sport?: number; subSport?: number }): SportKind {
  const detail = SUB_SPORTS[subSport];
  return {
    sport: SPORTS[sport] ?? detail?.sport ?? "other",
    indoor: sport === FITNESS_EQUIPMENT || (detail?.indoor ?? false),
  };
}
