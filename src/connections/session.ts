import { EndJob, failed, type Outcome, rejected, waitUntil } from "../jobs/outcome.ts";
import { DAY, HOUR, MINUTE } from "../platform/clock.ts";
import { prepared } from "../platform/db/prepared.ts";
import { ProviderError, troubleOf } from "../providers/errors.ts";
import type { Meter, Provider, Session } from "../providers/provider.ts";
import type { Origin } from "../vocabulary/notice.ts";
import { type Budget, HeldBack, holdCalls, openMeter, type Priority, type SessionMeter } from "./budget.ts";
import { type Connection, labelOf, lockConnection, resumptionOf, type Source } from "./connections.ts";
import type { ConnectionDeps } from "./deps.ts";
import { pause, resume } from "./pause.ts";
import { noteFailure, noteRecovery, type ProviderState, recoveryOf } from "./provider-state.ts";
import { disconnected, isDueForRenewal, renew, tokensOf } from "./tokens.ts";

const MISCONFIGURED_WAIT_MS = 15 * MINUTE;

type Call<Result> = (provider: Provider, session: Session) => Promise<Result>;

interface SessionRequest extends Source {
  origin?: Origin | "check";
  announced?: true;
  /** Runs when the provider rejects the tokens for good. If it returns true it has dealt with that, and nothing pauses. */
  onRevoked?: ((refused: Connection) => Promise<boolean>) | undefined;
}

/** What one piece of work knows. `connection` follows each renewal, so a refusal is laid at the right tokens. */
interface Visit {
  provider: Provider;
  priority: Priority;
  meter: SessionMeter;
  connection: Connection;
  shared: Budget & Pick<ProviderState, "provider" | "failure" | "failingSince" | "failedAt">;
}

class TokenNeeded extends Error {}

/** The provider refused the athlete's grant. The connection is paused, and the job waits for it to resume. */
export class Paused extends EndJob {
  constructor(connection: Connection, now: number) {
    const note = `The ${labelOf(connection.provider)} connection is paused. ${connection.troubleNote}`;
    super(waitUntil(now + DAY, note, resumptionOf(connection.id)));
  }
}

/**
 * Calls a provider as an athlete, from within a job. Trouble with the provider ends the job with the right outcome.
 * `call` runs a second time if its token had to be renewed. When all is well this costs one read.
 */
export async function withSession<Result>(
  deps: ConnectionDeps,
  work: SessionRequest,
  call: Call<Result>,
): Promise<Result> {
  const visit = await prepare(deps, work, priorityOf(work));
  // A new workout is a sign that the grant may stand after all, so only history is held back unasked.
  if (visit.connection.trouble && visit.priority === "history") throw new Paused(visit.connection, deps.clock.now());

  const result = await callWithGoodToken(deps, visit, call).catch(async (error: unknown) => {
    if (troubleOf(error) === "unauthorized" && (await work.onRevoked?.(visit.connection))) {
      throw disconnected(work.source);
    }
    throw error instanceof ProviderError ? await endingFor(deps, visit, error) : error;
  });
  // The result may be a download that works only once, so the bookkeeping must not lose it.
  await noteSuccess(deps, visit).catch((err: unknown) => deps.log.warn({ err }, "A recovery could not be noted."));
  return result;
}

function priorityOf({ origin = "live", announced }: SessionRequest): Priority {
  if (announced) return "live";
  return origin === "import" ? "history" : origin;
}

const readStanding = prepared((db, { athleteId, source }: Source) =>
  db
    .selectFrom("connections")
    .leftJoin("providerStates", "providerStates.provider", "connections.provider")
    .selectAll("connections")
    .select(["windows", "liveHeldUntil", "bulkHeldUntil", "failure", "failingSince", "failedAt"])
    .where("athleteId", "=", athleteId)
    .where("connections.provider", "=", source),
);

async function prepare(deps: ConnectionDeps, { athleteId, source }: Source, priority: Priority): Promise<Visit> {
  const [row] = await readStanding(deps.db, { athleteId, source });
  if (!row) throw disconnected(source);
  const provider = deps.providers.get(source);
  if (provider)
    return { provider, priority, meter: openMeter(deps, provider, row, priority), connection: row, shared: row };
  const note = `${labelOf(source)} is turned off in the settings.`;
  throw new EndJob(waitUntil(deps.clock.now() + HOUR, note, resumptionOf(row.id)));
}

