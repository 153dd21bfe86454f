import { AsyncLocalStorage } from "node:async_hooks";

/** Where better-auth keeps the `AsyncLocalStorage`s that it makes. */
const SHARED = Symbol.for("better-auth:global");

let calls = 0;

/**
 * Every call of better-auth goes through this. Before Node 24, an `AsyncLocalStorage` that has been used slows every
 * promise of the process, those of syncing too. So they are turned off between calls. Each turns itself on when used.
 */
export async function withAuthContext<Result>(call: () => Promise<Result>): Promise<Result> {
  calls++;
  try {
    return await call();
  } finally {
    if (--calls === 0) {
      for (const kept of Object.values(Reflect.get(globalThis, SHARED)?.context ?? {})) {
        if (kept instanceof AsyncLocalStorage) kept.disable();
      }
    }
  }
}
