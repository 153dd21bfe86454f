import { type CurveKind, type ExcludedBests, isExcluded, MEANINGFUL } from "../vocabulary/bests.ts";
import type { Sport } from "../vocabulary/sport.ts";
import { type Curve, LADDER_S } from "./curves.ts";
import type { LegDigest } from "./digest.ts";
import type { BestMean, BestTime } from "./efforts.ts";

export type Bests = Record<CurveKind, Curve> & { distances: BestTime[] };

export const NO_BESTS: Bests = { power: [], speed: [], heartRate: [], distances: [] };

export interface DigestedAs {
  /** As it is shown, which a person may have changed. */
  sport: Sport;
  /** As its file has it, and so as it was digested. */
  recordedAs: Sport;
  digest: LegDigest;
}

/** Whether the digest's speeds are this sport's. A ride that was recorded as a run must not hold the record for 5 km. */
export function hasOwnSpeeds({ sport, recordedAs }: Omit<DigestedAs, "digest">): boolean {
  return sport === "swim" ? recordedAs === "swim" : sport === "run" && recordedAs !== "swim";
}

/** A leg's efforts, without those that mean nothing in its sport. */
export function bestsOf(leg: DigestedAs): Bests {
  const { best, curves = { power: sparse(best.power), speed: [], heartRate: sparse(best.heartRate) } } = leg.digest;
  const counts = (kind: CurveKind): boolean => MEANINGFUL[leg.sport]?.includes(kind) ?? false;
  const paced = counts("speed") && hasOwnSpeeds(leg);
  return {
    power: counts("power") ? curves.power : [],
    speed: paced ? curves.speed : [],
    heartRate: counts("heartRate") ? curves.heartRate : [],
    distances: paced ? best.distances : [],
  };
}

/** As much of a curve as a digest of 0.1.0 knows. */
function sparse(means: BestMean[]): Curve {
  if (means.length === 0) return [];
  return LADDER_S.map((durationS) => means.find((mean) => mean.durationS === durationS)?.value ?? 0);
}

/** Those that may set a record. A treadmill's distances set none. */
export function believed(bests: Bests, leg: { sport: Sport; indoor: boolean }, excludedBests: ExcludedBests): Bests {
  const onTreadmill = leg.sport === "run" && leg.indoor;
  const excluded: ExcludedBests = onTreadmill ? [{ kind: "speed", upToS: null }, ...excludedBests] : excludedBests;
  if (excluded.length === 0) return bests;
  const curve = (kind: CurveKind): Curve => {
    const left = bests[kind].map((value, step) => (isExcluded(excluded, kind, LADDER_S[step] ?? 0) ? 0 : value));
    return left.some(Boolean) ? left : [];
  };
  return {
    power: curve("power"),
    speed: curve("speed"),
    heartRate: curve("heartRate"),
    distances: bests.distances.filter(({ timeS }) => !isExcluded(excluded, "speed", timeS)),
  };
}
