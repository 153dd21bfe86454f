import { Paused } from "../../connections/call-results.ts";
import { confirmGrant, removeIfRevoked } from "../../connections/confirm-grant.ts";
import { connectionsHeldBy, type Source } from "../../connections/connections.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { tendNights } from "../../connections/nights.ts";
import { withSession } from "../../connections/session.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import type { Job } from "../../jobs/job.ts";
import { rejected } from "../../jobs/outcome.ts";
import type { ListNotice } from "../../vocabulary/notice.ts";
import { whileConnected } from "../catch-up/listed.ts";
import { type Envelope, type FollowUp, numbered, unknownNotice, webhookJob } from "../notice-job.ts";

export function followUp(deps: ConnectionDeps, job: Job<Envelope<FollowUp>>): Promise<void> {
  const { athleteId, source, notice } = job.payload;
  switch (notice.about) {
    case "list":
      return collect(deps, { athleteId, source }, notice, job);
    case "account":
      return confirm(deps, { athleteId, source });
    default:
      return unknownNotice(notice);
  }
}

/** News of an account is unsigned and may be late, so only the provider's answer is acted on. */
async function confirm(deps: ConnectionDeps, source: Source): Promise<void> {
  try {
    await withSession(
      deps,
      { ...source, capability: "workouts", confirmsNews: true, onRevoked: (refused) => removeIfRevoked(deps, refused) },
      confirmGrant,
    );
  } catch (error) {
    // The news has been acted on. From here the connection's own schedule asks again.
    if (!(error instanceof Paused)) throw error;
  }
  // What changed may be the permission for nights.
  const connection = (await connectionsHeldBy(deps.db, source.athleteId)).find((one) => one.provider === source.source);
  if (connection)
    await whileConnected(deps, connection.id, (tx, locked) => tendNights(deps, tx, locked, { atOnce: true }));
}

async function collect(deps: ConnectionDeps, source: Source, list: ListNotice, job: Job<unknown>): Promise<void> {
  const connection = (await connectionsHeldBy(deps.db, source.athleteId)).find((one) => one.provider === source.source);
  if (!connection) return;
  const notices = await withSession(deps, { ...source, capability: "workouts" }, async (provider, session) =>
    provider.collect?.(session, list),
  );
  if (!notices) throw rejected("unexpected", "This provider has no lists to collect.");
  const jobs = notices.map((notice) => webhookJob(connection, numbered(notice, job)));
  return whileConnected(deps, connection.id, (tx) => enqueue(deps, tx, jobs));
}
