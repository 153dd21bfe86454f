import { excuseFor, isOwed, lostBothParts, sightings } from "./calendar.ts";
import { orderDoesNotMatter, storedMeansAnnounced, twinsOf } from "./derived.ts";
import type { Check, Shown, Truth } from "./facts.ts";
import { failureIsVisible, inOrderAndInParallel } from "./queue.ts";
import { aWriteCanBeRepeated } from "./repeats.ts";
import { acknowledgedMeansStored, doneOnlyWhenDone, noNewsSwallowed, oneWorkoutOneActivity } from "./stored.ts";
import { unknownIsSaidToBeUnknown } from "./unknown.ts";
import { anUpgradeLosesNothing } from "./upgrade.ts";

/** In the order of docs/guarantees.md. */
const CHECKS: Check[] = [
  acknowledgedMeansStored,
  oneWorkoutOneActivity,
  doneOnlyWhenDone,
  noNewsSwallowed,
  inOrderAndInParallel,
  orderDoesNotMatter,
  failureIsVisible,
  storedMeansAnnounced,
  unknownIsSaidToBeUnknown,
  aWriteCanBeRepeated,
  anUpgradeLosesNothing,
];

export interface Verdict {
  breaches: { guarantee: number; what: string }[];
  counts: Record<string, number>;
}

export function judge(truth: Truth, shown: Shown): Verdict {
  const breaches = CHECKS.flatMap((check, index) =>
    Array.from(check(truth, shown), (what) => ({ guarantee: index + 1, what })),
  );
  const counts: Verdict["counts"] = { events: shown.events.length, "jobs that became dead letters": shown.deaths.size };
  function count(name: string, by = 1): void {
    counts[name] = (counts[name] ?? 0) + by;
  }
  count("writes repeated", truth.repeats.length);
  if (shown.received) count("outgoing webhooks received", shown.received.length);
  if (truth.beforeUpgrade) count("jobs queued at the upgrade", truth.beforeUpgrade.queuedJobs.length);
  for (const { athlete, workout, recordings } of sightings(truth, shown)) {
    count("workouts");
    if (workout.whileOff)
      count(`workouts during downtime, ${recordings.size > 0 ? "fetched" : "whose day is unknown"}`);
    for (const copy of workout.copies) {
      count(`recordings from ${copy.source}`);
      count("webhooks acknowledged", copy.acknowledgedAt.length);
      const recording = recordings.get(copy);
      if (!recording && !isOwed(copy) && !copy.deleted && !copy.unreadable && !copy.history && !workout.whileOff) {
        count("exception: no webhook got through, and the provider was not asked");
      }
      if (!recording && lostBothParts(athlete, copy, shown)) count("exception: single-use file and summary both lost");
      if (!recording || !isOwed(copy)) continue;
      if (!copy.uploaded && !copy.history && copy.acknowledgedAt.length === 0) count("recordings found by asking");
      const excuse = excuseFor({ athlete, copy, recording }, truth, shown);
      if (excuse) count(`exception: ${excuse}`);
    }
  }
  for (const { unlike } of twinsOf(truth, shown)) {
    count(unlike ? `twins not compared, as a recording is ${unlike}` : "twins compared");
  }
  return { breaches, counts };
}
