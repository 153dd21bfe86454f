import { ProviderError, troubleOf } from "../providers/errors.ts";
import type { Origin } from "../vocabulary/notice.ts";
import type { Priority } from "./budget.ts";
import { type Call, loadCallContext } from "./call-context.ts";
import { Paused, recordFailure, recordSuccess } from "./call-results.ts";
import { callWithToken } from "./call-with-token.ts";
import type { CapabilityName } from "./capabilities.ts";
import type { Connection, Source } from "./connections.ts";
import type { ConnectionDeps } from "./deps.ts";
import { withHistoryConsent } from "./history-consent.ts";
import { disconnected } from "./tokens.ts";

interface SessionRequest extends Source {
  /** What the call is for, and so what pauses if the provider says that it is not allowed. */
  capability: CapabilityName;
  origin?: Origin | "check";
  announced?: true;
  /** The call confirms the provider's own news that the grant has changed. */
  confirmsNews?: true;
  /** Runs when the provider rejects the tokens for good. If it returns true it has dealt with that, and nothing pauses. */
  onRevoked?: ((refused: Connection) => Promise<boolean>) | undefined;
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
  const context = await loadCallContext(deps, work, priorityOf(work));
  const { trouble, retryAt } = context.capability;
  const now = deps.clock.now();
  // A new workout is a sign that the grant may stand after all, so only background work is held back unasked.
  const isBackground = context.priority !== "live" && context.priority !== "check";
  if (trouble && isBackground && (retryAt === null || now < retryAt)) throw new Paused(context, now);

  const consented = withHistoryConsent(deps, context, call);
  const result = await callWithToken(deps, context, consented).catch(async (error: unknown) => {
    if (troubleOf(error) === "unauthorized" && (await work.onRevoked?.(context.connection))) {
      throw disconnected(work.source);
    }
    throw error instanceof ProviderError ? await recordFailure(deps, context, error, work.confirmsNews) : error;
  });
  // The result may be a download that works only once, so the bookkeeping must not lose it.
  await recordSuccess(deps, context).catch((err: unknown) => deps.log.warn({ err }, "A recovery could not be noted."));
  return result;
}

function priorityOf({ origin = "live", announced, capability }: SessionRequest): Priority {
  if (capability === "plans" || capability === "nights") return capability;
  if (announced) return "live";
  return origin === "import" ? "history" : origin;
}
