import { batched } from "../platform/batch.ts";
import { SECOND } from "../platform/clock.ts";
import { startLoop } from "../platform/loop.ts";
import type { Lane } from "../platform/queue/lanes.ts";
import type { ClaimedJob } from "./claim.ts";
import { renewLeases } from "./groups.ts";
import type { Handler, JobDeps } from "./job.ts";
import { type EndJob, type Outcome, waitUntil } from "./outcome.ts";
import { type Attempt, type Run, startAttempt } from "./run.ts";
import { settleRuns } from "./settle.ts";

/** Live jobs mostly wait for a provider, so many run at once. Bulk jobs are few, and so leave them the processor. */
export const AT_ONCE: Record<Lane, number> = { live: 256, bulk: 8, outbound: 64, nights: 32 };
const SHUTDOWN_GRACE_MS = 10 * SECOND;
/** For a download that works only once: longer than one may take, with time to write it. */
const LONGEST_GRACE_MS = 100 * SECOND;

/** Takes claimed jobs to their outcomes and keeps their leases alive, whichever queue led to the claim. */
export interface Runner {
  /** Resolves with the outcome once it is stored, or with null if it could not be. It never rejects. */
  run(job: ClaimedJob): Promise<Outcome | null>;
  /** Waits for `work`. Jobs still running after `graceMs` are given `ending`: by default, handed back at no cost. */
  stopAfter(work: Promise<unknown>, cutOff?: { graceMs: number; ending: EndJob }): Promise<void>;
}

export function startRunner(deps: JobDeps, handlerList: Handler[]): Runner {
  const { clock } = deps;
  const handlers = new Map(handlerList.map((handler) => [handler.kind.name, handler]));
  const running = new Map<ClaimedJob, Attempt>();
  const settle = batched((runs: Run[]) => settleRuns(deps, runs).then(() => runs));
  const leaseMs = deps.settings.leaseS * SECOND;
  const handedBack = (): EndJob =>
    waitUntil(clock.now(), "interrupted", "The worker shut down, and handed the job back.");
  let over = false;

  const heartbeat = startLoop(deps, { name: "heartbeat", everyMs: leaseMs / 3 }, async () => {
    if (running.size === 0) return;
    await deps.db.transact((tx) => renewLeases(tx, [...running.keys()], Math.round(clock.now() + leaseMs)));
  });
  // One loop for all, since a timer for each job would cost more than some jobs do.
  const deadlines = startLoop(deps, { name: "deadline check", everyMs: SECOND }, async () => {
    for (const attempt of running.values()) attempt.checkDeadline();
  });

  async function attempt(job: ClaimedJob): Promise<Run> {
    if (over) return { job, outcome: handedBack().outcome, startedAt: clock.now(), steps: [] };
    const started = startAttempt(deps, job, handlers.get(job.kind));
    running.set(job, started);
    return started.ended;
  }

  async function waitAtMost(work: Promise<unknown>, ms: number): Promise<void> {
    const patience = new AbortController();
    await Promise.race([work, clock.sleep(ms, patience.signal)]);
    patience.abort();
  }

  return {
    async run(job) {
      try {
        return (await settle(await attempt(job))).outcome;
      } catch (err) {
        deps.log.error({ err, journeyId: String(job.id) }, "The outcome was not stored. The job will run again.");
        return null;
      } finally {
        running.delete(job);
      }
    },
    async stopAfter(work, cutOff) {
      await waitAtMost(work, cutOff?.graceMs ?? SHUTDOWN_GRACE_MS);
      over = true;
      const spared = cutOff ? [] : [...running.values()].filter((one) => one.mustFinish());
      const cutShort = (one: Attempt): void => one.cutShort(cutOff?.ending ?? handedBack());
      for (const one of running.values()) if (!spared.includes(one)) cutShort(one);
      if (spared.length > 0) {
        deps.log.warn(`Waiting for ${spared.length} downloads that cannot be repeated.`);
        await waitAtMost(work, LONGEST_GRACE_MS);
        spared.forEach(cutShort);
      }
      await Promise.all([work, heartbeat.stop(), deadlines.stop()]);
    },
  };
}