async function callWithGoodToken<Result>(deps: ConnectionDeps, visit: Visit, call: Call<Result>): Promise<Result> {
  const { provider, meter, connection: first } = visit;
  const { renewal } = provider.grants;
  const tokens = tokensOf(deps, first);

  function attempt(through: Meter = meter): Promise<Result> {
    const { accessToken } = visit.connection === first ? tokens : tokensOf(deps, visit.connection);
    return call(provider, { providerUserId: first.providerUserId, accessToken, meter: through }).finally(meter.close);
  }

  async function attemptRenewed(): Promise<Result> {
    try {
      return await attempt();
    } catch (error) {
      if (troubleOf(error) !== "unauthorized" || !provider.grants.confirmsRefusals) throw error;
      const { accessToken } = tokensOf(deps, visit.connection);
      const session = { providerUserId: first.providerUserId, accessToken, meter };
      if ((await provider.grants.check(session).finally(meter.close)) !== "active") throw error;
      throw new ProviderError(
        { kind: "transient" },
        `${provider.label} refused a call, yet says that the grant stands.`,
      );
    }
  }

  const now = deps.clock.now();
  if (renewal && isDueForRenewal(renewal, tokens, first.renewedAt, now)) {
    // Some providers cap the tokens that were issued and never used. None is renewed for work that turns out to
    // need no token, as a public download does not, nor for a call that must wait.
    if (renewal.keepAliveMs === null) {
      try {
        return await attempt({ ...meter, beforeCall: () => Promise.reject(new TokenNeeded()) });
      } catch (error) {
        if (!(error instanceof TokenNeeded)) throw error;
      }
    }
    meter.checkRoom();
    visit.connection = await renew(deps, provider, first).catch((error: unknown) => {
      const stillGood = tokens.expiresAt === null || tokens.expiresAt > now;
      if (stillGood && error instanceof ProviderError) return first;
      throw error;
    });
  }
  if (visit.connection !== first) return attemptRenewed();
  try {
    return await attempt();
  } catch (error) {
    if (troubleOf(error) !== "unauthorized" || !renewal) throw error;
    meter.checkRoom();
    visit.connection = await renew(deps, provider, first);
    return attemptRenewed();
  }
}

async function endingFor(deps: ConnectionDeps, visit: Visit, error: ProviderError): Promise<EndJob> {
  const { kind } = error.trouble;
  if (kind !== "unauthorized" && kind !== "forbidden") return new EndJob(await outcomeOf(deps, visit, error));

  const trouble = kind === "unauthorized" ? "reconnectNeeded" : "permissionMissing";
  const paused = await pause(deps, visit.connection, { trouble, note: error.message });
  const now = deps.clock.now();
  if (!paused) return new EndJob(waitUntil(now, "The tokens were replaced during the call."));
  return new Paused({ ...visit.connection, trouble, troubleNote: error.message }, now);
}

async function outcomeOf(deps: ConnectionDeps, { shared, priority }: Visit, error: ProviderError): Promise<Outcome> {
  const { trouble, message: note } = error;
  const now = deps.clock.now();
  switch (trouble.kind) {
    case "limited": {
      // Live work that must wait long is written down, since that is how a connection's health shows it.
      const isNews = priority === "live" && trouble.until > Math.max(shared.liveHeldUntil ?? 0, now + MINUTE);
      if (isNews || !(error instanceof HeldBack)) await holdCalls(deps, shared.provider, priority, trouble.until);
      return waitUntil(trouble.until, note);
    }
    case "misconfigured":
      await noteFailure(deps, shared, { failure: "misconfigured", note });
      await holdCalls(deps, shared.provider, "history", now + MISCONFIGURED_WAIT_MS);
      return waitUntil(
        now + MISCONFIGURED_WAIT_MS,
        note,
        priority === "live" ? recoveryOf(shared.provider) : undefined,
      );
    case "transient":
      await noteFailure(deps, shared, { failure: "transient", note });
      return failed(note, { mayHeal: true });
    default:
      return rejected(note);
  }
}

async function noteSuccess(deps: ConnectionDeps, { connection, shared, meter }: Visit): Promise<void> {
  // A public download shows that the provider is up, but nothing about the operator's keys or the athlete's grant.
  const isBack = meter.wasUsed() || (shared.failure === "transient" && meter.hasDownloaded());
  if (shared.failure && isBack) await noteRecovery(deps, shared);
  if (!connection.trouble || !meter.wasUsed()) return;
  await deps.db.transact(async (tx) => {
    const current = await lockConnection(tx, connection.id);
    if (current?.trouble) await resume(deps, tx, current);
  });
}
