import { findCapability } from "./capabilities.ts";
import { adoptGrant } from "./connect.ts";
import { connectionsHeldBy } from "./connections.ts";
import type { ConnectionDeps } from "./deps.ts";
import type { Grant } from "./revoke.ts";

/** For an import that may be run again: a connection that works keeps its tokens, and a paused one takes these. */
export async function adoptOnce(
  deps: ConnectionDeps,
  athleteId: string,
  grant: Grant,
): Promise<{ result: "created" | "updated" | "unchanged"; connectionId: string }> {
  const same = (await connectionsHeldBy(deps.db, athleteId)).find(
    ({ provider, providerUserId }) => provider === grant.provider && providerUserId === grant.providerUserId,
  );
  if (same && !(await findCapability(deps.db, same.id, "workouts"))?.trouble) {
    return { result: "unchanged", connectionId: same.id };
  }
  return { result: same ? "updated" : "created", connectionId: (await adoptGrant(deps, athleteId, grant)).id };
}
