import type { FastifyInstance } from "fastify";
import { SECOND } from "../platform/clock.ts";
import { probeDatabase, probeFiles } from "../platform/probes.ts";
import type { HttpDeps } from "./deps.ts";
import { sendRefusal } from "./problem.ts";
import { httpRefusal } from "./refusals.ts";

/** Anyone may ask, and finding out costs writes, so callers share an answer for this long. */
const ANSWER_KEPT_MS = SECOND;

/** `/healthz` says that the process lives, and `/readyz` that it can store what it is sent. */
export function serveHealth(server: FastifyInstance, deps: HttpDeps): void {
  let latest: { fault: Promise<string | null>; until: number } | undefined;

  function currentFault(): Promise<string | null> {
    if (latest && deps.clock.now() < latest.until) return latest.fault;
    const asking = { fault: findFault(deps), until: Number.POSITIVE_INFINITY };
    latest = asking;
    return asking.fault.finally(() => {
      asking.until = deps.clock.now() + ANSWER_KEPT_MS;
    });
  }

  server.get("/healthz", () => ({ status: "ok" }));
  server.get("/readyz", async (_request, response) => {
    const fault = await currentFault();
    return fault ? sendRefusal(response, httpRefusal("notReady", { why: fault })) : { status: "ready" };
  });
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
