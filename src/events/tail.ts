import { setMaxListeners } from "node:events";
import { SECOND } from "../platform/clock.ts";
import { startLoop } from "../platform/loop.ts";
import type { Platform } from "../platform/platform.ts";
import { eventsAfter, type LoggedEvent, lastPosition } from "./log.ts";
import { EVENTS_TOPIC } from "./outbox.ts";

const AT_ONCE = 500;

/** This process's one reader of the event log, which everything live shares. */
export interface Tail {
  /** The last position that listeners have been given. */
  position(): number;
  /** Returns the function that stops listening. */
  listen(listener: (events: LoggedEvent[]) => void): () => void;
  /** Resolves once listeners have every event committed before this call. */
  catchUp(): Promise<void>;
  /** Aborts when the process begins to shut down, which is when streams must end. */
  stopped: AbortSignal;
  stop(): Promise<void>;
}

export async function startTail(deps: Platform): Promise<Tail> {
  const listeners = new Set<(events: LoggedEvent[]) => void>();
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  let position = await lastPosition(deps.db);

  const loop = startLoop(deps, { name: "event reader", everyMs: SECOND / 4 }, async () => {
    for (let more = true; more; ) {
      const events = await eventsAfter(deps.db, position, AT_ONCE);
      const last = events.at(-1);
      if (!last) return;
      position = last.position;
      for (const listener of listeners) listener(events);
      more = events.length === AT_ONCE;
    }
  });
  const unsubscribe = deps.bus.subscribe(EVENTS_TOPIC, loop.wake);

  return {
    position: () => position,
    listen(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    catchUp: loop.pass,
    stopped: stopping.signal,
    stop() {
      stopping.abort();
      return loop.stop().finally(unsubscribe);
    },
  };
}
