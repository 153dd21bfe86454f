import { z } from "zod";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { knownDaysOfOne } from "../../connections/known-days.ts";
import { doneAmong, doneOn } from "../../plans/done.ts";
import { listRaces } from "../../plans/races/races.ts";
import { RaceView } from "../../plans/races/view.ts";
import { plansBetween } from "../../plans/stored-plans.ts";
import type { Page } from "../../platform/page.ts";
import { addDays, daysBetween } from "../../training/dates.ts";
import { expectedOf } from "../../training/expected.ts";
import { projectDays } from "../../training/projection.ts";
import { raceResult } from "../../training/race-result.ts";
import { seasonsAhead } from "./ahead.ts";
import { creditsOf } from "./credits.ts";
import { historyOf, MOST_DAYS } from "./figures.ts";
import { recentWorkoutsOf } from "./recent.ts";
import { type Credits, DayView, dayView } from "./view.ts";

export const SeasonRace = RaceView.extend({
  daysToGo: z.int().describe("From the athlete's own date. Negative once it is past."),
  eve: DayView.nullable().describe("The figures that the athlete starts with: those of the day before."),
  unplannedDays: z.int().describe("Between the last plan, or today, and the race. A projection counts them as rest."),
  result: z
    .object({
      activityId: z.string(),
      timeS: z.number().nullable().describe("From start to finish, pauses included."),
      distanceM: z.number().nullable(),
      overGoalS: z.number().nullable().describe("Negative if the goal was beaten. Null if the two do not compare."),
    })
    .nullable(),
});
type SeasonRace = z.infer<typeof SeasonRace>;

/** An athlete's races, each with where the plans lead or with how it went. Nothing of that is stored. */
export async function seasonOf(
  deps: ConnectionDeps,
  athleteId: string,
  request: Parameters<typeof listRaces>[2],
): Promise<Page<SeasonRace> & { attribution: Credits }> {
  const { db } = deps;
  const { items: races, nextCursor } = await listRaces(db, [athleteId], request);
  if (races.length === 0) return { items: [], nextCursor, attribution: [] };
  const known = await knownDaysOfOne(deps, athleteId);
  const { today } = known;
  const dates = races.map(({ date }) => date);
  const eves = dates.map((date) => addDays(date, -1)).filter((eve) => eve > addDays(today, -MOST_DAYS));
  const span = [...eves, today].sort();
  const range = { from: span[0] ?? today, to: span.at(-1) ?? today };

  const history = await historyOf(deps, known, range);
  const plans = await plansBetween(db, [athleteId], today, range.to);
  const open = plans.filter(({ link }) => link === null);
  const recent = (await recentWorkoutsOf(db, [known]))(known);
  const season = (await seasonsAhead(db, [known], { from: today, to: range.to }))(known);
  const expected = expectedOf(open, season, recent);
  const done = await doneOn(db, athleteId, dates);
  const chosen = await doneAmong(
    db,
    athleteId,
    races.flatMap(({ activityId }) => activityId ?? []),
  );

  const items = races.map((race): SeasonRace => {
    const eve = addDays(race.date, -1);
    const [figures] = eves.includes(eve) ? projectDays(history, expected, recent, { from: eve, to: eve }) : [];
    const plannedUntil = plans.findLast(({ date }) => date <= eve)?.date ?? today;
    return {
      ...race,
      daysToGo: daysBetween(today, race.date),
      eve: figures ? dayView(figures) : null,
      unplannedDays: Math.max(0, daysBetween(plannedUntil, eve)),
      result: raceResult(
        race,
        done,
        chosen.find(({ id }) => id === race.activityId),
      ),
    };
  });
  return { items, nextCursor, attribution: (await creditsOf(db, [athleteId], range))(athleteId) };
}
