import type { Athlete } from "../../athletes/athletes.ts";
import { byAthlete } from "../../athletes/by-athlete.ts";
import { type AthleteHistory, historiesOf } from "../../calendar/figures/histories.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { knownDaysOf } from "../../connections/known-days.ts";
import { startBreathing } from "../../formats/breathe.ts";
import { type Contact, withContact } from "../../plans/contact.ts";
import { planView } from "../../plans/list.ts";
import { racesFrom } from "../../plans/races/races.ts";
import type { RaceView } from "../../plans/races/view.ts";
import { plansBetween } from "../../plans/stored-plans.ts";
import type { PlanView } from "../../plans/view.ts";
import type { Looker } from "../../recovery/sight.ts";
import { addDays } from "../../training/dates.ts";
import { type TrainingDay, trainingDays } from "../../training/days.ts";
import { type Morning, morningsOf } from "./mornings.ts";

/** One athlete's last week and next, which both the roster and the attention list are read from. */
export interface Overview {
  history: AthleteHistory & { contact: Contact };
  today: TrainingDay;
  weekAgo: TrainingDay;
  /** Those of at least the seven days on either side of today. */
  plans: PlanView[];
  /** From today on, earliest first. */
  races: RaceView[];
  /** Null unless the viewer sees their recovery. */
  morning: Morning | null;
}

/** Takes the same queries for any number of athletes up to 500, and lets other work run in between. */
export async function overviewsOf(deps: ConnectionDeps, viewer: Looker, athletes: Athlete[]): Promise<Overview[]> {
  if (athletes.length === 0) return [];
  const breathe = startBreathing();
  const everyone = await knownDaysOf(deps, athletes);
  const todays = everyone.map(({ today }) => today).sort();
  const range = { from: addDays(todays[0] ?? "", -7), to: todays.at(-1) ?? "" };
  await breathe();
  const ids = athletes.map(({ id }) => id);
  const plans = byAthlete(await plansBetween(deps.db, ids, range.from, addDays(range.to, 7)));
  const races = byAthlete(await racesFrom(deps.db, ids, todays[0] ?? ""));
  const mornings = await morningsOf(deps.db, viewer, everyone);

  const overviews: Overview[] = [];
  const histories = await historiesOf(deps.db, everyone, range);
  await breathe();
  for (const history of await withContact(deps, histories)) {
    await breathe();
    const days = trainingDays(history, range);
    const [today, weekAgo] = [0, -7].map((by) => days.find(({ date }) => date === addDays(history.today, by)));
    if (!today || !weekAgo) throw new Error("The figures do not cover the athlete's week.");
    overviews.push({
      history,
      today,
      weekAgo,
      plans: plans(history.athlete.id).map((plan) => planView(plan, history.contact)),
      races: races(history.athlete.id).filter(({ date }) => date >= history.today),
      morning: mornings.get(history.athlete.id) ?? null,
    });
  }
  return overviews;
}
