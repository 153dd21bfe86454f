import { daysAsked } from "../../athletes/local-time.ts";
import { type KnownDays, knownDaysOfOne } from "../../connections/known-days.ts";
import type { KnowingDeps } from "../../connections/unknown-days.ts";
import { plansBetween } from "../../plans/stored-plans.ts";
import type { Platform } from "../../platform/platform.ts";
import { notFound } from "../../platform/refusal.ts";
import { addDays, type DateRange, dateOf, dayNumber } from "../../training/dates.ts";
import { type TrainingDay, trainingDay, trainingDays } from "../../training/days.ts";
import { expectedOf } from "../../training/expected.ts";
import { projectDays } from "../../training/projection.ts";
import { calendarRefusal } from "../refusals.ts";
import { seasonsAhead } from "./ahead.ts";
import { creditsOf } from "./credits.ts";
import { type AthleteHistory, historiesOf } from "./histories.ts";
import { recentWorkoutsOf } from "./recent.ts";
import { type Credits, type DayView, dayView } from "./view.ts";

export const MOST_DAYS = 4000;

export interface FiguresRequest {
  from?: string | undefined;
  to?: string | undefined;
  /** Today's item counts the plans that are still to be done today. */
  projectToday?: boolean | undefined;
}

/** Worked out from the activities when asked for, so the figures cannot fall behind them or behind the date. */
export async function figuresOf(
  deps: KnowingDeps,
  athleteId: string,
  request: FiguresRequest,
): Promise<{ today: string; items: DayView[]; attribution: Credits }> {
  const known = await knownDaysOfOne(deps, athleteId);
  const { today } = known;
  const range = rangeOf(request, today);
  const history = await historyOf(deps, known, range);

  const lastActual = request.projectToday ? addDays(today, -1) : today;
  const actual = trainingDays(history, { ...range, to: earlier(range.to, lastActual) });
  const ahead = { ...range, from: addDays(range.from, actual.length) };
  const days = [...actual, ...(ahead.from <= ahead.to ? await projected(deps, history, ahead) : [])];
  const credits = await creditsOf(deps.db, [athleteId], { ...range, from: earlier(range.from, today) });
  return { today, items: days.map(dayView), attribution: credits(athleteId) };
}

/** As they stand, counting no plan. */
export async function figuresToday(deps: KnowingDeps, athleteId: string): Promise<DayView> {
  const known = await knownDaysOfOne(deps, athleteId);
  const range = { from: known.today, to: known.today };
  return dayView(trainingDay(await historyOf(deps, known, range), known.today));
}

function earlier(date: string, other: string): string {
  return dateOf(Math.min(dayNumber(date), dayNumber(other)));
}

function rangeOf(request: FiguresRequest, today: string): DateRange {
  const { from, to } = daysAsked(request, today);
  if (to < from) throw calendarRefusal("rangeBackwards");
  if (dayNumber(to) - dayNumber(from) >= MOST_DAYS) {
    throw calendarRefusal("rangeTooLong", { days: MOST_DAYS });
  }
  return { from, to };
}

async function projected(deps: Platform, history: AthleteHistory, range: DateRange): Promise<TrainingDay[]> {
  const { athlete, today } = history;
  const open = (await plansBetween(deps.db, [athlete.id], today, range.to)).filter(({ link }) => link === null);
  const season = (await seasonsAhead(deps.db, [history], { from: today, to: range.to }))(history);
  const recent = open.length + season.races.length === 0 ? [] : (await recentWorkoutsOf(deps.db, [history]))(history);
  return projectDays(history, expectedOf(open, season, recent), recent, range);
}

export async function historyOf(deps: Platform, known: KnownDays, range: DateRange): Promise<AthleteHistory> {
  const [history] = await historiesOf(deps.db, [known], range);
  if (!history) throw notFound("athlete");
  return history;
}
