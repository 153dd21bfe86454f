import { byAthlete } from "../../athletes/by-athlete.ts";
import { type RecentHistory, recentHistoriesOf } from "../../calendar/figures/histories.ts";
import { type KnownDays, knownDaysFrom, type TodayOf } from "../../connections/known-days.ts";
import { type Contact, withContact } from "../../plans/contact.ts";
import { planView } from "../../plans/list.ts";
import { racesFrom } from "../../plans/races/races.ts";
import type { RaceView } from "../../plans/races/view.ts";
import { openPlansBetween } from "../../plans/stored-plans.ts";
import type { PlanView } from "../../plans/view.ts";
import type { Queries } from "../../platform/db/database.ts";
import { addDays, type DateRange } from "../../training/dates.ts";
import type { Circumstances, Source } from "./circumstances.ts";
import { type Morning, morningsOf } from "./mornings.ts";

/** One athlete's last weeks, which both the roster and the attention list are read from. */
export interface Overview {
  history: RecentHistory & { contact: Contact };
  sources: Source[];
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

/** In the same order. It reads nothing but their calendars and their recovery. */
export async function overviewsOf(db: Queries, circumstances: Circumstances[], todayOf: TodayOf): Promise<Overview[]> {
  const grounds = circumstances.map((one) => one.grounds);
  const everyone = grounds.map(await knownDaysFrom(db, grounds, todayOf));
  const range = pastWeekOf(everyone);
  const ids = everyone.map(({ athlete }) => athlete.id);
  const seen = everyone.filter((_, place) => circumstances[place]?.withRecovery);
  const [plans, races, mornings, histories] = await Promise.all([
    openPlansBetween(db, { ids, ...range }).then(byAthlete),
    racesFrom(db, ids, addDays(range.from, 7)).then(byAthlete),
    morningsOf(db, seen),
    recentHistoriesOf(db, everyone, range).then((recent) => withContact(db, recent)),
  ]);
  return histories.map((history, place) => ({
    history,
    sources: circumstances[place]?.sources ?? [],
    openPlans: plans(history.athlete.id).map((plan) => planView(plan, history.contact)),
    races: races(history.athlete.id).filter(({ date }) => date >= history.today),
    morning: mornings.get(history.athlete.id) ?? null,
  }));
}
