import { runningOn } from "../../../platform/db/prepared.ts";
import type { Platform } from "../../../platform/platform.ts";

/** `deps` whose database counts the queries that it answers outside transactions. */
export function countingQueries<Deps extends Platform>(deps: Deps): { deps: Deps; queries(): number } {
  let queries = 0;
  const counting = deps.db.withPlugin({
    transformQuery: ({ node }) => node,
    async transformResult({ result }) {
      queries++;
      return result;
    },
  });
  const db = Object.assign(counting, { ...deps.db, run: runningOn(counting) });
  return { deps: { ...deps, db }, queries: () => queries };
}
