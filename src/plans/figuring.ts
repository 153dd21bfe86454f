import { getAthlete } from "../athletes/athletes.ts";
import { thresholdsOf, thresholdsToPlanBy } from "../athletes/thresholds.ts";
import type { Queries } from "../platform/db/database.ts";
import { idOf } from "../platform/ids.ts";
import { hasAmounts } from "../training/steps/flatten.ts";
import { writeWorkoutText } from "../training/steps/text/write.ts";
import { stretchesOf, totalsOf } from "../training/steps/totals.ts";
import type { Draft } from "./draft.ts";

type Columns = Omit<Draft, "steps"> & { steps: string | null; figuring: string | null };

/** Gives the function that turns a draft into a plan's columns, with what its steps come to for its athlete. */
export async function figuringFor(db: Queries, drafts: Draft[]): Promise<(draft: Draft) => Columns> {
  const ids = new Set(drafts.flatMap(({ athleteId, steps }) => (steps ? athleteId : [])));
  const known = await Promise.all(
    [...ids].map(
      async (id) => [id, { athlete: await getAthlete(db, id), entered: await thresholdsOf(db, id) }] as const,
    ),
  );
  const athletes = new Map(known);

  return (draft) => {
    const { steps, sport, date } = draft;
    const { athlete, entered = [] } = athletes.get(draft.athleteId) ?? {};
    if (!steps || !athlete) return { ...draft, steps: null, figuring: null };
    const stretches = stretchesOf(steps, sport, thresholdsToPlanBy(athlete, entered, date));
    const { estimated, missing, ...amounts } = totalsOf(stretches, sport);
    // A new FTP moves every target and leaves every amount as it was. This is how such a change is noticed.
    const targets = idOf(stretches.map(({ step }) => step.range));
    return {
      ...draft,
      ...(hasAmounts(steps) && amounts),
      workout: draft.workout ?? writeWorkoutText(steps, { sport, language: athlete.language }),
      steps: JSON.stringify(steps),
      figuring: JSON.stringify({ estimated, missing, targets }),
    };
  };
}
