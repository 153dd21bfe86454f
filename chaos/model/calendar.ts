import {
  type Activity,
  type Athlete,
  type Copy,
  nameOf,
  type Recording,
  type Shown,
  type Truth,
  type Workout,
} from "./facts.ts";

/** A real workout beside what the calendar has of it. */
export interface Sighting {
  athlete: Athlete;
  workout: Workout;
  activities: Activity[];
  recordings: Map<Copy, Recording>;
}

export function* sightings({ athletes }: Truth, { calendars }: Shown): Generator<Sighting> {
  for (const athlete of athletes) {
    const places = (calendars.get(athlete.id)?.activities ?? []).flatMap((activity) =>
      activity.recordings.map((recording) => ({
        activity,
        recording,
        name: `${recording.source}:${recording.sourceId}`,
      })),
    );
    for (const workout of athlete.workouts) {
      const found = workout.copies.flatMap((copy) =>
        places.filter(({ name }) => name === nameOf(copy)).map((place) => ({ ...place, copy })),
      );
      const activities = [...new Set(found.map(({ activity }) => activity))];
      yield { athlete, workout, activities, recordings: new Map(found.map((one) => [one.copy, one.recording])) };
    }
  }
}

/** Lapwing was told of it, or could have asked, and the provider still has it. */
export function isOwed(copy: Copy): boolean {
  if (copy.deleted || copy.unreadable) return false;
  return copy.uploaded || copy.acknowledgedAt.length > 0 || (copy.history ? copy.reach.givesHistory : copy.reach.lists);
}

export function mustBeGone(copy: Copy): boolean {
  return copy.deleted === "acknowledged" || (copy.deleted !== false && copy.reach.confirmsDeletions);
}

/** A person's edit goes with the recordings that it was made on, so a provider's deletion can take it away. */
export function standingEdits({ edits }: Workout): Workout["edits"] {
  return edits.filter(({ copies }) => copies.some((copy) => !copy.deleted));
}

export function mayBeHidden({ edits }: Workout): boolean {
  return edits.some(({ deleted, copies }) => deleted && !copies.every(mustBeGone));
}

interface Kept {
  athlete: Athlete;
  copy: Copy;
  recording: Recording;
}

/** Why the calendar rightly lacks a copy's whole file, if one of the stated exceptions applies. */
export function excuseFor({ athlete, copy, recording }: Kept, truth: Truth, shown: Shown): string | undefined {
  if (!copy.reach.servesFilesOnce) return undefined;
  const isArchived = shown.archived.get(`${athlete.id} ${copy.source} ${copy.sha256}`) === "inTime";
  const isPlain = recording.damaged || recording.originals.length === 0;
  if (isArchived || !isPlain) return undefined;
  if (copy.downloadLost) return "single-use file lost";
  if (copy.served > 0) return undefined;
  if (!copy.acknowledgedParts.has("file")) return "single-use file never announced";
  const { switchedOnAt = Number.POSITIVE_INFINITY } = truth;
  const wasQueued = shown.runs.some(
    (run) => run.subject === nameOf(copy) && run.createdAt < switchedOnAt && run.startedAt >= switchedOnAt,
  );
  return wasQueued ? "single-use address expired while switched off" : undefined;
}

/** The one download was spoilt and the summary's webhook was lost, so a dead letter is all there is to show. */
export function lostBothParts({ id }: Athlete, copy: Copy, { deadLetters, archived }: Shown): boolean {
  const wasSpoilt =
    copy.reach.servesFilesOnce && copy.downloadLost && !archived.has(`${id} ${copy.source} ${copy.sha256}`);
  const summaryWasLost = !copy.acknowledgedParts.has("summary");
  return wasSpoilt && summaryWasLost && deadLetters.some(({ subject }) => subject === nameOf(copy));
}
