import type { ReactNode } from "react";
import type { Stretch } from "../../../src/training/steps/totals.ts";
import css from "./steps.module.css";

/** The share of threshold that fills the height. */
const TOP = 1.35;
const UNGUIDED = 0.75;
const RAMP = 0.15;
const COLOURS = [
  [0.68, "grey"],
  [0.86, "blue"],
  [0.94, "green"],
  [1.03, "gold"],
  [1.2, "chestnut"],
] as const;

/** A bar for each step, as wide as it is long and as high as it is hard. Without a label it is only decoration. */
export function StepProfile({
  stretches,
  height,
  label,
}: {
  stretches: Stretch[];
  height: number;
  label?: string;
}): ReactNode {
  const total = stretches.reduce((sum, { seconds }) => sum + seconds, 0);
  const y = (intensity: number): number => TOP - Math.min(TOP, Math.max(0.12, intensity));
  let start = 0;
  return (
    <svg
      className={css.profile}
      height={height}
      viewBox={`0 0 ${total} ${TOP}`}
      preserveAspectRatio="none"
      role="img"
      aria-label={label}
      aria-hidden={!label}
    >
      {stretches.map(({ seconds, intensity, step, path, passes }) => {
        const [from, to] = [start, start + Math.max(seconds * 0.8, seconds - total / 400)];
        start += seconds;
        const level = intensity ?? UNGUIDED;
        const rise = step.ramp ? level * (step.ramp === "up" ? RAMP : -RAMP) : 0;
        const colour = intensity === null ? "grey" : (COLOURS.find(([under]) => level < under)?.[1] ?? "violet");
        return (
          <polygon
            key={`${path} ${passes.map(({ pass }) => pass)}`}
            points={`${from},${TOP} ${from},${y(level - rise)} ${to},${y(level + rise)} ${to},${TOP}`}
            fill={`var(--series-${colour})`}
          />
        );
      })}
    </svg>
  );
}
