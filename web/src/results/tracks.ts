import type { Track } from "../activity/drawing.ts";
import { type Format, goesBySpeed, UNKNOWN } from "../format/format.ts";

/** Of two things that are compared. */
export const COLOURS = ["series-green", "series-violet"];

/** A speed is drawn as a speed, so that higher is faster, and is labelled as its sport says it. */
export function axisOf(measure: string, sport: string, format: Format): Track["axis"] {
  const { metres } = format.paceUnit(sport);
  function label(value: number): string {
    if (measure !== "speed") return format.number(value);
    if (goesBySpeed(sport)) return format.number((value * 3600) / metres);
    return value > 0 ? format.clock(metres / value) : "";
  }
  return { space: 34, values: (_, ticks) => ticks.map(label) };
}

type Amount = number | null | undefined;

export function signedPercent(value: Amount, against: Amount, format: Format): string {
  return value && against ? `${format.signed(100 * (value / against - 1), 1)}\u00a0%` : UNKNOWN;
}
