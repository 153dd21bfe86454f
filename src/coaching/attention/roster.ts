import { z } from "zod";
import { type AthleteIds, listAthletes } from "../../athletes/athletes.ts";
import { byAthlete } from "../../athletes/by-athlete.ts";
import { creditsOf } from "../../calendar/figures/credits.ts";
import { pastsOf } from "../../calendar/figures/histories.ts";
import { type RecentWorkout, recentWorkoutsOf } from "../../calendar/figures/recent.ts";
import { Credits, DayView, dayView, rounded } from "../../calendar/figures/view.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { type KnownDays, LastActivity } from "../../connections/known-days.ts";
import { ConnectionView } from "../../connections/view.ts";
import { takeTurn } from "../../formats/breathe.ts";
import { MarkView } from "../../plans/marks/view.ts";
import { RaceView } from "../../plans/races/view.ts";
import { planAmountsBetween } from "../../plans/stored-plans.ts";
import type { Queries } from "../../platform/db/database.ts";
import type { Page, PageRequest } from "../../platform/page.ts";
import type { Looker } from "../../recovery/sight.ts";
import { addDays, startOfPeriod } from "../../training/dates.ts";
import { trainingDay } from "../../training/days.ts";
import { sumOf } from "../../training/fitness.ts";
import { mainSportOf } from "../../training/main-sport.ts";
import type { Amounts } from "../../training/plans.ts";
import { planEstimator } from "../../training/projection.ts";
import { SPORTS, type Sport } from "../../vocabulary/sport.ts";
import type { Source } from "./circumstances.ts";
import { MorningView, morningViewsOf } from "./mornings.ts";
import { type Overview, pastWeekOf } from "./overview.ts";
import { lastingInjuries, revokedSource } from "./reasons.ts";
import { emptyShelf, type Shelf, summariesOf } from "./summaries.ts";

const Week = z.object({
  from: z.iso.date().describe("The Monday of the athlete's current week."),
  planned: z.int().describe("The plans of the whole week."),
  done: z.int().describe("Those of them that are linked to an activity."),
  missed: z.int(),
  plannedLoad: z.number().describe("Of all those plans. What a plan leaves open is estimated, as in a projection."),
  plannedDurationS: z.int().describe("Likewise. A plan with no target adds nothing."),
  activities: z.int().describe("Planned or not."),
  load: z.number().describe("Of those activities."),
  activeS: z.int().describe("Of those activities."),
  distanceM: z.int().describe("In the main sport."),
  plannedDistanceM: z.int().describe("In the main sport, estimated where a plan leaves it open."),
});

const Sync = z.object({
  state: z.enum(["ok", "broken", "notConnected"]),
  connections: z.array(ConnectionView.pick({ provider: true, providerLabel: true, health: true, lastSyncAt: true })),
});

export const RosterEntry = z
  .object({
    athleteId: z.string(),
    name: z.string(),
    figures: DayView.extend({ injuryRisk: DayView.shape.injuryRisk.omit({ parts: true }) }).describe("Today's."),
    ailing: z.enum(["injury", "illness"]).nullable().describe("What the athlete has now."),
    mainSport: z
      .enum(SPORTS)
      .nullable()
      .describe("Of the sports that cover a distance, the one with most load in four weeks, or else with most plans."),
    offToday: MarkView.nullable().describe("The mark that makes today a day away, or of rest."),
    nextRace: RaceView.nullable(),
    week: Week,
    recovery: MorningView.nullable().describe("Null unless you may see it."),
    lastActivity: LastActivity.nullable(),
    sync: Sync,
    attribution: Credits,
  })
  .meta({ id: "RosterEntry" });
type RosterEntry = z.infer<typeof RosterEntry>;

type Summary = Omit<RosterEntry, "sync"> & { revoked: Source | null };

export function rosterShelf(): Shelf<Summary> {
  return emptyShelf(summarise);
}

export async function listRoster(
  deps: ConnectionDeps & { shelves: { roster: Shelf<Summary> } },
  viewer: Looker,
  among: AthleteIds,
  page: PageRequest,
): Promise<Page<RosterEntry>> {
  await takeTurn();
  const { items: athletes, nextCursor } = await listAthletes(among, page);
  const summaries = await summariesOf(deps, deps.shelves.roster, viewer, athletes);
  // The reply is written in a turn of its own.
  await takeTurn();
  const items = summaries.map(({ summary: { revoked, ...entry }, connections }) => ({
    ...entry,
    sync: syncOf(revoked ? [{ ...revoked, lastSyncAt: null }] : connections),
  }));
  return { items, nextCursor };
}

