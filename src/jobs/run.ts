import { DAY } from "../platform/clock.ts";
import type { ClaimedJob } from "./claim.ts";
import type { Handler, JobDeps } from "./job.ts";
import { EndJob, failed, type Outcome, rejected, waitUntil } from "./outcome.ts";

const LONGEST_QUEUED_MS = 7 * DAY;

export interface Step {
  name: string;
  at: number;
}

export interface Run {
  job: ClaimedJob;
  outcome: Outcome;
  startedAt: number;
  steps: Step[];
}

export function mostAttempts(deps: JobDeps): number {
  return deps.settings.retryDelaysS.length + 1;
}

/** One attempt at a claimed job. It never throws: whatever happens is an outcome. */
export async function runJob(
  deps: JobDeps,
  handlers: ReadonlyMap<string, Handler>,
  job: ClaimedJob,
  isHandedBack: () => boolean,
): Promise<Run> {
  const startedAt = deps.clock.now();
  const steps: Step[] = [];
  const log = deps.log.child({ journeyId: String(job.id), kind: job.kind, attempt: job.attempts });

  async function attempt(): Promise<Outcome> {
    if (job.attempts > mostAttempts(deps)) {
      return failed(`The worker stopped during the last attempt.${job.cause ? ` Before that: ${job.cause}` : ""}`);
    }
    if (startedAt - job.queuedAt > LONGEST_QUEUED_MS) return rejected("It was queued for more than 7 days.");
    const handler = handlers.get(job.kind);
    if (!handler) return failed(`This version has no handler for "${job.kind}" jobs.`);
    return handler.run({
      id: job.id,
      payload: JSON.parse(job.payload),
      lastAttempt: job.attempts === mostAttempts(deps),
      lease: job.lease,
      log,
      step: (name) => void steps.push({ name, at: deps.clock.now() }),
    });
  }

  const outcome = await attempt().catch((error: unknown) => {
    if (error instanceof EndJob) return error.outcome;
    // A job that outlasts a shutdown runs on until it meets the closed database, which is no fault.
    if (isHandedBack()) return waitUntil(deps.clock.now(), "It was handed back.");
    log.error({ err: error }, "The job threw.");
    return failed(error instanceof Error ? error.message : String(error));
  });
  log[outcome.is === "done" || outcome.is === "wait" ? "debug" : "warn"]({ outcome: outcome.is }, outcome.note);
  return { job, outcome, startedAt, steps };
}
