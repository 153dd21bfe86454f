import { lockAthlete } from "../athletes/athletes.ts";
import { ProviderError } from "../providers/errors.ts";
import type { Provider } from "../providers/provider.ts";
import type { Session } from "../providers/session.ts";
import { findCapability } from "./capabilities.ts";
import { type Connection, lockConnection } from "./connections.ts";
import type { ConnectionDeps } from "./deps.ts";
import { removeConnection } from "./disconnect.ts";
import { tokensOf } from "./tokens.ts";

/** Throws as any refused call does, so that its session renews the token and asks again before believing it. */
export async function confirmGrant(
  { grants, label }: Pick<Provider, "grants" | "label">,
  session: Session,
): Promise<void> {
  const state = await grants.check(session);
  if (state === "revoked") throw new ProviderError({ kind: "unauthorized" }, `${label} has ended the grant.`);
  if (state === "permission-missing") {
    throw new ProviderError({ kind: "forbidden" }, `The athlete has withdrawn a permission at ${label}.`);
  }
}

/** Removes a connection that the provider has refused, unless the refusal proves nothing. Says whether it did. */
export async function removeIfRevoked(deps: ConnectionDeps, refused: Connection): Promise<boolean> {
  const { refreshToken, expiresAt } = tokensOf(deps, refused);
  const merelyExpired = refreshToken === null && expiresAt !== null && expiresAt <= deps.clock.now();
  if (merelyExpired && !(await findCapability(deps.db, refused.id, "workouts"))?.trouble) return false;
  return deps.db.transact(async (tx) => {
    await lockAthlete(tx, refused.athleteId);
    const hasNewTokens = (await lockConnection(tx, refused.id))?.tokensId !== refused.tokensId;
    return !hasNewTokens && removeConnection(deps, tx, refused.id, { reason: "revoked" });
  });
}
