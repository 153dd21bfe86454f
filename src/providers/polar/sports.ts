import type { SportKind } from "../../vocabulary/sport.ts";
import { sportNamed } from "../../vocabulary/sport-words.ts";
import { sportTable } from "../sport-codes.ts";

/** The names whose words mislead, or say nothing. */
const exception = sportTable({
  run: ["OBSTACLE_COURSE_RACING"],
  "run track": ["TRACK_AND_FIELD_RUNNING"],
  "ride mountain": ["ORIENTEERING_MTB"],
  "ride trainer": ["LES_MILLS_RPM", "LES_MILLS_SPRINT", "LES_MILLS_TRIP"],
  "ski crossCountry": ["BIATHLON", "ORIENTEERING_SKI"],
  strength: ["FUNCTIONAL_TRAINING", "KETTLEBELL", "CORE"],
  yoga: ["BODY_AND_MIND"],
  other: ["WATER_RUNNING", "KICKBIKE", "LES_MILLS_GRIT_STRENGTH"],
  "other climb": ["VERTICALSPORTS_WALLCLIMBING", "VERTICALSPORTS_OUTCLIMBING"],
  "other skate": ["ROLLER_BLADING"],
});

/** `coarse` is often `OTHER`, so it counts only where the detailed name tells nothing. */
export function polarSport(detailed: string | null, coarse: string | null = null): SportKind {
  const known = exception(detailed);
  if (known) return known;
  const named = sportNamed(detailed);
  return named.sport === "other" && named.kind === null ? { ...sportNamed(coarse), indoor: named.indoor } : named;
}
