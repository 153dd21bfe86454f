import Fastify, { type FastifyInstance, type FastifyReply } from "fastify";
import { isSecret } from "../providers/secrets.ts";
import { keyOf } from "./caller.ts";
import type { HttpDeps } from "./deps.ts";
import { answerError, sendRefusal } from "./problem.ts";
import { httpRefusal } from "./refusals.ts";
import { vitalsOf } from "./vitals.ts";

/** `/healthz` says that the process lives, `/readyz` that it can store what it is sent, and `/metrics` the rest. */
export function serveHealth(server: FastifyInstance, deps: HttpDeps): void {
  server.get("/healthz", () => ({ status: "ok" }));
  server.get("/readyz", async (_request, response) => {
    const fault = await vitalsOf(deps).fault();
    return fault ? sendRefusal(response, httpRefusal("notReady", { why: fault })) : { status: "ready" };
  });

  const token = deps.settings.metricsToken;
  if (token === undefined) return;
  server.get("/metrics", async (request, response) => {
    if (!isSecret(keyOf(request), token)) throw httpRefusal("needsMetricsToken");
    return sendMetrics(deps, response);
  });
}

export async function sendMetrics(deps: HttpDeps, response: FastifyReply): Promise<void> {
  const { metricsText } = await import("./metrics.ts");
  await response.type("text/plain; version=0.0.4; charset=utf-8").send(await metricsText(deps));
}

/** For a worker, which answers nothing else. */
export function buildHealthServer(deps: HttpDeps): FastifyInstance {
  const server = Fastify();
  server.setErrorHandler(answerError);
  serveHealth(server, deps);
  return server;
}
