import { Paused } from "../../connections/call-results.ts";
import { CAPABILITY_NAMES, findCapability, resumptionOf } from "../../connections/capabilities.ts";
import { confirmGrant, removeIfRevoked } from "../../connections/confirm-grant.ts";
import { type Connection, findConnection, sourceOf, updateConnection } from "../../connections/connections.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { gapToFill, settleGaps } from "../../connections/gaps.ts";
import { announceConnection } from "../../connections/health.ts";
import { tendNights } from "../../connections/nights.ts";
import { nextTryAt } from "../../connections/pause.ts";
import { withSession } from "../../connections/session.ts";
import { noteWithheld } from "../../connections/withheld.ts";
import { EndJob } from "../../jobs/outcome.ts";
import { wakeParked } from "../../jobs/requeue.ts";
import { trustedNow } from "../../jobs/trusted-time.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../../platform/clock.ts";
import type { Tx } from "../../platform/db/database.ts";
import { troubleOf } from "../../providers/errors.ts";
import type { Pager, Provider } from "../../providers/provider.ts";
import type { Session } from "../../providers/session.ts";
import type { Period } from "../../providers/time.ts";
import type { Json, Origin, WorkoutNotice } from "../../vocabulary/notice.ts";
import { leftToHistory } from "./history-items.ts";
import { MOST_PAGES, queueListed, whileConnected, wholeFromAfter, worthFetching } from "./listed.ts";
import { changesIn, type Listing } from "./mirror.ts";

/** A workout that ended this recently is still news to the athlete, however it was found. */
const NEWS_MS = 2 * DAY;
/** How far back a list is compared with the calendar, where deletions must be mirrored. */
const MIRRORED_MS = 30 * DAY;
/** Terms that tie data to the grant allow 30 days to erase it, and the news of a revocation can be missed. */
const REFUSED_FOR_GOOD_MS = 21 * DAY;

/** A longer gap is likelier to be a wrong clock than downtime. */
const DOUBTFUL_GAP_MS = 30 * DAY;
/** A watch is often synced the morning after. */
const SYNCED_LATE_MS = DAY;
/** A workout uploaded a moment ago may be dated a moment ahead. */
const CLOCKS_DIFFER_MS = MINUTE;

interface Findings extends Listing {
  /** From when in the period the provider gave all that it received, or null. */
  wholeFrom: number | null;
}

/**
 * Finds out whether a connection works, and queues what its webhooks missed or, without any, all that is new. A check that fails is not retried as a
 * job but put back on the schedule, so an outage leaves no dead letter for each athlete.
 */
export async function checkConnection(
  deps: ConnectionDeps,
  { connectionId, askedAt }: { connectionId: string; askedAt: number },
): Promise<void> {
  const connection = await findConnection(deps.db, connectionId);
  const troubleSince = (await findCapability(deps.db, connectionId, "workouts"))?.troubleSince ?? null;
  if (!connection || (troubleSince === null && (connection.checkedAt ?? 0) > askedAt)) return;

  const now = deps.clock.now();
  const gap = await gapToAskFor(deps, connection);
  const mustGo =
    troubleSince !== null &&
    deps.providers.get(connection.provider)?.eraseOnDisconnect &&
    (await trustedNow(deps)) - troubleSince >= REFUSED_FOR_GOOD_MS;
  const onRevoked = mustGo ? (refused: Connection) => removeIfRevoked(deps, refused) : undefined;
  const rescanFrom = await rescanStart(deps, connection, now);
  try {
    const findings = await withSession(
      deps,
      { ...sourceOf(connection), capability: "workouts", origin: "check", onRevoked },
      (provider, session) => ask(provider, session, { connection, now, gap, rescanFrom }),
    );
    return await whileConnected(deps, connectionId, (tx, locked) =>
      record(deps, tx, locked, { findings, gap, checkedAt: now, isRescan: rescanFrom !== null }),
    );
  } catch (error) {
    if (!(error instanceof EndJob)) throw error;
    return whileConnected(deps, connectionId, (tx, locked) =>
      updateConnection(tx, connectionId, { nextCheckAt: Math.ceil(retryAt(deps, { ...locked, troubleSince }, error)) }),
    );
  }
}

/** Garmin gives each period once, so a jump of the clock must not spend the months to come. A later check asks. */
async function gapToAskFor(deps: ConnectionDeps, connection: Connection): Promise<Period | null> {
  const gap = await gapToFill(deps.db, sourceOf(connection));
  if (!gap || deps.providers.get(connection.provider)?.reconciliation) return gap;
  return gap.to - (await trustedNow(deps)) > DOUBTFUL_GAP_MS ? null : gap;
}

/** Where the check begins if it is to look far back, as the first of each day and one that was asked for do. */
async function rescanStart(deps: ConnectionDeps, connection: Connection, now: number): Promise<number | null> {
  const rescanMs = deps.providers.get(connection.provider)?.reconciliation?.rescanMs;
  const lastAt = connection.checkedAt ?? connection.connectedAt;
  const isDue = Math.floor(lastAt / DAY) < Math.floor(now / DAY) || (connection.syncAskedAt ?? 0) >= lastAt;
  if (rescanMs === undefined || !isDue) return null;
  const history = await findCapability(deps.db, connection.id, "history");
  return history?.progress === "done" ? Math.max(history.periodFrom ?? now, now - rescanMs) : null;
}

