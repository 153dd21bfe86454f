import { addDays, dateOf, dayNumber } from "./dates.ts";
import {
  afterDay,
  afterRest,
  type FormStatus,
  formStatus,
  gainedBy,
  monotonyOf,
  type RampBand,
  type RatioBand,
  rampBand,
  ratioBand,
  sumOf,
} from "./fitness.ts";
import { type History, type Injury, type Stretch, stretchOf } from "./history.ts";
import { type InjuryRisk, injuryRisk, type RecentRun, type RiskInputs } from "./risk.ts";
import { type UnknownReason, whyUnknown } from "./unknown.ts";

/** For each figure, the days of history it needs (today included), and how far back an unknown day taints it. */
const FIGURES = {
  load: { needs: 1, spans: 1 },
  fitness: { needs: 1, spans: 42 },
  fatigue: { needs: 1, spans: 21 },
  form: { needs: 1, spans: 42 },
  status: { needs: 14, spans: 42 },
  ramp: { needs: 8, spans: 42 },
  acwr: { needs: 28, spans: 28 },
  monotony: { needs: 7, spans: 7 },
  strain: { needs: 7, spans: 7 },
  injuryRisk: { needs: 31, spans: 37 },
};

type Figure = keyof typeof FIGURES;
const FIGURE_NAMES = Object.keys(FIGURES) as Figure[];

interface Missing {
  reason: "noHistory" | "shortHistory" | "fewTrainingDays" | "noRecentTraining" | "emptyWeek" | "unknownDay";
  /** Days of history or, for `fewTrainingDays`, of training. Null where waiting does not help. */
  daysNeeded: number | null;
}

/** Numbers are not rounded. */
export interface TrainingDay {
  date: string;
  load: number | null;
  fitness: number | null;
  fatigue: number | null;
  form: number | null;
  status: FormStatus | null;
  /** Fitness gained in the last seven days. */
  ramp: number | null;
  rampBand: RampBand | null;
  acwr: number | null;
  acwrBand: RatioBand | null;
  monotony: number | null;
  strain: number | null;
  injuryRisk: InjuryRisk;
  /** Fitness, fatigue and form still lean on their seed. */
  provisional: boolean;
  /** The day is after today, or is today and counts a plan. */
  projected: boolean;
  /** Why each null figure is null. */
  missing: Partial<Record<Figure, Missing>>;
  /** Why workouts of this day may be missing. */
  unknown: UnknownReason | null;
  /** The figures that span unknown days. A warning among them is one that the known days justify. */
  incomplete: Figure[];
}

const SETTLED_DAYS = 42;
const LONGEST_WINDOW_DAYS = 42;
const LEAST_TRAINING_DAYS = 4;
const SPIKE_BASELINE_DAYS = 30;
/** The days that are left still hold three weeks of long runs. */
const MOST_BLANK_BASELINE_DAYS = 7;
/** A fitness of 500 decays to under 0.0001 in this time, with a week to spare for the ramp. */
const MEMORY_DAYS = 660;

/**
 * For a range starting at `from`, the totals up to `summedTo` may be given as a `Past`. Leaving out of it those
 * before `summedFrom` moves no figure by as much as 0.001.
 */
export function totalsNeeded(from: string): { summedFrom: string; summedTo: string } {
  return { summedFrom: addDays(from, -MEMORY_DAYS), summedTo: addDays(from, -LONGEST_WINDOW_DAYS - 1) };
}

