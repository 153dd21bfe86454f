import { getAthlete } from "../../athletes/athletes.ts";
import { dateInZone } from "../../athletes/local-time.ts";
import { thresholdsOf } from "../../athletes/thresholds.ts";
import type { Platform } from "../../platform/platform.ts";
import { addDays } from "../../training/dates.ts";
import type { BestTime } from "../../training/efforts.ts";
import {
  type PastLeg,
  SUGGESTION_DAYS,
  type Suggestion,
  suggestFromRace,
  suggestFromSwimTest,
  suggestThresholds,
} from "../../training/suggestions.ts";
import { type ResolvedThresholds, resolveThresholds } from "../../training/thresholds.ts";
import { calendarRefusal } from "../refusals.ts";
import { pastLegs } from "./past-legs.ts";

type InForce = ResolvedThresholds & { date: string };

/** What a workout on that date would be scored with, had it come from the device that the athlete last used. */
export async function thresholdsInForce(deps: Platform, athleteId: string, date?: string): Promise<InForce> {
  return (await lately(deps, athleteId, date)).inForce;
}

export async function suggestionsFor(deps: Platform, athleteId: string): Promise<Suggestion[]> {
  const { legs, inForce } = await lately(deps, athleteId);
  return suggestThresholds(legs, inForce, inForce.date);
}

export function raceSuggestion(race: BestTime): Suggestion {
  const suggestion = suggestFromRace(race);
  if (!suggestion) throw calendarRefusal("unlikelyRace");
  return suggestion;
}

export function swimTestSuggestion({ time400S, time200S }: { time400S: number; time200S: number }): Suggestion {
  const suggestion = suggestFromSwimTest(time400S, time200S);
  if (!suggestion) throw calendarRefusal("unlikelySwimTest");
  return suggestion;
}

async function lately(deps: Platform, athleteId: string, on?: string): Promise<{ legs: PastLeg[]; inForce: InForce }> {
  const { timeZone, sex, birthYear } = await getAthlete(deps.db, athleteId);
  const date = on ?? dateInZone(deps.clock.now(), timeZone);
  const legs = await pastLegs(deps.db, athleteId, { from: addDays(date, 1 - SUGGESTION_DAYS), to: date });
  const device = legs.find((leg) => leg.device?.maxHr || leg.device?.restHr || leg.device?.thresholdHr)?.device ?? null;
  const entered = await thresholdsOf(deps.db, athleteId);
  return { legs, inForce: { date, ...resolveThresholds({ entered, date, device, sex, birthYear }) } };
}