async function summarise(db: Queries, overviews: Overview[]): Promise<(overview: Overview) => Summary> {
  await takeTurn();
  const everyone = overviews.map(({ history }) => history);
  const ids = everyone.map(({ athlete }) => athlete.id);
  const week = pastWeekOf(everyone);
  const mornings = overviews.map(({ morning }) => morning);
  const [recent, pastOf, plansOf, morningView, credits] = await Promise.all([
    recentWorkoutsOf(db, everyone),
    pastsOf(db, everyone, week),
    planAmountsBetween(db, { ids, from: week.from, to: addDays(week.to, 7) }).then(byAthlete),
    morningViewsOf(db, mornings),
    creditsToday(db, everyone),
  ]);

  await takeTurn();
  return (overview) => {
    const { history } = overview;
    const { athlete, today, lastActivity } = history;
    const lasting = lastingInjuries(history);
    const workouts = recent(history);
    const [from, to] = [addDays(today, -7), addDays(today, 7)];
    const plans = plansOf(athlete.id).filter(({ date }) => date >= from && date <= to);
    const mainSport = mainSportOf(workouts, plans);
    const figures = dayView(trainingDay({ ...history, past: pastOf(history) }, today));
    const { score, band } = figures.injuryRisk;
    return {
      athleteId: athlete.id,
      name: athlete.name,
      figures: { ...figures, injuryRisk: { score, band } },
      ailing: (lasting.find(({ kind }) => kind === "injury") ?? lasting[0])?.kind ?? null,
      mainSport,
      week: weekOf(overview, plans, workouts, mainSport),
      offToday: history.contact.offToday,
      nextRace: overview.races[0] ?? null,
      recovery: overview.morning && morningView(overview.morning),
      lastActivity,
      attribution: credits.get(athlete.id) ?? [],
      revoked: revokedSource(history),
    };
  };
}

async function creditsToday(db: Queries, everyone: KnownDays[]): Promise<Map<string, Credits>> {
  const credits = new Map<string, Credits>();
  for (const date of new Set(everyone.map(({ today }) => today))) {
    const ids = everyone.flatMap(({ athlete, today }) => (today === date ? athlete.id : []));
    const creditsOfOne = await creditsOf(db, ids, { from: date, to: date });
    for (const id of ids) credits.set(id, creditsOfOne(id));
  }
  return credits;
}

function syncOf(connections: z.infer<typeof Sync>["connections"]): z.infer<typeof Sync> {
  if (connections.length === 0) return { state: "notConnected", connections };
  return { state: connections.every(({ health }) => health.canSync) ? "ok" : "broken", connections };
}

function weekOf(
  { history: { today }, openPlans }: Overview,
  plans: Awaited<ReturnType<typeof planAmountsBetween>>,
  recent: RecentWorkout[],
  mainSport: Sport | null,
): z.infer<typeof Week> {
  const from = startOfPeriod(today, "week");
  const to = addDays(from, 6);
  const planned = plans.filter(({ date }) => date >= from && date <= to);
  const estimates = planned.map(planEstimator(recent));
  const activities = recent.filter(({ localDate }) => localDate >= from);
  return {
    from,
    planned: planned.length,
    done: planned.filter(({ isDone }) => isDone).length,
    missed: openPlans.filter(({ date, status }) => date >= from && status === "missed").length,
    plannedLoad: rounded(totalOf(estimates, "load"), 2),
    plannedDurationS: Math.round(totalOf(estimates, "durationS")),
    activities: activities.filter(({ leg }) => leg === 0).length,
    load: rounded(totalOf(activities, "load"), 2),
    activeS: Math.round(totalOf(activities, "durationS")),
    distanceM: Math.round(
      totalOf(
        activities.filter(({ sport }) => sport === mainSport),
        "distanceM",
      ),
    ),
    plannedDistanceM: Math.round(
      totalOf(
        estimates.filter((_, i) => planned[i]?.sport === mainSport),
        "distanceM",
      ),
    ),
  };
}

function totalOf(workouts: Amounts[], amount: keyof Amounts): number {
  return sumOf(workouts.map((workout) => workout[amount] ?? 0));
}
