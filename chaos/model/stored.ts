import { excuseFor, isOwed, lostBothParts, mayBeHidden, mustBeGone, sightings, standingEdits } from "./calendar.ts";
import { groupBy, nameOf, type Shown, type Truth } from "./facts.ts";

const REPEAT_WINDOW_MS = 5 * 60_000;

/** A workout found later by asking the provider does not count: the notice must have been there at the time. */
export function* acknowledgedMeansStored({ athletes }: Truth, { runs }: Shown): Generator<string> {
  const journeys = groupBy(runs, (run) => run.subject);
  for (const copy of athletes.flatMap(({ workouts }) => workouts.flatMap(({ copies }) => copies))) {
    const storedAt = journeys.get(nameOf(copy))?.map((run) => run.createdAt) ?? [];
    for (const at of copy.acknowledgedAt) {
      if (storedAt.some((instant) => instant <= at && instant >= at - REPEAT_WINDOW_MS)) continue;
      yield `${nameOf(copy)} got a 200 at ${new Date(at).toISOString()}, and no journey had begun for it.`;
    }
  }
}

export function* oneWorkoutOneActivity(truth: Truth, shown: Shown): Generator<string> {
  const accountedFor = new Set<string>();
  for (const { workout, activities, recordings } of sightings(truth, shown)) {
    const isJoined = !workout.bridge || recordings.has(workout.bridge);
    if (activities.length > 1 && isJoined) yield `Workout ${workout.key} is ${activities.length} activities.`;
    if (activities.flatMap((activity) => activity.recordings).length !== recordings.size) {
      yield `The activity of workout ${workout.key} holds a recording twice, or one of another workout.`;
    }
    for (const { id } of activities) accountedFor.add(id);
  }
  for (const { activities } of shown.calendars.values()) {
    for (const { id } of activities) if (!accountedFor.has(id)) yield `Activity ${id} is no workout of its athlete's.`;
  }
}

export function* doneOnlyWhenDone(truth: Truth, shown: Shown): Generator<string> {
  const histories = groupBy(shown.events, (event) => event.activityId);
  for (const { athlete, workout, activities, recordings } of sightings(truth, shown)) {
    for (const copy of workout.copies.filter(isOwed)) {
      const recording = recordings.get(copy);
      if (!recording) {
        if (!mayBeHidden(workout) && !lostBothParts(athlete, copy, shown))
          yield `${nameOf(copy)} never reached the calendar.`;
        continue;
      }
      if (copy.fileless) continue;
      const [original] = recording.originals;
      if (original && !shown.archived.has(`${athlete.id} ${copy.source} ${original.sha256}`)) {
        yield `The original of ${nameOf(copy)} is not in the archive.`;
      }
      // A provider that never sent the file keeps workouts in a form of its own.
      const isWhole =
        copy.served > 0 || copy.uploaded ? original?.sha256 === copy.sha256 : original && !recording.damaged;
      if (!isWhole && !excuseFor({ athlete, copy, recording }, truth, shown)) {
        yield `${nameOf(copy)} stands without the file that the device wrote.`;
      }
    }

    // A worker that wakes after its lease holds what the provider said before the takeover.
    const [only, ...others] = workout.copies;
    if (!only || others.length > 0 || only.editsCrossed) continue;
    const versions = (histories.get(activities[0]?.id ?? "") ?? [])
      .map(({ activity }) => only.names.indexOf(activity?.name ?? ""))
      .filter((version) => version >= 0);
    if (versions.some((version, index) => version < (versions[index - 1] ?? 0))) {
      yield `${nameOf(only)} went back to an older version: ${versions.join(", ")}.`;
    }
  }
}

export function* noNewsSwallowed(truth: Truth, shown: Shown): Generator<string> {
  for (const { workout, activities, recordings } of sightings(truth, shown)) {
    for (const copy of recordings.keys()) {
      if (mustBeGone(copy)) yield `${nameOf(copy)} was deleted at its provider, and is still shown.`;
    }
    const [activity] = activities;
    if (!activity) continue;

    const edits = standingEdits(workout);
    if (edits.some(({ deleted }) => deleted)) yield `Workout ${workout.key} was deleted by a person, and is back.`;
    const rename = workout.edits.findLast(({ name }) => name);
    if (rename && edits.includes(rename) && activity.name !== rename.name) {
      yield `Workout ${workout.key} was named "${rename.name}" by a person, and shows "${activity.name}".`;
    }

    const [only, ...others] = workout.copies;
    if (rename || !only || others.length > 0 || !isOwed(only) || only.editsCrossed) continue;
    const owed = only.reach.listsEdits ? only.names.length - 1 : only.nameAcknowledged;
    if (owed > 0 && only.names.indexOf(activity.name ?? "") < owed) {
      yield `${nameOf(only)} was renamed "${only.names[owed]}", and shows "${activity.name}".`;
    }
  }
}
