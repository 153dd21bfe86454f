import { EndJob, failed, rejected, waitUntil } from "../jobs/outcome.ts";
import { DAY, MINUTE } from "../platform/clock.ts";
import type { ProviderError } from "../providers/errors.ts";
import { HeldBack, holdCalls, type Priority } from "./budget.ts";
import type { CallContext } from "./call-context.ts";
import { capabilitiesOf, resumptionOf } from "./capabilities.ts";
import { labelOf, lockConnection } from "./connections.ts";
import type { ConnectionDeps } from "./deps.ts";
import { pause, resume } from "./pause.ts";
import { noteFailure, noteRecovery, recoveryOf } from "./provider-state.ts";

const MISCONFIGURED_WAIT_MS = 15 * MINUTE;

/** The provider refused the athlete's grant. The capability is paused, and the job waits for it to resume. */
export class Paused extends EndJob {
  constructor({ connection, capability }: Pick<CallContext, "connection" | "capability">, now: number) {
    const what =
      { workouts: "connection", plans: "sending of plans", nights: "sync of nights" }[capability.name as string] ??
      capability.name;
    const note = `The ${labelOf(connection.provider)} ${what} is paused. ${capability.troubleNote}`;
    super(
      waitUntil(
        capability.retryAt ?? now + DAY,
        capability.trouble ?? "reconnectNeeded",
        note,
        resumptionOf(connection.id, capability.name),
      ).outcome,
    );
  }
}

/** Records what a failed call says of the connection or the provider, and gives the ending of its job. */
export async function recordFailure(
  deps: ConnectionDeps,
  context: CallContext,
  error: ProviderError,
  justAnnounced?: boolean,
): Promise<EndJob> {
  const { kind } = error.trouble;
  if (kind !== "unauthorized" && kind !== "forbidden") return endingOf(deps, context, error);

  const { connection, capability } = context;
  const trouble = kind === "unauthorized" ? "reconnectNeeded" : "permissionMissing";
  const paused = await pause(deps, connection, {
    capability: capability.name,
    trouble,
    note: error.message,
    justAnnounced,
  });
  const now = deps.clock.now();
  if (!paused) return waitUntil(now, "otherWork", "The tokens were replaced during the call.");
  return new Paused({ connection, capability: { ...capability, ...paused, troubleNote: error.message } }, now);
}

/** Plans and nights go through APIs of their own, whose limits and outages say nothing about workouts. */
function isApart(priority: Priority): boolean {
  return priority === "plans" || priority === "nights";
}

async function endingOf(
  deps: ConnectionDeps,
  { shared, priority }: CallContext,
  error: ProviderError,
): Promise<EndJob> {
  const { trouble, message: note } = error;
  const now = deps.clock.now();
  if (priority === "nights" && trouble.kind === "permanent") return rejected("providerRefused", note);
  if (isApart(priority))
    return trouble.kind === "limited" ? waitUntil(trouble.until, "rateLimited", note) : failed("providerDown", note);
  switch (trouble.kind) {
    case "limited": {
      // Live work that must wait long is written down, since that is how a connection's health shows it.
      const isNews = priority === "live" && trouble.until > Math.max(shared.liveHeldUntil ?? 0, now + MINUTE);
      if (isNews || !(error instanceof HeldBack))
        await holdCalls(deps, shared.keyId ?? shared.provider, priority, trouble.until);
      return waitUntil(trouble.until, "rateLimited", note);
    }
    case "misconfigured":
      await noteFailure(deps, shared, { failure: "misconfigured", note });
      await holdCalls(deps, shared.keyId ?? shared.provider, "history", now + MISCONFIGURED_WAIT_MS);
      return waitUntil(
        now + MISCONFIGURED_WAIT_MS,
        "misconfigured",
        note,
        priority === "live" ? recoveryOf(shared.provider) : undefined,
      );
    case "transient":
      await noteFailure(deps, shared, { failure: "transient", note });
      return failed("providerDown", note);
    default:
      return rejected("providerRefused", note);
  }
}

/** Ends whatever trouble a successful call disproves. */
export async function recordSuccess(deps: ConnectionDeps, context: CallContext): Promise<void> {
  const { connection, capability, shared, meter } = context;
  // A public download shows that the provider is up, but nothing about the operator's keys or the athlete's grant.
  const isBack = meter.wasUsed() || (shared.failure === "transient" && meter.hasDownloaded());
  if (shared.failure && isBack && !isApart(context.priority)) await noteRecovery(deps, shared);
  if (!meter.wasUsed()) return;
  if (connection.unconfirmed) {
    await deps.db
      .updateTable("connections")
      .set({ unconfirmed: 0 })
      .where((eb) => eb.and({ id: connection.id, tokensId: connection.tokensId }))
      .execute();
  }
  if (!capability.trouble) return;
  await deps.db.transact(async (tx) => {
    const current = await lockConnection(tx, connection.id);
    // The tokens are everyone's. A permission is this capability's alone.
    const cleared = (await capabilitiesOf(tx, connection.id)).filter(
      ({ name, trouble }) => trouble === "reconnectNeeded" || (trouble && name === capability.name),
    );
    if (current && cleared.length > 0) await resume(deps, tx, current, cleared);
  });
}
