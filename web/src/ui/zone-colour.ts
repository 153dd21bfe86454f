const COLOURS = ["grey", "blue", "green", "gold", "chestnut"];

/** Zones count from 1. */
export function zoneColour(zone: number): string {
  return `var(--series-${COLOURS[zone - 1] ?? "violet"})`;
}
