import { Paused } from "../../connections/call-results.ts";
import { confirmGrant, removeIfRevoked } from "../../connections/confirm-grant.ts";
import { connectionsHeldBy, type Source } from "../../connections/connections.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { withSession } from "../../connections/session.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import { done, type Outcome, rejected } from "../../jobs/outcome.ts";
import type { ListNotice } from "../../vocabulary/notice.ts";
import { whileConnected } from "../catch-up/listed.ts";
import { type Envelope, webhookJob } from "../notice-job.ts";

export function followUp(deps: ConnectionDeps, { athleteId, source, notice }: Envelope): Promise<Outcome> {
  return notice.about === "list" ? collect(deps, { athleteId, source }, notice) : confirm(deps, { athleteId, source });
}

/** News of an account is unsigned and may be late, so only the provider's answer is acted on. */
async function confirm(deps: ConnectionDeps, source: Source): Promise<Outcome> {
  try {
    await withSession(
      deps,
      { ...source, capability: "workouts", onRevoked: (refused) => removeIfRevoked(deps, refused) },
      confirmGrant,
    );
  } catch (error) {
    // The news has been acted on. From here the connection's own schedule asks again.
    if (!(error instanceof Paused)) throw error;
  }
  return done();
}

async function collect(deps: ConnectionDeps, source: Source, list: ListNotice): Promise<Outcome> {
  const connection = (await connectionsHeldBy(deps.db, source.athleteId)).find((one) => one.provider === source.source);
  if (!connection) return done();
  const notices = await withSession(deps, { ...source, capability: "workouts" }, async (provider, session) =>
    provider.collect?.(session, list),
  );
  if (!notices) return rejected("This provider has no lists to collect.");
  const jobs = notices.map((notice) => webhookJob(connection, notice));
  return whileConnected(deps, connection.id, (tx) => enqueue(deps, tx, jobs));
}
