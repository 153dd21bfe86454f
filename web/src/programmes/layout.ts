import { SCALE_LIMITS, scaleWorkout } from "../../../src/training/steps/scale.ts";
import type { ReplyOf } from "../api/api.ts";

// What each gesture in the editor does to a programme. An entry without an id is a new one.

export type Programme = ReplyOf<"GET /v1/programmes/{id}">;
type Unsaved<Entry> = Omit<Entry, "id"> & { id?: string };
export type PlanEntry = Unsaved<Programme["plans"][number]>;
export type MarkEntry = Unsaved<Programme["marks"][number]>;
export type Entry = PlanEntry | MarkEntry;

interface Layout {
  days: number;
  plans: PlanEntry[];
  marks: MarkEntry[];
}
export type Gesture = (layout: Layout) => Layout;

export const MOST_WEEKS = 53;
const LIGHTER = 0.75;
/** Of the highest week, for the last three. */
const TAPER = [0.8, 0.65, 0.45];

export function weekOf(day: number): number {
  return Math.ceil(day / 7);
}

export function isMark(entry: Entry): entry is MarkEntry {
  return "kind" in entry;
}

function onEntries(change: (entries: Entry[]) => Entry[], length = (days: number): number => days): Gesture {
  return ({ days, plans, marks }) => {
    const entries = change([...plans, ...marks]);
    return {
      days: Math.max(1, length(days), ...entries.map(({ day }) => day)),
      plans: entries.filter((entry): entry is PlanEntry => !isMark(entry)),
      marks: entries.filter(isMark),
    };
  };
}

export function add(entry: Entry, days: number[]): Gesture {
  return onEntries((entries) => [...entries, ...days.map((day) => ({ ...entry, id: undefined, day }))]);
}

/** Null deletes it. */
export function change(id: string | undefined, changes: Partial<Entry> | null): Gesture {
  return onEntries((entries) =>
    entries.flatMap((entry) => (entry.id !== id ? entry : changes ? { ...entry, ...changes } : [])),
  );
}

export function insertWeek(before: number): Gesture {
  return onEntries(
    (entries) => entries.map((entry) => (weekOf(entry.day) < before ? entry : { ...entry, day: entry.day + 7 })),
    (days) => Math.min(days + 7, MOST_WEEKS * 7),
  );
}

export function clearWeek(week: number): Gesture {
  return onEntries((entries) => entries.filter(({ day }) => weekOf(day) !== week));
}

export function removeWeek(week: number): Gesture {
  return onEntries(
    (entries) =>
      entries.flatMap((entry) =>
        weekOf(entry.day) < week ? entry : weekOf(entry.day) > week ? { ...entry, day: entry.day - 7 } : [],
      ),
    (days) => Math.max(days - 7, (week - 1) * 7),
  );
}

export function scaleWeek(week: number, percent: number): Gesture {
  return onEntries((entries) => entries.map((entry) => (weekOf(entry.day) === week ? scaled(entry, percent) : entry)));
}

function scaled(entry: Entry, percent: number): Entry {
  if (isMark(entry)) return entry;
  const amounts = scaleWorkout(entry, percent);
  // Without a text, the server writes one from the steps.
  const workout = JSON.stringify(amounts.steps) === JSON.stringify(entry.steps) ? entry.workout : null;
  return { ...entry, ...amounts, workout };
}

export interface Repetition {
  week: number;
  first: number;
  last: number;
  /** In percent of the week that is copied, for each week that builds. */
  growth: number;
  /** Counting the week that is copied as the first. 0 for never. */
  lighterEvery: number;
  taperWeeks: number;
}

/** For each week from `first` to `last`, but for the one that is copied, its size in percent of that. */
export function percentsOf({ week, first, last, growth, lighterEvery, taperWeeks }: Repetition): Map<number, number> {
  const percents = new Map<number, number>();
  let built = 100;
  for (let target = first; target <= last; target++) {
    if (target === week) continue;
    const taper = last - target < taperWeeks ? TAPER.at(target - last - 1) : undefined;
    const share = taper ?? ((percents.size + 2) % lighterEvery === 0 ? LIGHTER : 1);
    if (share === 1) built = Math.min(SCALE_LIMITS.max, built + growth);
    percents.set(target, Math.round(built * share));
  }
  return percents;
}

/** The copies take the place of what those weeks held. */
export function repeatWeek(repetition: Repetition): Gesture {
  const percents = percentsOf(repetition);
  const { week, last } = repetition;
  return onEntries(
    (entries) => [
      ...entries.filter(({ day }) => !percents.has(weekOf(day))),
      ...[...percents].flatMap(([target, percent]) =>
        entries
          .filter(({ day }) => weekOf(day) === week)
          .map((entry) => ({ ...scaled(entry, percent), id: undefined, day: entry.day + (target - week) * 7 })),
      ),
    ],
    (days) => (weekOf(days) < last ? last * 7 : days),
  );
}
