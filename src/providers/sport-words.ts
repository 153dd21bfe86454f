import type { Sport } from "../vocabulary/sport.ts";

/** In order: the first that matches wins, so "BIKE_TO_RUN_TRANSITION" is no run and "MOTORCYCLING" no ride. */
const FAMILIES: [Sport, RegExp][] = [
  ["transition", /\bTRANSITION\b/],
  ["other", /\b(MOTOR\w*|WATER ?SKI\w*|JET ?SKI\w*|SWIM ?RUN|WHEELCHAIR)\b/],
  ["run", /\b(RUN|\w*RUNNING|JOGGING|ORIENTEERING)\b/],
  ["ride", /\b(RIDE|BIKE|BIKING|CYCLING|CYCLOCROSS|HAND ?CYCL\w+|SPINNING|BMX|VELOMOBILE)\b/],
  ["swim", /\bSWIM(MING)?\b/],
  ["hike", /\b(HIKE|HIKING|RUCKING|TREKKING)\b/],
  ["walk", /\bWALK(ING)?\b/],
  ["row", /\bROW(ING)?\b/],
  ["ski", /\bSKI(ING)?\b/],
  ["strength", /\b(STRENGTH|WEIGHT TRAINING|CROSSFIT|CIRCUIT)\b/],
  ["yoga", /\b(YOGA|PILATES)\b/],
];

const INDOORS = /\b(INDOOR|TREADMILL|VIRTUAL|SPINNING|ELLIPTICAL)\b/;

/**
 * Reads a sport's name by the words in it, whether `TRAIL_RUNNING`, `RUNNING_TRAIL` or `TrailRun`, because
 * providers add and respell names without notice.
 */
export function sportNamed(name: string | null): { sport: Sport; indoor: boolean } {
  const words = (name ?? "").replace(/(?<=[a-z])(?=[A-Z])|_/g, " ").toUpperCase();
  return { sport: FAMILIES.find(([, pattern]) => pattern.test(words))?.[0] ?? "other", indoor: INDOORS.test(words) };
}