async function ask(
  { reconciliation, history, ...provider }: Provider,
  session: Session,
  {
    connection,
    now,
    gap,
    rescanFrom,
  }: { connection: Connection; now: number; gap: Period | null; rescanFrom: number | null },
): Promise<Findings | null> {
  if (reconciliation) {
    const since = connection.checkedAt ?? connection.connectedAt;
    const from = Math.min(since, rescanFrom ?? now, gap?.from ?? now, reconciliation.recheck ? now - MIRRORED_MS : now);
    const findings = await allPages(reconciliation.page, session, { from, to: now + CLOCKS_DIFFER_MS });
    if (!gap || !reconciliation.listsFrom || findings.wholeFrom === null) return findings;
    return { ...findings, wholeFrom: Math.max(findings.wholeFrom, await reconciliation.listsFrom(session)) };
  }
  await confirmGrant(provider, session);
  if (!gap) return null;
  // Where asking is forbidden, a gap is history, and comes the way that history does: by when each workout began.
  const period = { from: Math.min(gap.from, Math.max(gap.from - SYNCED_LATE_MS, connection.connectedAt)), to: gap.to };
  if (period.to - period.from < SECOND) return { period, notices: [], withheld: [], wholeFrom: period.from };
  return allPages(history.page, session, period).catch((error: unknown) => {
    if (troubleOf(error) !== "permanent") throw error;
    return { period, notices: [], withheld: [], wholeFrom: null };
  });
}

async function allPages(pager: Pager, session: Session, period: Period): Promise<Findings> {
  const findings: Findings = { period, notices: [], withheld: [], wholeFrom: period.from };
  let cursor: Json | null = null;
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const page = await pager(session, period, cursor);
    findings.notices.push(...page.notices);
    findings.withheld.push(...(page.withheld ?? []));
    findings.wholeFrom = wholeFromAfter(findings.wholeFrom, page);
    if (page.next === null) return findings;
    cursor = page.next;
  }
  return { ...findings, wholeFrom: null };
}

async function record(
  deps: ConnectionDeps,
  tx: Tx,
  connection: Connection,
  {
    findings,
    gap,
    checkedAt,
    isRescan,
  }: { findings: Findings | null; gap: Period | null; checkedAt: number; isRescan: boolean },
): Promise<void> {
  await updateConnection(tx, connection.id, { checkedAt });
  // A job can park in the very moment that its connection resumes.
  for (const name of CAPABILITY_NAMES) await wakeParked(deps, tx, resumptionOf(connection.id, name));
  if (findings) {
    await queueMissed(deps, tx, connection, findings);
    await queueChanges(deps, tx, connection, { ...findings, listedAt: checkedAt, isRescan });
  }
  if (findings && gap) {
    await settleGaps(deps, tx, sourceOf(connection), { by: "check", to: gap.to, wholeFrom: findings.wholeFrom });
  }
  const wasAskedFor = (connection.syncAskedAt ?? 0) >= (connection.checkedAt ?? 1);
  await tendNights(deps, tx, connection, { atOnce: wasAskedFor, missedSince: gap?.from });
  // That a check found nothing is news only if it made days known, or someone asked for it.
  if (gap || wasAskedFor) await announceConnection(deps, tx, "connection.updated", connection);
}

async function queueMissed(deps: ConnectionDeps, tx: Tx, connection: Connection, findings: Findings): Promise<void> {
  const source = sourceOf(connection);
  const { recheck } = deps.providers.get(connection.provider)?.reconciliation ?? {};
  const history = await findCapability(tx, connection.id, "history");
  const coming = history?.progress === "importing" ? await leftToHistory(tx, connection) : undefined;
  const listed = findings.notices.filter(({ itemId }) => !coming?.has(itemId));
  const missed = await worthFetching(tx, source, listed, recheck);
  tx.afterCommit(() => deps.counters.add("reconciled", connection.provider, missed.length));
  const now = deps.clock.now();
  await queueListed(
    deps,
    tx,
    source,
    missed.map((notice) => ({ notice, origin: originOf(notice, now) })),
  );
}

async function queueChanges(
  deps: ConnectionDeps,
  tx: Tx,
  connection: Connection,
  findings: Findings & { listedAt: number; isRescan: boolean },
): Promise<void> {
  const isWhole = findings.wholeFrom === findings.period.from;
  await noteWithheld(tx, connection, findings.withheld, isWhole ? findings.period : undefined);
  const reconciliation = deps.providers.get(connection.provider)?.reconciliation;
  if (!reconciliation || !isWhole) return;
  const changes = await changesIn(tx, sourceOf(connection), reconciliation, findings);
  // A deletion has a deadline, so it does not wait behind history.
  await queueListed(
    deps,
    tx,
    sourceOf(connection),
    changes.map((notice) => ({ notice, origin: "live" })),
  );
}

function originOf({ summary }: WorkoutNotice, now: number): Origin {
  const endedAt = summary ? summary.startTime + (summary.elapsedS ?? summary.activeS ?? 0) * SECOND : now;
  return now - endedAt <= NEWS_MS ? "live" : "history";
}

function retryAt(
  { clock, random }: ConnectionDeps,
  connection: Connection & { troubleSince: number | null },
  ending: EndJob,
): number {
  const now = clock.now();
  const { outcome } = ending;
  if (ending instanceof Paused) return nextTryAt(connection.troubleSince ?? now, now);
  if (outcome.is === "wait") return outcome.until;
  const overdueMs = now - (connection.checkedAt ?? connection.connectedAt);
  const waitMs = outcome.is === "rejected" ? DAY : Math.min(Math.max(overdueMs / 8, 2 * MINUTE), HOUR);
  return now + waitMs * (1 - random() / 5);
}
