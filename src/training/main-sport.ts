import type { Sport } from "../vocabulary/sport.ts";
import { TYPICAL_SPEED_MPS } from "./sport-speeds.ts";

const DISTANCE_SPORTS = Object.keys(TYPICAL_SPEED_MPS) as Sport[];

/**
 * The sport whose distance says most about an athlete's week: the one with most load lately, or else with most plans.
 * By time, a runner's one long ride would win, and by count, their dog's walks.
 */
export function mainSportOf(
  recent: readonly { sport: Sport | "multisport"; load: number | null }[],
  plans: readonly { sport: Sport }[],
): Sport | null {
  return heaviest(recent) ?? heaviest(plans.map(({ sport }) => ({ sport, load: 1 })));
}

function heaviest(workouts: Parameters<typeof mainSportOf>[0]): Sport | null {
  const loads = new Map<string, number>();
  for (const { sport, load } of workouts) loads.set(sport, (loads.get(sport) ?? 0) + (load ?? 0));
  const most = Math.max(...DISTANCE_SPORTS.map((sport) => loads.get(sport) ?? 0));
  return DISTANCE_SPORTS.find((sport) => loads.get(sport) === most) ?? null;
}
