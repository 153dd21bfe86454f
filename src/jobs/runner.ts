import { batched } from "../platform/batch.ts";
import { SECOND } from "../platform/clock.ts";
import { startLoop } from "../platform/loop.ts";
import type { Lane } from "../platform/queue/lanes.ts";
import type { ClaimedJob } from "./claim.ts";
import { renewLeases } from "./groups.ts";
import type { Handler, JobDeps } from "./job.ts";
import { type Outcome, waitUntil } from "./outcome.ts";
import { type Run, runJob } from "./run.ts";
import { settleRuns } from "./settle.ts";

/** Live jobs mostly wait for a provider, so many run at once. Bulk jobs are few, and so leave them the processor. */
export const AT_ONCE: Record<Lane, number> = { live: 256, bulk: 8, outbound: 64 };
const SHUTDOWN_GRACE_MS = 10 * SECOND;

/** Takes claimed jobs to their outcomes and keeps their leases alive, whichever queue led to the claim. */
export interface Runner {
  /** Resolves with the outcome once it is stored, or with null if it could not be. It never rejects. */
  run(job: ClaimedJob): Promise<Outcome | null>;
  /** Waits for `work`. Jobs still running after `graceMs` are given `outcome`: by default, handed back at no cost. */
  stopAfter(work: Promise<unknown>, cutOff?: { graceMs: number; outcome: Outcome }): Promise<void>;
}

export function startRunner(deps: JobDeps, handlerList: Handler[]): Runner {
  const handlers = new Map(handlerList.map((handler) => [handler.kind, handler]));
  const running = new Map<ClaimedJob, (outcome: Outcome) => void>();
  const settle = batched((runs: Run[]) => settleRuns(deps, runs).then(() => runs));
  const leaseMs = deps.settings.leaseS * SECOND;
  const handedBack = (): Outcome => waitUntil(deps.clock.now(), "The worker shut down, and handed the job back.");
  let over = false;

  const heartbeat = startLoop(deps, { name: "heartbeat", everyMs: leaseMs / 3 }, async () => {
    if (running.size === 0) return;
    await deps.db.transact((tx) => renewLeases(tx, [...running.keys()], Math.round(deps.clock.now() + leaseMs)));
  });

  function attempt(job: ClaimedJob): Promise<Run> {
    return new Promise((resolve) => {
      const startedAt = deps.clock.now();
      const cutShort = (outcome: Outcome): void => resolve({ job, outcome, startedAt, steps: [] });
      running.set(job, cutShort);
      if (over) cutShort(handedBack());
      else void runJob(deps, handlers, job, () => over).then(resolve);
    });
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
      const grace = new AbortController();
      await Promise.race([work, deps.clock.sleep(cutOff?.graceMs ?? SHUTDOWN_GRACE_MS, grace.signal)]);
      grace.abort();
      over = true;
      for (const cutShort of running.values()) cutShort(cutOff?.outcome ?? handedBack());
      await Promise.all([work, heartbeat.stop()]);
    },
  };
}
