import { isIndoorKind, isKindOf, type Kind, type Sport, type SportKind } from "../../vocabulary/sport.ts";

const FITNESS_EQUIPMENT = 4;

const SPORTS: Record<number, [Sport, Kind?]> = {
  1: ["run"],
  2: ["ride"],
  3: ["transition"],
  5: ["swim"],
  11: ["walk"],
  12: ["ski", "crossCountry"],
  13: ["ski", "alpine"],
  14: ["other", "snowboard"],
  15: ["row"],
  16: ["hike", "mountaineering"],
  17: ["hike"],
  19: ["other", "paddle"],
  21: ["ride", "electric"],
  30: ["other", "skate"], // inline
  31: ["other", "climb"],
  33: ["other", "skate"], // on ice
  35: ["hike", "snowshoe"],
  37: ["other", "paddle"], // standing up
  41: ["other", "paddle"], // kayak
  62: ["other", "cardio"], // HIIT
};

/** A sub-sport's `sport` counts where the main one is as vague as "training" or "fitness equipment". */
const SUB_SPORTS: Record<number, Partial<SportKind>> = {
  1: { sport: "run", kind: "treadmill" },
  2: { kind: "road" }, // street
  3: { kind: "trail" },
  4: { kind: "track" },
  5: { sport: "ride", kind: "trainer" }, // spin
  6: { sport: "ride", kind: "trainer" },
  7: { kind: "road" },
  8: { kind: "mountain" },
  9: { kind: "mountain" }, // downhill
  11: { kind: "cyclocross" },
  13: { kind: "track" },
  14: { sport: "row", kind: "machine" },
  15: { kind: "elliptical" },
  17: { sport: "swim", kind: "pool" },
  18: { sport: "swim", kind: "openWater" },
  20: { sport: "strength" },
  25: { sport: "ski", indoor: true },
  26: { kind: "cardio" },
  27: { sport: "walk", indoor: true },
  28: { kind: "electric" },
  37: { kind: "touring" },
  43: { sport: "yoga" },
  44: { sport: "yoga", kind: "pilates" },
  45: { sport: "run", indoor: true },
  46: { kind: "gravel" },
  47: { kind: "electric" },
  58: { kind: "virtual" },
};

export function fitSport({ sport: main = 0, subSport = 0 }: { sport?: number; subSport?: number }): SportKind {
  const detail = SUB_SPORTS[subSport] ?? {};
  const [sport = detail.sport ?? "other", usualKind] = SPORTS[main] ?? [];
  return {
    sport,
    kind: [detail.kind, usualKind].find((kind) => isKindOf(sport, kind)) ?? null,
    indoor: main === FITNESS_EQUIPMENT || (detail.indoor ?? isIndoorKind(detail.kind ?? null)),
  };
}
