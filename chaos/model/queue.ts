import { groupBy, nameOf, type Shown, type Truth } from "./facts.ts";

const MOST_ATTEMPTS = 3;

export function* inOrderAndInParallel(_truth: Truth, { runs, deaths, unqueued }: Shown): Generator<string> {
  const ofJobs = runs.filter(({ jobId }) => !unqueued.has(jobId));
  for (const line of groupBy(ofJobs, (run) => `${run.athleteId} ${run.lane}`).values()) {
    for (const [index, run] of line.entries()) {
      const before = line[index - 1];
      if (before && run.startedAt < before.endedAt) yield `Jobs ${before.jobId} and ${run.jobId} ran at once.`;
      // Only a job that was parked or became a dead letter gives up its place.
      const wasParked = line.slice(0, index).some((one) => one.jobId === run.jobId && one.outcome === "wait");
      if (before && before.jobId > run.jobId && !wasParked && !deaths.has(run.jobId)) {
        yield `Job ${before.jobId} overtook job ${run.jobId} of the same athlete and lane.`;
      }
    }
  }

  const live = runs.filter((run) => run.lane === "live");
  const overlaps = live.some((run, index) => run.startedAt < (live[index - 1]?.endedAt ?? 0));
  if (live.length > 0 && !overlaps) yield "No two athletes' live jobs ever ran at once.";
}

export function* failureIsVisible({ athletes }: Truth, shown: Shown): Generator<string> {
  for (const job of shown.unfinished) yield `Job ${job} is still waiting after the faults have ended.`;

  const letters = new Map(shown.deadLetters.map((letter) => [Number(letter.id), letter]));
  for (const [jobId, runs] of groupBy(shown.runs, (run) => run.jobId)) {
    const [letter, ending] = [letters.get(jobId), runs.at(-1)?.outcome];
    // A dead letter may go once another job has brought its workout.
    const isMended = (): boolean =>
      shown.runs.some((run) => run.subject === runs[0]?.subject && run.outcome === "done");
    if (ending !== "done" && !letter && !(ending === "rejected" && isMended()))
      yield `Job ${jobId} ended as "${ending}", and is no dead letter.`;
    if (letter && ending === "failed" && letter.attempts !== MOST_ATTEMPTS) {
      yield `Job ${jobId} became a dead letter after ${letter.attempts} attempts.`;
    }
    const allowed = MOST_ATTEMPTS * (shown.deaths.get(jobId) ?? 0) + MOST_ATTEMPTS - 1;
    const failures = runs.filter((run) => run.outcome === "failed").length;
    if (failures > allowed) yield `Job ${jobId} failed ${failures} times, and was still retried.`;
  }

  const copies = athletes.flatMap(({ workouts }) => workouts.flatMap((workout) => workout.copies));
  const hopeless = new Set(
    copies
      .filter((copy) => copy.unreadable || copy.deleted || (copy.reach.servesFilesOnce && copy.downloadLost))
      .map(nameOf),
  );
  for (const { id, subject, cause } of shown.deadLetters) {
    if (!hopeless.has(subject ?? "")) yield `Dead letter ${id} has not healed, though its cause is gone: ${cause}`;
  }

  const explained = new Set(shown.deadLetters.filter(({ cause }) => cause).map(({ subject }) => subject));
  for (const { id, workouts } of athletes) {
    for (const copy of workouts.flatMap(({ copies }) => copies)) {
      if (
        copy.unreadable &&
        shown.archived.get(`${id} ${copy.source} ${copy.sha256}`) === "inTime" &&
        !explained.has(nameOf(copy))
      ) {
        yield `The file of ${nameOf(copy)} cannot be decoded, and no dead letter says so.`;
      }
    }
  }
}