/** One item for each day of the range, both ends included. */
export function trainingDays(history: History, range: { from: string; to: string }): TrainingDay[] {
  const start = dayNumber(range.from) - LONGEST_WINDOW_DAYS;
  const end = dayNumber(range.to);
  if (range.to < range.from) return [];
  const stretch = stretchOf(history, start, end);
  const today = dayNumber(history.today);
  const firstProjected = history.planned?.some(({ date }) => date === history.today) ? today : today + 1;
  const sinceInjury = injuryClock(history.injuries);

  const days: TrainingDay[] = [];
  const fitnesses: number[] = [];
  let curves = stretch.opening;
  let lastUnknown = Number.NEGATIVE_INFINITY;
  for (let at = 0; start + at <= end; at++) {
    if (at >= stretch.first) curves = afterDay(curves, stretch.loads[at] ?? 0);
    if (stretch.unknown[at]) lastUnknown = at;
    fitnesses.push(curves.fitness);
    if (at < LONGEST_WINDOW_DAYS) continue;

    const known = Math.max(0, at - stretch.first + 1);
    const day = emptyDay(dateOf(start + at), known, start + at >= firstProjected);
    day.incomplete = FIGURE_NAMES.filter((figure) => at - lastUnknown < FIGURES[figure].spans);
    if (start + at <= today) day.unknown = whyUnknown(day.date, history.unknown);
    days.push(day);
    if (known === 0) continue;

    if (isBlank(stretch, at)) day.missing.load = { reason: "unknownDay", daysNeeded: null };
    else day.load = stretch.loads[at] ?? 0;
    day.fitness = curves.fitness;
    day.fatigue = curves.fatigue;
    day.form = curves.fitness - curves.fatigue;
    if (!day.missing.status) addStatus(day, stretch, at, day.form);
    if (!day.missing.ramp) {
      day.ramp = curves.fitness - (fitnesses[at - 7] ?? 0);
      day.rampBand = rampBand(day.ramp);
    }
    addWeekFigures(day, stretch, at);
    addRisk(day, stretch, at, sinceInjury(start + at));
  }
  return days;
}

export function trainingDay(history: History, date: string): TrainingDay {
  const [day] = trainingDays(history, { from: date, to: date });
  if (!day) throw new Error("A range of one day gave no figures.");
  return day;
}

export type Warnings = Pick<TrainingDay, "acwr" | "acwrBand" | "injuryRisk">;

/** These take nothing from the `Past` but its first date, so the totals after `summedTo` are enough. */
export function warningsOn(history: Omit<History, "past"> & { firstDate: string | null }, date: string): Warnings {
  const { firstDate } = history;
  const past = firstDate ? { firstDate, seedLoad: 0, through: date, decayed: { fitness: 0, fatigue: 0 } } : null;
  return trainingDay({ ...history, past }, date);
}

function emptyDay(date: string, knownDays: number, projected: boolean): TrainingDay {
  const missing: TrainingDay["missing"] = {};
  for (const figure of knownDays < SETTLED_DAYS ? FIGURE_NAMES : []) {
    const daysNeeded = FIGURES[figure].needs - knownDays;
    if (daysNeeded > 0) missing[figure] = { reason: knownDays === 0 ? "noHistory" : "shortHistory", daysNeeded };
  }
  return {
    date,
    load: null,
    fitness: null,
    fatigue: null,
    form: null,
    status: null,
    ramp: null,
    rampBand: null,
    acwr: null,
    acwrBand: null,
    monotony: null,
    strain: null,
    injuryRisk: { score: null, band: null, parts: [] },
    provisional: knownDays < SETTLED_DAYS,
    projected,
    missing,
    unknown: null,
    incomplete: [],
  };
}

/** A day that is unknown, and of which nothing has arrived. */
function isBlank({ unknown, workedOut }: Stretch, at: number): boolean {
  return unknown[at] === true && !workedOut[at];
}

/** The indexes of the `count` days up to `at`, oldest first. */
function daysUpTo(at: number, count: number): number[] {
  return Array.from({ length: count }, (_, day) => at - count + 1 + day);
}

/** Load that went missing weeks ago lowers fitness more than fatigue, which can pass for overload. */
function addStatus(day: TrainingDay, stretch: Stretch, at: number, form: number): void {
  day.status = formStatus(form);
  if (day.status !== "overload" || !day.incomplete.includes("status")) return;
  const window = daysUpTo(at, LONGEST_WINDOW_DAYS).filter((one) => one >= stretch.first);
  const blank = window.filter((one) => isBlank(stretch, one));
  const usual = sumOf(window.map((one) => stretch.loads[one] ?? 0)) / (window.length - blank.length || 1);
  const lifts = blank.map((one) => {
    const left = afterRest(gainedBy({ fitness: usual, fatigue: usual }), at - one);
    return Math.max(0, left.fitness - left.fatigue);
  });
  if (formStatus(form + sumOf(lifts)) === "overload") return;
  day.status = null;
  day.missing.status = { reason: "unknownDay", daysNeeded: null };
}

