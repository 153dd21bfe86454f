import type { ConnectionDeps } from "../../connections/deps.ts";
import { MINUTE } from "../../platform/clock.ts";
import { type Loop, startLoop } from "../../platform/loop.ts";
import { attentionShelf } from "./attention.ts";
import { rosterShelf } from "./roster.ts";
import { tendShelf } from "./summaries.ts";

/** The summaries that one process keeps. */
export interface Shelves {
  roster: ReturnType<typeof rosterShelf>;
  attention: ReturnType<typeof attentionShelf>;
}

export function emptyShelves(): Shelves {
  return { roster: rosterShelf(), attention: attentionShelf() };
}

/** It is no chore, since every process that answers requests has shelves of its own. */
export function startTending(deps: ConnectionDeps & { shelves: Shelves }): Pick<Loop, "stop"> {
  const stopping = new AbortController();
  const loop = startLoop(deps, { name: "tending of summaries", everyMs: 5 * MINUTE }, async () => {
    await tendShelf(deps, deps.shelves.attention, stopping.signal);
    await tendShelf(deps, deps.shelves.roster, stopping.signal);
  });
  return {
    stop() {
      stopping.abort();
      return loop.stop();
    },
  };
}
