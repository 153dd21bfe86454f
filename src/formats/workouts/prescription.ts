import { flattenSteps, isRepeat, mapSteps } from "../../training/steps/flatten.ts";
import type { Loss } from "../../vocabulary/sending.ts";
import type { Sport } from "../../vocabulary/sport.ts";
import type { Measure } from "../../vocabulary/step-terms.ts";
import type { ResolvedStep, Step, Steps, TargetRange } from "../../vocabulary/steps.ts";
import { cut } from "../../vocabulary/text.ts";

/** A plan as it leaves Lapwing: for one athlete, on one date. */
export interface Prescription {
  /** Our number for it, under 2^31. */
  reference: number;
  date: string;
  sport: Sport;
  name: string;
  notes: string;
  steps: Steps<ResolvedStep>;
}

/** What a device or a format can do with one sport. */
export interface Abilities {
  measures: readonly Measure[];
  /** A cadence may stand beside another target. */
  secondTarget?: boolean;
  lapButton: boolean;
  /** Repeats within repeats. Without them, the inner ones are spelt out. */
  nesting?: boolean;
  /** In characters, for a step. */
  longestText: number;
}

/** A step that asks nothing of a device that it cannot do. Its cadence counts turns, or the steps of one foot. */
export interface DeviceStep extends Pick<Step, "kind" | "end"> {
  target: TargetRange | null;
  second: TargetRange | null;
  text: string;
}

interface Adapted {
  steps: Steps<DeviceStep>;
  losses: Loss[];
}

/** What takes the place of a step that ends by the lap button, where there is none. */
export const WITHOUT_LAP_BUTTON_S = 300;
/** No one foot turns over faster, so a higher cadence counts both. */
const FASTEST_FOOT = 125;

export function adapt({ steps, sport }: Prescription, abilities: Abilities): Adapted {
  const losses = new Set<Loss>();
  const adapted = mapSteps(abilities.nesting ? steps : unnested(steps), (step) =>
    adaptStep(step, sport, abilities, (loss) => losses.add(loss)),
  );
  return { steps: adapted, losses: [...losses].sort() };
}

function unnested(steps: Steps<ResolvedStep>): Steps<ResolvedStep> {
  return steps.map((node) =>
    isRepeat(node) ? { ...node, steps: flattenSteps(node.steps).map(({ step }) => step) } : node,
  );
}

function adaptStep(step: ResolvedStep, sport: Sport, abilities: Abilities, lose: (loss: Loss) => void): DeviceStep {
  const asked = [step.range, step.cadence && { measure: "cadence" as const, ...step.cadence }];
  const kept: TargetRange[] = [];
  const words = [step.note];
  for (const range of asked) {
    if (!range) continue;
    const { measure, low, high } = range;
    const hasRoom = kept.length === 0 || (abilities.secondTarget && measure !== kept[0]?.measure);
    if (abilities.measures.includes(measure) && hasRoom) {
      const feet = measure === "cadence" && sport !== "ride" && high > FASTEST_FOOT ? 2 : 1;
      kept.push({ measure, low: low / feet, high: high / feet });
      continue;
    }
    lose(measure === "effort" || measure === "cadence" ? measure : "target");
    if (measure === "effort") words.unshift(`RPE ${low === high ? low : `${low}-${high}`}`);
  }
  const [target = null, second = null] = kept;
  const text = words.filter(Boolean).join(", ");
  const isOpen = step.end.by === "lap" && !abilities.lapButton;

  if (step.missing) lose("threshold");
  if (step.ramp && target) lose("ramp");
  if (text.length > abilities.longestText) lose("text");
  if (isOpen) lose("lapButton");
  const end = isOpen ? { by: "time" as const, seconds: WITHOUT_LAP_BUTTON_S } : step.end;
  return { kind: step.kind, end, target, second, text: cut(text, abilities.longestText) };
}

/** In whole seconds or metres. */
export function amountOf(end: Step["end"]): number | null {
  return end.by === "lap" ? null : Math.round(end.by === "time" ? end.seconds : end.meters);
}