function addWeekFigures(day: TrainingDay, stretch: Stretch, at: number): void {
  const { loads } = stretch;
  if (day.missing.monotony) return;
  const week = loads.slice(at - 6, at + 1);
  const weekLoad = sumOf(week);
  if (weekLoad > 0) {
    day.monotony = monotonyOf(week);
    day.strain = weekLoad * day.monotony;
  } else {
    day.missing.monotony = { reason: "emptyWeek", daysNeeded: null };
    day.missing.strain = day.missing.monotony;
  }

  if (day.missing.acwr) return;
  const trained = loads.slice(at - 27, at + 1).filter((load) => load > 0);
  if (trained.length < LEAST_TRAINING_DAYS) {
    day.missing.acwr = { reason: "fewTrainingDays", daysNeeded: LEAST_TRAINING_DAYS - trained.length };
  } else {
    // Blank days of earlier weeks are left out of the average. Those of this week count as rest, which can only lower it.
    const earlier = day.incomplete.includes("acwr") ? daysUpTo(at - 7, 21) : [];
    const counted = 28 - earlier.filter((one) => isBlank(stretch, one)).length;
    day.acwr = ((counted / 7) * weekLoad) / sumOf(trained);
    day.acwrBand = ratioBand(day.acwr);
  }
}

function addRisk(day: TrainingDay, stretch: Stretch, at: number, daysSinceInjury: RiskInputs["daysSinceInjury"]): void {
  if (day.missing.injuryRisk) return;
  if (stretch.workedOut.slice(at - 27, at + 1).includes(true)) {
    const runs = recentRuns(stretch, at);
    day.injuryRisk = injuryRisk({ runs, acwr: day.acwr, monotony: day.monotony, daysSinceInjury });
  } else {
    day.missing.injuryRisk = { reason: "noRecentTraining", daysNeeded: null };
  }
}

function recentRuns(stretch: Stretch, at: number): RecentRun[] {
  const { longestRunM, first } = stretch;
  const runs: RecentRun[] = [];
  for (let daysAgo = 0; daysAgo < 7; daysAgo++) {
    const ran = at - daysAgo;
    const distanceM = longestRunM[ran];
    if (!distanceM) continue;
    let [blank, longest] = [0, 0];
    for (let before = ran - SPIKE_BASELINE_DAYS; before < ran; before++) {
      if (isBlank(stretch, before)) blank++;
      longest = Math.max(longest, longestRunM[before] ?? 0);
    }
    const known = ran - SPIKE_BASELINE_DAYS >= first && blank <= MOST_BLANK_BASELINE_DAYS;
    runs.push({ daysAgo, distanceM, previousLongestM: known ? longest : null });
  }
  return runs;
}

/** Answers for a rising run of days. */
function injuryClock(records: readonly Injury[]): (day: number) => RiskInputs["daysSinceInjury"] {
  const latestFirst = records
    .filter(({ kind }) => kind === "injury")
    .map(({ startDate, endDate }) => ({
      start: dayNumber(startDate),
      end: endDate === null ? Number.POSITIVE_INFINITY : dayNumber(endDate),
    }))
    .sort((a, b) => b.start - a.start);
  let lastEnd: number | null = null;
  return (day) => {
    for (let next = latestFirst.at(-1); next && next.start <= day; next = latestFirst.at(-1)) {
      lastEnd = Math.max(lastEnd ?? next.end, next.end);
      latestFirst.pop();
    }
    return lastEnd === null ? null : lastEnd > day ? "ongoing" : day - lastEnd;
  };
}
