import type { ZonedMeasure } from "../vocabulary/step-terms.ts";
import type { ScorableLeg } from "./load.ts";
import { SLICES } from "./series.ts";
import { forSport, type ResolvedThresholds } from "./thresholds.ts";
import { zonePercents } from "./zone-sets.ts";
import { paceThreshold } from "./zones.ts";

interface JudgedLeg {
  leg: Pick<ScorableLeg, "sport" | "indoor" | "activeS" | "digest">;
  thresholds: ResolvedThresholds;
}

/** The zone of each slice of a workout, to a tenth. Null if no leg has samples. A leg without them lies at the floor. */
export function intensityProfile(legs: JudgedLeg[]): number[] | null {
  const profiles = legs.map(profileOf);
  if (profiles.every((profile) => profile === null)) return null;
  if (profiles.length === 1) return profiles[0] ?? null;

  const lengthsS = legs.map(({ leg }) => leg.activeS ?? 0);
  const totalS = lengthsS.reduce((sum, lengthS) => sum + lengthS);
  return Array.from({ length: SLICES }, (_, slice) => {
    let atS = ((slice + 0.5) / SLICES) * totalS;
    for (const [index, lengthS] of lengthsS.entries()) {
      if (atS < lengthS) return profiles[index]?.[Math.floor((atS / lengthS) * SLICES)] ?? 1;
      atS -= lengthS;
    }
    return 1;
  });
}

/** By the measure that the sport's load prefers, since heart rate lags behind short efforts. */
function profileOf({ leg: { sport, indoor, digest }, thresholds }: JudgedLeg): number[] | null {
  if (!digest?.slices) return null;
  const { power, speed, heartRate } = digest.slices;
  const { ftpW, thresholdHr, zones } = forSport(thresholds, sport);
  const inZones = (measure: ZonedMeasure, means: number[], threshold: number | undefined): number[] | null => {
    if (!threshold || !means.some(Boolean)) return null;
    const bounds = zonePercents(measure, sport, zones);
    return means.map((mean) => zoneAt((100 * mean) / threshold, bounds));
  };
  const paceCmPerS = sport === "run" && indoor ? undefined : paceThreshold(sport, thresholds)?.value;
  return (
    inZones("power", power, sport === "ride" ? ftpW?.value : undefined) ??
    inZones("pace", speed, paceCmPerS && paceCmPerS / 100) ??
    inZones("heartRate", heartRate, thresholdHr.value)
  );
}

export function zoneAt(percent: number, bounds: number[]): number {
  let zone = 1;
  while (zone < bounds.length - 1 && percent >= (bounds[zone] ?? 0)) zone++;
  const from = bounds[zone - 1] ?? 0;
  const tenths = Math.floor((10 * (percent - from)) / ((bounds[zone] ?? 0) - from));
  return (10 * zone + Math.max(0, Math.min(9, tenths))) / 10;
}
