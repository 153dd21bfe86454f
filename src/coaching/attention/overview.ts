import type { Athlete } from "../../athletes/athletes.ts";
import { byAthlete } from "../../athletes/by-athlete.ts";
import { type RecentHistory, recentHistoriesOf } from "../../calendar/figures/histories.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { type KnownDays, knownDaysOf } from "../../connections/known-days.ts";
import { startBreathing } from "../../formats/breathe.ts";
import { type Contact, withContact } from "../../plans/contact.ts";
import { planView } from "../../plans/list.ts";
import { racesFrom } from "../../plans/races/races.ts";
import type { RaceView } from "../../plans/races/view.ts";
import { openPlansBetween } from "../../plans/stored-plans.ts";
import type { PlanView } from "../../plans/view.ts";
import type { Looker } from "../../recovery/sight.ts";
import { addDays, type DateRange } from "../../training/dates.ts";
import { type Morning, morningsOf } from "./mornings.ts";

/** One athlete's last weeks, which both the roster and the attention list are read from. */
export interface Overview {
  history: RecentHistory & { contact: Contact };
  /** Those of at least today and the seven days before that no activity is linked to. */
  openPlans: PlanView[];
  /** From today on, earliest first. */
  races: RaceView[];
  /** Null unless the viewer sees their recovery. */
  morning: Morning | null;
}

/** From a week before the first of their todays to the last. An overview's history is read for these days. */
export function pastWeekOf(everyone: KnownDays[]): DateRange {
  const todays = everyone.map(({ today }) => today).sort();
  return { from: addDays(todays[0] ?? "", -7), to: todays.at(-1) ?? "" };
}

/** Takes the same queries for any number of athletes up to 500, and lets other work run in between. */
export async function overviewsOf(deps: ConnectionDeps, viewer: Looker, athletes: Athlete[]): Promise<Overview[]> {
  if (athletes.length === 0) return [];
  const breathe = startBreathing();
  const everyone = await knownDaysOf(deps, athletes);
  const range = pastWeekOf(everyone);
  await breathe();
  const ids = athletes.map(({ id }) => id);
  const plans = byAthlete(await openPlansBetween(deps.db, { ids, ...range }));
  const races = byAthlete(await racesFrom(deps.db, ids, addDays(range.from, 7)));
  await breathe();
  const mornings = await morningsOf(deps.db, viewer, everyone);
  const histories = await recentHistoriesOf(deps.db, everyone, range);
  await breathe();
  return (await withContact(deps, histories)).map((history) => ({
    history,
    openPlans: plans(history.athlete.id).map((plan) => planView(plan, history.contact)),
    races: races(history.athlete.id).filter(({ date }) => date >= history.today),
    morning: mornings.get(history.athlete.id) ?? null,
  }));
}
