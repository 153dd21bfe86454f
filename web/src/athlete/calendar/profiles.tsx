import { type ReactNode, useMemo } from "react";
import { zoneAt } from "../../../../src/training/intensity-profile.ts";
import { ownMeasure } from "../../../../src/training/steps/resolve.ts";
import { stretchesOf } from "../../../../src/training/steps/totals.ts";
import { resolveThresholds } from "../../../../src/training/thresholds.ts";
import { zonePercents } from "../../../../src/training/zone-sets.ts";
import { useApi } from "../../api/queries.ts";
import type { Plan } from "../../ui/plan-editor.tsx";
import { zoneColour } from "../../ui/zone-colour.ts";
import css from "./cards.module.css";

// What was planned and what was done are drawn on one scale, the athlete's zones, so that the eye can compare them.

const TOP_ZONE = 6.5;
/** For a step that says nothing of how hard it is. */
const UNGUIDED = 1.8;

function Bars({ bars }: { bars: { seconds: number; zone: number }[] }): ReactNode {
  const paths = new Map<string, string>();
  let start = 0;
  for (const { seconds, zone } of bars) {
    const colour = zoneColour(Math.floor(zone));
    paths.set(
      colour,
      `${paths.get(colour) ?? ""}M${start} ${TOP_ZONE}v-${Math.min(zone, TOP_ZONE)}h${seconds}V${TOP_ZONE}z`,
    );
    start += seconds;
  }
  return (
    <svg className={css.profile} viewBox={`0 0 ${start} ${TOP_ZONE}`} preserveAspectRatio="none" aria-hidden>
      {[...paths].map(([colour, path]) => (
        <path key={colour} d={path} fill={colour} />
      ))}
    </svg>
  );
}

export function DoneProfile({ zones }: { zones: number[] | null }): ReactNode {
  return zones && <Bars bars={zones.map((zone) => ({ seconds: 1, zone }))} />;
}

export function PlanProfile({ plan: { athleteId, date, sport, steps } }: { plan: Plan }): ReactNode {
  const entered = useApi("GET /v1/athletes/{id}/thresholds", { params: { id: athleteId } }).data?.items;
  const bars = useMemo(() => {
    if (!steps || !entered) return null;
    const thresholds = resolveThresholds({ entered, date, device: null, sex: null, birthYear: null });
    // A step's intensity is a share of power or pace, which for other sports only the zones of power can stand in for.
    const measure = ownMeasure(sport);
    const bounds = zonePercents(measure === "heartRate" ? "power" : measure, sport, thresholds.zones);
    return stretchesOf(steps, sport, thresholds).map(({ seconds, intensity }) => ({
      seconds,
      zone: intensity === null ? UNGUIDED : zoneAt(100 * intensity, bounds),
    }));
  }, [steps, sport, date, entered]);
  return bars?.some(({ zone }) => zone !== UNGUIDED) && <Bars bars={bars} />;
}
