interface PlannedWorkout {
  name: string;
  date: string;
  /** The middle of its efforts' target. */
  watts: number;
}

/** One athlete's plans as their coach left them, and their calendar at one provider. */
export interface Watch {
  owner: string;
  plans: PlannedWorkout[];
  shown: PlannedWorkout[];
  /** What the athlete put there is as they left it. */
  ownIsIntact: boolean;
}

const DAY_MS = 86_400_000;

/** From today for a week a watch has exactly the plans, and nothing later. Nothing is there twice, even in the past. */
export function* watchesEqualPlans(watches: Watch[], now: number): Generator<string> {
  const [today = "", last = ""] = [0, 6].map((days) => new Date(now + days * DAY_MS).toISOString().slice(0, 10));
  const listed = (workouts: PlannedWorkout[]): string =>
    workouts
      .filter(({ date }) => date >= today)
      .map(({ name, date, watts }) => `${date} ${name} at ${watts} W`)
      .sort()
      .join(", ");

  for (const { owner, plans, shown, ownIsIntact } of watches) {
    const [due, there] = [listed(plans.filter(({ date }) => date <= last)), listed(shown)];
    if (due !== there) yield `The watch of ${owner} has [${there}], and the plans are [${due}].`;
    const days = shown.map(({ name, date }) => `${name} ${date}`);
    if (new Set(days).size < days.length) yield `The watch of ${owner} has a workout twice: [${days.join(", ")}].`;
    if (!ownIsIntact) yield `A workout that ${owner} planned for themselves was touched.`;
  }
}
