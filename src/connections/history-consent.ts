import { failed } from "../jobs/outcome.ts";
import { isPending } from "../jobs/queries.ts";
import { MINUTE } from "../platform/clock.ts";
import { ProviderError, troubleOf } from "../providers/errors.ts";
import type { HistoryConsent, Tokens } from "../providers/provider.ts";
import type { Call, CallContext } from "./call-context.ts";
import { findCapability, updateCapability } from "./capabilities.ts";
import { type Connection, connectionsHeldBy, lockConnection, type Source } from "./connections.ts";
import type { ConnectionDeps } from "./deps.ts";
import { listAgain } from "./history-request.ts";

// Some providers give the past only by a second consent, with tokens of its own. They are kept on the history
// capability for the length of an import, and nothing that befalls them touches the connection or the provider's health.

const MARGIN_MS = 5 * MINUTE;

/** Lists the period that was last asked for again, with the new tokens. Gives the connection's id, unless it has gone. */
export function storeHistoryConsent(
  deps: ConnectionDeps,
  { athleteId, source }: Source,
  tokens: Tokens | undefined,
): Promise<string | undefined> {
  return deps.db.transact(async (tx) => {
    const held = (await connectionsHeldBy(tx, athleteId)).find(({ provider }) => provider === source);
    const connection = held && (await lockConnection(tx, held.id));
    if (!connection || !tokens) return undefined;
    const { id, connectedAt } = connection;
    await updateCapability(tx, id, "history", { tokens: deps.cipher.seal(JSON.stringify(tokens)) });
    const from = (await findCapability(tx, id, "history"))?.periodFrom ?? connectedAt;
    await listAgain(deps, tx, connection, { from, to: connectedAt });
    return id;
  });
}

/** Gives history's calls the second token, if there is one. If it is refused it is dropped, and they do without. */
export function withHistoryConsent<Result>(
  deps: ConnectionDeps,
  context: CallContext,
  call: Call<Result>,
): Call<Result> {
  const { consent } = context.provider.history;
  if (!consent || context.capability.name !== "history") return call;

  return async (provider, session) => {
    const held = await heldTokens(deps, context.connection);
    if (!held) return call(provider, session);
    try {
      return await callRenewing(deps, consent, held, (historyToken) => call(provider, { ...session, historyToken }));
    } catch (error) {
      if (!(error instanceof ProviderError)) throw error;
      const { kind } = error.trouble;
      if (kind === "transient") throw failed("providerDown", error.message);
      if (kind === "misconfigured") throw failed("misconfigured", error.message);
      if (kind !== "unauthorized" && kind !== "forbidden") throw error;
      await held.replace(null);
      return call(provider, session);
    }
  };
}

interface Held {
  tokens: Tokens;
  /** Unless a newer consent has replaced them meanwhile. */
  replace(tokens: Tokens | null): Promise<void>;
}

async function heldTokens({ db, cipher }: ConnectionDeps, { id }: Pick<Connection, "id">): Promise<Held | undefined> {
  let sealed = (await findCapability(db, id, "history"))?.tokens ?? null;
  if (!sealed) return undefined;
  return {
    tokens: JSON.parse(cipher.open(sealed)),
    async replace(tokens) {
      const before = sealed;
      sealed = tokens && cipher.seal(JSON.stringify(tokens));
      await db
        .updateTable("capabilities")
        .set({ tokens: sealed })
        .where((eb) => eb.and({ connectionId: id, name: "history" }).and("tokens", "=", before))
        .execute();
    },
  };
}

/** A history's jobs run one at a time, so a renewal needs no lease. */
async function callRenewing<Result>(
  { clock }: ConnectionDeps,
  consent: HistoryConsent,
  { tokens, replace }: Held,
  call: (token: string) => Promise<Result>,
): Promise<Result> {
  if (tokens.expiresAt === null || tokens.expiresAt - MARGIN_MS > clock.now()) {
    try {
      return await call(tokens.accessToken);
    } catch (error) {
      if (troubleOf(error) !== "unauthorized") throw error;
    }
  }
  const renewed = await consent.refresh(tokens);
  await replace(renewed);
  return call(renewed.accessToken);
}

/** There is no call to revoke them, so they are forgotten once their import is over, its retries included. */
export async function dropSpentHistoryTokens(deps: ConnectionDeps): Promise<void> {
  const over = await deps.db
    .selectFrom("capabilities")
    .innerJoin("connections", "connections.id", "capabilities.connectionId")
    .select(["connectionId", "connections.athleteId", "provider", "capabilities.tokens"])
    .where("capabilities.tokens", "is not", null)
    .where((eb) => eb("name", "=", "history").and("progress", "in", ["done", "failed"]))
    .execute();
  for (const { connectionId, athleteId, provider, tokens } of over) {
    if (await isPending(deps.db, { groups: [athleteId], lanes: ["bulk"], source: provider })) continue;
    await deps.db
      .updateTable("capabilities")
      .set({ tokens: null })
      .where((eb) => eb.and({ connectionId, name: "history" }).and("tokens", "=", tokens))
      .execute();
  }
}
