import i18next from "i18next";
import type { TargetRange } from "../../../src/vocabulary/steps.ts";
import { type Format, goesBySpeed } from "../format/format.ts";

/** With the unit once: "3:50–4:00 /km". */
export function rangeText({ measure, low, high }: TargetRange, sport: string, format: Format): string {
  if (measure === "pace") {
    const [first, last] = goesBySpeed(sport) ? [low, high] : [high, low];
    return `${format.pace(first, sport).split("\u00a0")[0]}–${format.pace(last, sport)}`;
  }
  const beats = i18next.language === "es" ? "ppm" : "bpm";
  const unit = { power: "W", heartRate: beats, cadence: sport === "ride" ? "rpm" : "spm", effort: "/10" }[measure];
  return `${[...new Set([low, high])].map((value) => format.number(value)).join("–")}\u00a0${unit}`;
}
