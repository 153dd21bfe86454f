import { Refusal } from "../../platform/refusal.ts";
import type { Language } from "../../training/steps/text/phrases.ts";
import { writeWorkoutText } from "../../training/steps/text/write.ts";
import { MOST_A_DAY } from "../create.ts";
import { draftOf } from "../draft.ts";
import { prescriptionOf } from "../prescription.ts";
import { planRefusal } from "../refusals.ts";
import type { Contents, MarkEntry, PlanEntry, ProgrammeInput } from "./view.ts";

type Given = { id?: string | undefined; day: number };
type GivenPlan = NonNullable<ProgrammeInput["plans"]>[number];

interface Writer {
  newId(): string;
  /** For the text of steps that are given without one. */
  language: Language;
}

export const EMPTY: Contents = { name: "", notes: null, days: null, plans: [], marks: [] };

export function lengthOf({ days, plans, marks }: Contents): number {
  return Math.max(days ?? 1, plans.at(-1)?.day ?? 1, marks.at(-1)?.day ?? 1);
}

/** A list that is given takes the place of the one there was. */
export function changedContents(
  was: Contents,
  changes: Partial<ProgrammeInput>,
  { newId, language }: Writer,
): Contents {
  const { name = was.name, notes = was.notes, days = was.days, firstWeekday = was.firstWeekday ?? 1 } = changes;
  const byDay = (one: Given, other: Given): number => one.day - other.day;
  const plans = changes.plans
    ? matched(changes.plans, was.plans, ["name", "sport"])
        .map(([given, old], at) => planEntry(given, old, { id: old?.id ?? newId(), language, field: `plans.${at}` }))
        .sort(byDay)
    : was.plans;
  const marks = changes.marks
    ? matched(changes.marks, was.marks, ["text", "kind"])
        .map(([{ day, kind, text = null }, old], at): MarkEntry => {
          if (kind === "note" && !text) throw planRefusal("emptyNote", { field: `marks.${at}.text` });
          return { id: old?.id ?? newId(), day, kind, text };
        })
        .sort(byDay)
    : was.marks;

  const crowded = plans.find(({ day }, at) => plans[at + MOST_A_DAY]?.day === day);
  if (crowded) throw planRefusal("programmeDayFull", { most: MOST_A_DAY, day: crowded.day });
  const contents = { name, notes, days, ...(firstWeekday > 1 && { firstWeekday }), plans, marks };
  if (changes.days && lengthOf(contents) > changes.days) throw planRefusal("endsTooSoon", { day: lengthOf(contents) });
  return contents;
}

/**
 * Each given entry beside the one that it continues: by its id or, without one, by its day and the first of `likenesses`
 * that agrees. So a program that sends its whole list again, with no ids, replaces nobody's plans.
 */
function matched<
  Key extends string,
  New extends Given & { [K in Key]?: unknown },
  Old extends Given & Record<Key, unknown>,
>(given: New[], old: Old[], likenesses: Key[]): [New, Old | undefined][] {
  const free = new Set(old);
  const pairs = given.map((entry): [New, Old | undefined] => [entry, undefined]);
  const tests = [
    (entry: New, one: Old) => entry.id === one.id,
    ...likenesses.map(
      (key) => (entry: New, one: Old) => !entry.id && entry.day === one.day && (entry[key] ?? null) === one[key],
    ),
  ];
  for (const test of tests) {
    for (const pair of pairs.filter(([, found]) => !found)) {
      pair[1] = old.find((one) => test(pair[0], one) && free.delete(one));
    }
  }
  return pairs;
}

function planEntry(
  given: GivenPlan,
  old: PlanEntry | undefined,
  { id, language, field }: { id: string; language: Language; field: string },
): PlanEntry {
  const { sport, day } = given;
  try {
    // The entry is given whole: either of its text and its steps stands for both, and one with neither has none.
    const written = { workout: given.workout || undefined, steps: given.steps ?? undefined };
    const { steps, workout } = prescriptionOf(sport, written, written.workout || written.steps ? old : undefined);
    const text = workout ?? (steps && writeWorkoutText(steps, { sport, language }));
    const { athleteId: _, date: __, ...draft } = draftOf("", { ...given, date: "", steps, workout: text });
    return { id, day, ...draft, sport };
  } catch (error) {
    throw error instanceof Refusal ? Object.assign(error, { field: `${field}.${error.field}` }) : error;
  }
}
