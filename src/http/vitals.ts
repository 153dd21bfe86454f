import { SECOND } from "../platform/clock.ts";
import { probeDatabase, probeFiles } from "../platform/probes.ts";
import type { HttpDeps } from "./deps.ts";

/** Anyone may ask, and finding out costs writes, so callers share an answer for this long. */
const ANSWER_KEPT_MS = SECOND;
/** Each is counted from 0, since Prometheus cannot see the rise of a series that begins above it. */
const FAILURES = [408, 429, 500, 503];

/** How this process is doing. It is in memory, since it matters most when the database cannot be written. */
interface Vitals {
  /** Why the process cannot store what it is sent, or null if it can. */
  fault(): Promise<string | null>;
  failedRequests: ReadonlyMap<number, number>;
  countReply(status: number): void;
}

const known = new WeakMap<HttpDeps, Vitals>();

export function vitalsOf(deps: HttpDeps): Vitals {
  const vitals = known.get(deps) ?? newVitals(deps);
  known.set(deps, vitals);
  return vitals;
}

function newVitals(deps: HttpDeps): Vitals {
  const failedRequests = new Map(FAILURES.map((status) => [status, 0]));
  let latest: { fault: Promise<string | null>; endedAt?: number } | undefined;

  return {
    failedRequests,
    countReply(status) {
      const count = failedRequests.get(status);
      if (count !== undefined) failedRequests.set(status, count + 1);
    },
    fault() {
      // A clock that is put back must not keep an old answer.
      const now = deps.clock.now();
      if (latest && Math.abs(now - (latest.endedAt ?? now)) < ANSWER_KEPT_MS) return latest.fault;
      const asking: typeof latest = { fault: findFault(deps) };
      latest = asking;
      return asking.fault.finally(() => {
        asking.endedAt = deps.clock.now();
      });
    },
  };
}

async function findFault(deps: HttpDeps): Promise<string | null> {
  const probes = new Map([["The database cannot be reached or written.", probeDatabase]]);
  // An outage of S3 would take every process out of service at once, though webhooks can be stored without it.
  if (!deps.settings.s3Bucket) probes.set("The data directory cannot be written.", probeFiles);
  for (const [fault, probe] of probes) {
    try {
      await probe(deps);
    } catch (error) {
      deps.log.error({ err: error }, fault);
      return fault;
    }
  }
  return null;
}
