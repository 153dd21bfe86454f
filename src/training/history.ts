import { addDays, dayNumber } from "./dates.ts";
import { afterRest, type Fitness, gainedBy } from "./fitness.ts";
import type { UnknownDays } from "./unknown.ts";

/** A local day that had a workout. Several rows for one day add up. */
interface DailyTotal {
  date: string;
  load: number;
  /** The distance of each run. Only the longest matters. */
  runsM: readonly number[];
}

export interface Injury {
  /** An illness is kept on record, but is no part of the injury risk index. */
  kind: "injury" | "illness";
  startDate: string;
  /** Null while it lasts. */
  endDate: string | null;
}

/** All that later days take from the workouts up to some date, so that those need not be listed. */
interface Past {
  firstDate: string;
  /** Of every workout up to `lastSeedDate`, listed or not. */
  seedLoad: number;
  through: string;
  /** For each curve, the sum of load × e^(−days before `through` ÷ the curve's days). */
  decayed: Fitness;
}

export interface History {
  /** If given, `totals` are only those after it. */
  past?: Past | null;
  /** In any order. History starts at the earliest: the days before it are unknown, not rest. */
  totals: readonly DailyTotal[];
  injuries: readonly Injury[];
  unknown: readonly UnknownDays[];
  /** The athlete's local date. */
  today: string;
  /** Workouts still to come. They count like totals, but neither start the history nor move its seed. */
  planned?: readonly DailyTotal[];
}

const SEED_DAYS = 28;

/** Fitness and fatigue start at the mean daily load from the first workout up to this date. */
export function lastSeedDate(firstDate: string, today: string): string {
  return addDays(firstDate, seedDaysOf(dayNumber(firstDate), dayNumber(today)) - 1);
}

function seedDaysOf(first: number, today: number): number {
  return Math.max(1, Math.min(SEED_DAYS, today - first + 1));
}

/** A stretch of history with a place for every day. Index 0 is the day `start`. */
export interface Stretch {
  loads: number[];
  workedOut: boolean[];
  longestRunM: number[];
  unknown: boolean[];
  /** The index of the first day of history, which may lie outside the stretch; Infinity without any. */
  first: number;
  /** At the end of the day before the stretch, or before history if that starts later. */
  opening: Fitness;
}

/** Days before the stretch cost one step a workout day, however long the rests between them. */
export function stretchOf(history: History, start: number, end: number): Stretch {
  const length = end - start + 1;
  const today = dayNumber(history.today) - start;
  const placed = (totals: readonly DailyTotal[]): (Omit<DailyTotal, "date"> & { at: number })[] =>
    totals
      .map(({ date, load, runsM }) => ({ at: dayNumber(date) - start, load, runsM }))
      // Sorted by load too, so that the order in which rows come cannot move even the last digit of a sum.
      .sort((a, b) => a.at - b.at || a.load - b.load);
  const rows = placed(history.totals);
  const { past } = history;
  const first = past ? dayNumber(past.firstDate) - start : (rows[0]?.at ?? Number.POSITIVE_INFINITY);

  const seedDays = seedDaysOf(first, today);
  const seedLoad = past?.seedLoad ?? rows.reduce((sum, { at, load }) => (at < first + seedDays ? sum + load : sum), 0);
  const seed = seedLoad / seedDays;
  const stretch: Stretch = {
    loads: new Array<number>(length).fill(0),
    workedOut: new Array<boolean>(length).fill(false),
    longestRunM: new Array<number>(length).fill(0),
    unknown: new Array<boolean>(length).fill(false),
    first,
    opening: afterRest({ fitness: seed, fatigue: seed }, Math.max(0, -first)),
  };

  // The curves are linear, so what is left of each day's load can be added on its own.
  const carry = (at: number, loads: Fitness): void => {
    const left = afterRest(gainedBy(loads), -at - 1);
    stretch.opening.fitness += left.fitness;
    stretch.opening.fatigue += left.fatigue;
  };
  if (past) carry(dayNumber(past.through) - start, past.decayed);
  for (const { at, load, runsM } of rows.concat(placed(history.planned ?? []))) {
    if (at < first) continue;
    if (at < 0) {
      carry(at, { fitness: load, fatigue: load });
    } else if (at < length) {
      stretch.loads[at] = (stretch.loads[at] ?? 0) + load;
      stretch.workedOut[at] = true;
      stretch.longestRunM[at] = Math.max(stretch.longestRunM[at] ?? 0, ...runsM);
    }
  }
  for (const { from, to } of history.unknown) {
    const last = to === null ? today : Math.min(today, dayNumber(to) - start);
    // Nothing before the first workout is counted, so doubt that ends with it touches no figure.
    const earliest = Math.max(0, from === null ? first + 1 : Math.max(first, dayNumber(from) - start));
    stretch.unknown.fill(true, earliest, Math.max(0, last + 1));
  }
  return stretch;
}
