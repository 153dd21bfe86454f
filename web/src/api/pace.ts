const SHORTEST_MS = 1000;
const FOR_EACH_ATHLETE_MS = 500;
const LONGEST_FOR_ATHLETES_MS = 15_000;

/**
 * How long to rest after reading the screen again, however fast events come. A slow reply earns a longer rest. So does
 * news of many athletes: when a whole club finishes at once, every coach's page would read its whole team each second.
 */
export function restMs({ tookMs, athletes }: { tookMs: number; athletes: number }): number {
  return Math.max(SHORTEST_MS, 2 * tookMs, Math.min(athletes * FOR_EACH_ATHLETE_MS, LONGEST_FOR_ATHLETES_MS));
}
