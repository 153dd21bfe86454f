import { setTimeout as sleep } from "node:timers/promises";
import type { ProviderContext } from "./settings.ts";

const SECOND_MS = 1000;

/**
 * Keeps this process within a limit on calls from one network address, which is too short to be worth parking a job
 * for. The result resolves when a call may begin.
 */
export function paceCalls({ now, transport }: ProviderContext, callsPerSecond: number): () => Promise<void> {
  if (transport) return async () => {};
  const recent: { at: number; secondOver: Promise<void> }[] = [];
  let turn = Promise.resolve();
  return () => {
    turn = turn.then(async () => {
      const oldest = recent.length < callsPerSecond ? undefined : recent.shift();
      if (oldest && now() - oldest.at < SECOND_MS) await oldest.secondOver;
      recent.push({ at: now(), secondOver: sleep(SECOND_MS) });
    });
    return turn;
  };
}
