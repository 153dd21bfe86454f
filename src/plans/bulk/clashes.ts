import { byAthlete } from "../../athletes/by-athlete.ts";
import type { Queries } from "../../platform/db/database.ts";
import { racesFrom } from "../races/races.ts";
import { plansBetween } from "../stored-plans.ts";
import type { StoredPlan } from "../view.ts";
import { marksTouching } from "./marks.ts";
import { edited, type Proposal, passed, stepsOf } from "./proposal.ts";
import type { Clash } from "./view.ts";

type Steps = Proposal["steps"];
type Found = Clash & { athleteId: string; plan?: StoredPlan };

/** What is already on each day that a change puts a plan on, and is no part of the change. */
async function findClashes(db: Queries, steps: Steps): Promise<Found[]> {
  const arrivals = stepsOf(steps, "plan").flatMap(({ athleteId, was, became }) =>
    became && became.date !== was?.date ? { athleteId, date: became.date, wasOn: was?.date } : [],
  );
  const dates = arrivals.flatMap(({ date, wasOn = date }) => [date, wasOn]).sort();
  const [from, to] = [dates[0], dates.at(-1)];
  if (!from || !to) return [];
  const athleteIds = [...new Set(arrivals.map(({ athleteId }) => athleteId))];
  const changing = new Set(steps.flatMap((step) => (step.kind === "left" ? [] : step.id)));
  const stays = ({ id }: { id: string }): boolean => !changing.has(id);
  const plansOf = byAthlete((await plansBetween(db, athleteIds, from, to)).filter(stays));
  const marksOf = byAthlete((await marksTouching(db, athleteIds, from, to)).filter(stays));
  const racesOf = byAthlete(await racesFrom(db, athleteIds, from));
  const arrivalsOf = byAthlete(arrivals);

  return athleteIds.flatMap((athleteId) => {
    const own = arrivalsOf(athleteId);
    const days = new Set(own.map(({ date }) => date));
    const found: Omit<Found, "athleteId">[] = [];
    for (const plan of plansOf(athleteId)) {
      if (days.has(plan.date)) found.push({ date: plan.date, with: "plan", name: plan.name, plan });
    }
    for (const { kind, startDate, endDate, text } of marksOf(athleteId)) {
      if (kind === "note") continue;
      for (const date of days) if (date >= startDate && date <= endDate) found.push({ date, with: kind, name: text });
    }
    for (const { date, name } of racesOf(athleteId)) {
      if (days.has(date)) found.push({ date, with: "race", name });
      if (own.some((one) => one.wasOn && one.wasOn <= date && one.date > date))
        found.push({ date, with: "pastRace", name });
    }
    return found.sort((one, other) => one.date.localeCompare(other.date)).map((clash) => ({ ...clash, athleteId }));
  });
}

export async function clashesOf(db: Queries, steps: Steps): Promise<(athleteId: string) => Clash[]> {
  const foundFor = byAthlete(await findClashes(db, steps));
  return (athleteId) => foundFor(athleteId).map(({ athleteId: _, plan: __, ...clash }) => clash);
}

/** The same steps, without any that would add a rest day or a note that its athlete already has. */
export async function withoutRepeatedMarks(db: Queries, steps: Steps): Promise<Steps> {
  const added = stepsOf(steps, "mark").flatMap(({ id, athleteId, became }) =>
    became ? { id, athleteId, ...became } : [],
  );
  const dates = added.map(({ startDate }) => startDate).sort();
  const [from, to] = [dates[0], dates.at(-1)];
  if (!from || !to) return steps;
  const marksOf = byAthlete(await marksTouching(db, [...new Set(added.map(({ athleteId }) => athleteId))], from, to));
  const isRepeat = ({ athleteId, kind, text, startDate: date }: (typeof added)[number]): boolean =>
    marksOf(athleteId).some(
      (one) =>
        one.kind === kind && (text === null || one.text === text) && one.startDate <= date && date <= one.endDate,
    );
  const repeats = new Set(added.filter(isRepeat).map(({ id }) => id));
  return steps.filter((step) => step.kind !== "mark" || !repeats.has(step.id));
}

/** The same steps, but deleting the plans that are in the way, or without those for days that are taken. */
export async function avoidingClashes(db: Queries, steps: Steps, how: "replace" | "skip"): Promise<Steps> {
  const found = await findClashes(db, steps);
  if (how === "replace") {
    return [
      ...steps,
      ...found.flatMap(({ plan }) => (plan ? (plan.link ? passed(plan, "done") : edited(plan, null)) : [])),
    ];
  }
  const taken = new Set(found.map(({ athleteId, date }) => `${athleteId} ${date}`));
  return steps.map((step) =>
    step.kind === "plan" && step.became && taken.has(`${step.athleteId} ${step.became.date}`)
      ? passed({ ...step.became, athleteId: step.athleteId }, "clash")
      : step,
  );
}
