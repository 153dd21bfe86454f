import type { SportKind } from "../../vocabulary/sport.ts";
import { sportInTitle, sportNamed } from "../../vocabulary/sport-words.ts";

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

const NO_TYPE = /^(|other|unknown|generic|undefined|none|activity|track|uncategorized|\d+)$/i;

/** The type goes before the titles. Those may still say which kind of its sport it was, or that it was indoors. */
export function sportOfTrack(
  type: string | undefined,
  ...titles: (string | undefined)[]
): SportKind & { unnamed: boolean } {
  const readings = [sportNamed(STRAVA_TYPES.get(type ?? "") ?? type), ...titles.map(sportInTitle)];
  const sport = readings.find((reading) => reading.sport !== "other")?.sport ?? "other";
  const kind = readings.find((reading) => reading.sport === sport && reading.kind)?.kind ?? null;
  const unnamed = sport === "other" && kind === null && NO_TYPE.test(type ?? "");
  return { sport, kind, unnamed, indoor: readings.some((reading) => reading.indoor) };
}
