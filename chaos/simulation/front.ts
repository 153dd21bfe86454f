import type { InjectOptions } from "fastify";
import { createKey } from "../../src/accounts/keys.ts";
import { openApp, startApp } from "../../src/app/app.ts";
import { buildServer } from "../../src/http/server.ts";
import { pushKeys } from "../../src/notify/push/keys.ts";
import { type Api, wireFormOf } from "../observer.ts";
import { noThreads } from "./determinism.ts";
import type { Surroundings } from "./process.ts";

/** The process that people use. It runs no jobs and meets no mishaps, so what they did is never in doubt. */
export async function openFront({ env, clock, random, log, blobs, transport }: Surroundings): Promise<Api> {
  const app = await openApp(env, { clock, random, log, transport, threads: noThreads });
  const { deps } = await startApp({ ...app, deps: { ...app.deps, blobs } }, { web: false, worker: false });
  const server = await buildServer(deps);
  await server.ready();
  // A worker would make them, after loading a library from the disk at a moment that no seed could repeat.
  await pushKeys(deps);
  const { key } = await createKey(deps, { name: "chaos", readOnly: false });
  return async (method, url, body, idempotencyKey) => {
    const reply = await server.inject({
      method: method as InjectOptions["method"],
      url,
      ...wireFormOf(key, body, idempotencyKey),
    });
    if (reply.statusCode >= 300) throw new Error(`${method} ${url}: ${reply.statusCode} ${reply.body}`);
    return reply.body && reply.json();
  };
}
