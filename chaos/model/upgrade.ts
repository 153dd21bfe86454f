import { sightings } from "./calendar.ts";
import { nameOf, type Shown, type Truth } from "./facts.ts";

export function* anUpgradeLosesNothing(truth: Truth, shown: Shown): Generator<string> {
  if (!truth.beforeUpgrade) return;
  const { activities: before, queuedJobs } = truth.beforeUpgrade;
  const idsBefore = new Map(
    before.flatMap(({ id, recordings }) => recordings.map(({ source, sourceId }) => [`${source}:${sourceId}`, id])),
  );
  for (const { workout, activities } of sightings(truth, shown)) {
    // Of two activities that a later recording joins only one id stays, and twins upload the same files.
    const [only, second] = workout.copies;
    const id = only && !second && idsBefore.get(nameOf(only));
    if (!id || only.deleted || workout.edits.some(({ deleted }) => deleted)) continue;
    if (activities[0]?.id !== id) yield `Activity ${id} was there before the upgrade, and is gone.`;
  }

  const ran = new Set(shown.runs.map(({ jobId }) => jobId));
  for (const id of queuedJobs) if (!ran.has(id)) yield `Job ${id} was queued before the upgrade, and never ran.`;
  if (shown.ruleVersions > 1) yield "Some workouts still stand as the last release read and scored them.";
}
