import type { Viewer } from "../accounts/access.ts";
import type { AppDeps } from "../app/app.ts";
import { dateAtOffset } from "../athletes/local-time.ts";
import { applyChange } from "../plans/bulk/apply.ts";
import { assignProgramme } from "../plans/programmes/assign.ts";
import { createProgramme } from "../plans/programmes/programmes.ts";
import type { ProgrammeInput } from "../plans/programmes/view.ts";
import { racesFrom } from "../plans/races/races.ts";

/** Each week's long run, in kilometres. The last week has the race instead. */
const LONG_RUNS = [18, 20, 22, 16, 24, 26, 28, 20, 30, 24, 16, 0];

/** Its workouts have no name, or one that is the same in both languages. */
function weekOf(km: number, week: number): NonNullable<ProgrammeInput["plans"]> {
  const size = km || 10;
  const days = [
    {
      day: 2,
      name: "Fartlek",
      workout: `15 min easy, ${Math.round(size / 5) + 2} x (3 min hard, 2 min jog), 10 min easy`,
    },
    { day: 3, workout: `${Math.round(size / 4) + 2} km easy` },
    { day: 4, name: "Tempo", workout: `2 km easy, ${Math.round(size / 3)} km at marathon pace, 1 km easy` },
    { day: 6, workout: `${km ? 7 : 3} km easy` },
    ...(km ? [{ day: 7, workout: `${km} km easy` }] : []),
  ];
  return days.map(({ day, ...plan }) => ({ ...plan, sport: "run", day: week * 7 + day }));
}

/** Twelve weeks that end with the runners' main race. */
export async function giveProgramme(deps: AppDeps, coach: Viewer, athleteIds: string[]): Promise<void> {
  const race = (await racesFrom(deps.db, athleteIds, dateAtOffset(deps.clock.now(), 0))).find(
    ({ priority }) => priority === "A",
  );
  if (!race) throw new Error("The demo's runners have no race to train for.");
  const { id } = await createProgramme(deps, coach, {
    name: race.name,
    days: LONG_RUNS.length * 7,
    plans: LONG_RUNS.flatMap(weekOf),
    marks: LONG_RUNS.map((_, week) => ({ day: week * 7 + 5, kind: "rest" })),
  });
  const assignment = { athleteIds, endDate: race.date, onClash: "skip", includePast: false } as const;
  await applyChange(deps, coach, assignProgramme(deps, coach, id, assignment));
}
