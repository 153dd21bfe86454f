import { Paused } from "../../connections/call-results.ts";
import { CAPABILITY_NAMES, findCapability, resumptionOf } from "../../connections/capabilities.ts";
import { confirmGrant, removeIfRevoked } from "../../connections/confirm-grant.ts";
import { type Connection, findConnection, sourceOf, updateConnection } from "../../connections/connections.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { gapToFill, settleGaps } from "../../connections/gaps.ts";
import { announceConnection } from "../../connections/health.ts";
import { nextTryAt } from "../../connections/pause.ts";
import { withSession } from "../../connections/session.ts";
import { EndJob } from "../../jobs/outcome.ts";
import { wakeParked } from "../../jobs/requeue.ts";
import { trustedNow } from "../../jobs/trusted-time.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../../platform/clock.ts";
import type { Tx } from "../../platform/db/database.ts";
import { troubleOf } from "../../providers/errors.ts";
import type { Pager, Period, Provider, Session } from "../../providers/provider.ts";
import type { Json, Origin, WorkoutNotice } from "../../vocabulary/notice.ts";
import { leftToHistory } from "./history-items.ts";
import { itemsUnderWay, MOST_PAGES, queueListed, whileConnected, wholeFromAfter, worthFetching } from "./listed.ts";

/** A workout that ended this recently is still news to the athlete, however it was found. */
const NEWS_MS = 2 * DAY;
/** How far back a list is compared with the calendar, where deletions must be mirrored. */
const MIRRORED_MS = 30 * DAY;
/** Terms that tie data to the grant allow 30 days to erase it, and the news of a revocation can be missed. */
const REFUSED_FOR_GOOD_MS = 21 * DAY;

/** A watch is often synced the morning after. */
const SYNCED_LATE_MS = DAY;
/** A workout uploaded a moment ago may be dated a moment ahead. */
const CLOCKS_DIFFER_MS = MINUTE;

interface Findings {
  period: Period;
  notices: WorkoutNotice[];
  /** From when in the period the provider gave all that it received, or null. */
  wholeFrom: number | null;
}

/**
 * Finds out whether a connection works, and queues what its webhooks missed. A check that fails is not retried as a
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
  const gap = await gapToFill(deps.db, sourceOf(connection));
  const mustGo =
    troubleSince !== null &&
    deps.providers.get(connection.provider)?.eraseOnDisconnect &&
    (await trustedNow(deps)) - troubleSince >= REFUSED_FOR_GOOD_MS;
  const onRevoked = mustGo ? (refused: Connection) => removeIfRevoked(deps, refused) : undefined;
  try {
    const findings = await withSession(
      deps,
      { ...sourceOf(connection), capability: "workouts", origin: "check", onRevoked },
      (provider, session) => ask(provider, session, { connection, now, gap }),
    );
    return await whileConnected(deps, connectionId, (tx, locked) =>
      record(deps, tx, locked, { findings, gap, checkedAt: now }),
    );
  } catch (error) {
    if (!(error instanceof EndJob)) throw error;
    return whileConnected(deps, connectionId, (tx, locked) =>
      updateConnection(tx, connectionId, { nextCheckAt: Math.ceil(retryAt(deps, { ...locked, troubleSince }, error)) }),
    );
  }
}

async function ask(
  { reconciliation, history, ...provider }: Provider,
  session: Session,
  { connection, now, gap }: { connection: Connection; now: number; gap: Period | null },
): Promise<Findings | null> {
  if (reconciliation) {
    const since = connection.checkedAt ?? connection.connectedAt;
    const from = Math.min(since, gap?.from ?? now, reconciliation.recheck ? now - MIRRORED_MS : now);
    const findings = await allPages(reconciliation.page, session, { from, to: now + CLOCKS_DIFFER_MS });
    if (!gap || !reconciliation.listsFrom || findings.wholeFrom === null) return findings;
    return { ...findings, wholeFrom: Math.max(findings.wholeFrom, await reconciliation.listsFrom(session)) };
  }
  await confirmGrant(provider, session);
  if (!gap) return null;
  // Where asking is forbidden, a gap is history, and comes the way that history does: by when each workout began.
  const period = { from: Math.min(gap.from, Math.max(gap.from - SYNCED_LATE_MS, connection.connectedAt)), to: gap.to };
  if (period.to - period.from < SECOND) return { period, notices: [], wholeFrom: period.from };
  return allPages(history.page, session, period).catch((error: unknown) => {
    if (troubleOf(error) !== "permanent") throw error;
    return { period, notices: [], wholeFrom: null };
  });
}

async function allPages(pager: Pager, session: Session, period: Period): Promise<Findings> {
  const findings: Findings = { period, notices: [], wholeFrom: period.from };
  let cursor: Json | null = null;
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const page = await pager(session, period, cursor);
    findings.notices.push(...page.notices);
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
  { findings, gap, checkedAt }: { findings: Findings | null; gap: Period | null; checkedAt: number },
): Promise<void> {
  await updateConnection(tx, connection.id, { checkedAt });
  // A job can park in the very moment that its connection resumes.
  for (const name of CAPABILITY_NAMES) await wakeParked(deps, tx, resumptionOf(connection.id, name));
  if (findings) await queueMissed(deps, tx, connection, findings);
  if (findings && gap) {
    await settleGaps(deps, tx, sourceOf(connection), { by: "check", to: gap.to, wholeFrom: findings.wholeFrom });
  }
  // That a check found nothing is news only if it made days known, or someone asked for it.
  if (gap || (connection.syncAskedAt ?? 0) >= (connection.checkedAt ?? 1)) {
    await announceConnection(deps, tx, "connection.updated", connection);
  }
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
  if (!recheck || findings.wholeFrom !== findings.period.from) return;

  const seen = new Set(findings.notices.map(({ itemId }) => itemId));
  const { from, to } = findings.period;
  const stored = await tx
    .selectFrom("recordings")
    .select("itemId")
    .where((eb) =>
      eb
        .and({ ...source })
        .and("endTime", ">=", from)
        .and("startTime", ">=", from)
        .and("startTime", "<", to),
    )
    .execute();
  const absent = stored.map(({ itemId }) => itemId).filter((itemId) => !seen.has(itemId));
  if (absent.length === 0) return;
  const underWay = await itemsUnderWay(tx, source, absent);
  const doubted = absent.filter((itemId) => !underWay.has(itemId));
  // A deletion has a deadline, so it does not wait behind history.
  await queueListed(
    deps,
    tx,
    source,
    doubted.map((itemId) => ({ notice: recheck(itemId), origin: "live" })),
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
