import { dropped, waitUntil } from "../jobs/outcome.ts";
import { HOUR } from "../platform/clock.ts";
import { prepared } from "../platform/db/prepared.ts";
import type { Provider } from "../providers/provider.ts";
import type { Session } from "../providers/session.ts";
import { type Budget, openMeter, type Priority, type SessionMeter, sharersOf } from "./budget.ts";
import { type Capability, type CapabilityName, resumptionOf } from "./capabilities.ts";
import { type Connection, labelOf, type Source } from "./connections.ts";
import type { ConnectionDeps } from "./deps.ts";
import type { ProviderState } from "./provider-state.ts";
import { disconnected } from "./tokens.ts";

export type Call<Result> = (provider: Provider, session: Session) => Promise<Result>;

/** What one piece of work needs to call a provider, as it was read before the call. */
export interface CallContext {
  provider: Provider;
  priority: Priority;
  meter: SessionMeter;
  /** Replaced at each renewal, so that a refusal pauses the connection only if it still has the tokens that were sent. */
  connection: Connection;
  capability: { name: CapabilityName } & Pick<Capability, "trouble" | "troubleNote" | "retryAt">;
  /** What all of the provider's athletes share, but for the budget, which may be their key's. */
  shared: Budget & Pick<ProviderState, "provider" | "failure" | "failingSince" | "failedAt">;
}

type Wanted = Source & { capability: CapabilityName };

const readContext = prepared((db, { athleteId, source, capability }: Wanted) =>
  db
    .selectFrom("connections")
    .leftJoin("capabilities", (join) =>
      join.onRef("capabilities.connectionId", "=", "connections.id").on("capabilities.name", "=", capability),
    )
    .leftJoin("providerStates", "providerStates.provider", "connections.provider")
    .leftJoin("providerStates as budget", (join) =>
      join.on((eb) => eb("budget.provider", "=", eb.fn.coalesce("connections.keyId", "connections.provider"))),
    )
    .selectAll("connections")
    .select(["grantedAt", "trouble", "troubleNote", "retryAt"])
    .select(["budget.windows", "budget.liveHeldUntil", "budget.bulkHeldUntil", sharersOf("connections.keyId")])
    .select(["providerStates.failure", "providerStates.failingSince", "providerStates.failedAt"])
    .where("connections.athleteId", "=", athleteId)
    .where("connections.provider", "=", source),
);

/** Ends the job if there is no such connection or capability, or if its provider is off. */
export async function loadCallContext(
  deps: ConnectionDeps,
  { athleteId, source, capability: name }: Wanted,
  priority: Priority,
): Promise<CallContext> {
  const [row] = await readContext(deps.db, { athleteId, source, capability: name });
  if (!row) throw disconnected(source);
  if (row.grantedAt === null)
    throw dropped("permissionMissing", `The ${labelOf(source)} connection does not cover ${name}.`);
  const provider = deps.providers.get(source);
  if (!provider) {
    const note = `${labelOf(source)} is turned off in the settings.`;
    throw waitUntil(deps.clock.now() + HOUR, "providerOff", note, resumptionOf(row.id, name));
  }
  const capability = { name, trouble: row.trouble, troubleNote: row.troubleNote, retryAt: row.retryAt };
  const meter = openMeter(deps, provider, row, priority);
  return { provider, priority, meter, connection: row, capability, shared: row };
}
