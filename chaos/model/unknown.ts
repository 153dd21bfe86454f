import { sightings } from "./calendar.ts";
import type { Shown, Truth } from "./facts.ts";

export function* unknownIsSaidToBeUnknown(truth: Truth, shown: Shown): Generator<string> {
  for (const { athlete, workout, activities } of sightings(truth, shown)) {
    if (!workout.whileOff || activities.length > 0) continue;
    const date = new Date(workout.startTime).toISOString().slice(0, 10);
    const unknown = shown.calendars.get(athlete.id)?.unknown ?? [];
    if (!unknown.some(({ from, to }) => (from ?? date) <= date && date <= (to ?? date))) {
      yield `Workout ${workout.key} was done while Lapwing was off and never came, yet ${date} counts as known.`;
    }
  }

  const inTrouble = new Set(shown.deadLetters.map(({ athleteId }) => athleteId));
  for (const { id, workouts } of truth.athletes) {
    const canBeAsked = workouts.every(({ copies }) => copies.every(({ uploaded, reach }) => uploaded || reach.lists));
    if (!canBeAsked || inTrouble.has(id)) continue;
    for (const { from, to, reason } of shown.calendars.get(id)?.unknown ?? []) {
      if (reason === "beforeConnection") continue;
      yield `${id}'s providers could be asked for everything, yet ${from} to ${to} is unknown: ${reason}.`;
    }
  }
}
