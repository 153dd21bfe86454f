import type { Sport } from "../vocabulary/sport.ts";
import type { Plan } from "./plans.ts";
import { type PastAmounts, planEstimator } from "./projection.ts";

/** What stands on an athlete's calendar beside the plans. */
export interface Season {
  races: { id: string; date: string; sport: Sport | "multisport"; distanceM: number | null; goalS: number | null }[];
  away: { startDate: string; endDate: string }[];
}

/** How much faster than in training a race without a goal time is taken to be. */
const RACE_SPEED = 1.15;

export function isAway({ away }: Pick<Season, "away">, date: string): boolean {
  return away.some(({ startDate, endDate }) => startDate <= date && date <= endDate);
}

/**
 * What the athlete is expected to do: the `unpaired` plans, but for those on days away, and the races. A day's plans in
 * a race's sport may be the race itself or only its warm-up, so whichever has more load counts.
 */
export function expectedOf(unpaired: readonly Plan[], season: Season, recent: readonly PastAmounts[]): Plan[] {
  const estimate = planEstimator(recent);
  let expected = unpaired.filter(({ date }) => !isAway(season, date));
  for (const { id, date, distanceM, goalS, ...race } of season.races) {
    const sport = race.sport === "multisport" ? "other" : race.sport;
    const durationS =
      goalS ?? (estimate({ sport, distanceM, durationS: null, load: null }).durationS ?? 0) / RACE_SPEED;
    const load = raceLoad(durationS / 3600);
    const own = expected.filter((plan) => plan.date === date && (plan.sport === sport || race.sport === "multisport"));
    if (load <= own.reduce((sum, plan) => sum + (estimate(plan).load ?? 0), 0)) continue;
    expected = [...expected.filter((plan) => !own.includes(plan)), { id, date, sport, durationS, distanceM, load }];
  }
  return expected;
}

/** An hour's race is at threshold. One of four hours is at 87% of it, and a short one at 110% at most. */
function raceLoad(hours: number): number {
  return 100 * hours * Math.min(1.1, hours ** -0.1) ** 2;
}
