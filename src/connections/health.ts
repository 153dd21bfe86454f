import { type RawBuilder, sql } from "kysely";
import { byAthlete } from "../athletes/by-athlete.ts";
import { announce } from "../events/outbox.ts";
import { sourceFigures } from "../jobs/source-figures.ts";
import { chunks } from "../platform/batch.ts";
import { DAY, iso, isoOrNull } from "../platform/clock.ts";
import type { Queries, Tx } from "../platform/db/database.ts";
import { isIn, prepared } from "../platform/db/prepared.ts";
import { factsOf } from "../providers/list.ts";
import { type Budget, sharersOf } from "./budget.ts";
import { CAPABILITY_NAMES, type Capability, type CapabilityName } from "./capabilities.ts";
import { type Connection, labelOf } from "./connections.ts";
import type { ConnectionDeps } from "./deps.ts";
import { type Diagnosis, diagnoseProvider, healthOf } from "./diagnosis.ts";
import { type Backlogs, estimateEnd, historyBacklogs } from "./history-estimate.ts";
import { type ProviderState, providerStates } from "./provider-state.ts";
import type { ConnectionView } from "./view.ts";
import { hasWithheld, withheldCounts } from "./withheld.ts";

const QUIET_MS = 7 * DAY;

/** Three queries for every 500 athletes, and one more if any has workouts withheld. Inside a transaction, pass it as `db`. */
export async function connectionsOf(
  deps: ConnectionDeps,
  athleteIds: string[],
  db: Queries = deps.db,
): Promise<ConnectionView[]> {
  const rows: Row[] = [];
  for (const ids of chunks(athleteIds)) {
    const found = await withEvidence(db, ids);
    if (found.length === 0) continue;
    const granted = byAthlete(await db.selectFrom("capabilities").selectAll().where("athleteId", "in", ids).execute());
    const withheld = found.some(({ anyWithheld }) => anyWithheld) ? await withheldCounts(db, ids) : () => [];
    for (const row of found) {
      const own = granted(row.athleteId).filter(({ connectionId }) => connectionId === row.id);
      rows.push({
        ...row,
        withheld: withheld(row.id),
        capabilities: Object.fromEntries(own.map((one) => [one.name, one])),
      });
    }
  }
  const states = rows.length > 0 ? await providerStates(db) : undefined;
  const isImporting = rows.some(({ capabilities }) => capabilities.history?.progress === "importing");
  const backlogs = isImporting ? await historyBacklogs(db) : [];
  return rows.map((row) => viewOf(deps, row, states?.get(row.provider), backlogs));
}

export type ConnectionHealth = Pick<
  ConnectionView,
  "athleteId" | "provider" | "providerLabel" | "health" | "lastSyncAt"
>;

/** What `diagnose` and `healthViewOf` go by. */
type Signs = Pick<
  Evidence,
  | "athleteId"
  | "provider"
  | "connectedAt"
  | "checkedAt"
  | "nextCheckAt"
  | "renewedAt"
  | "unconfirmed"
  | "liveHeldUntil"
  | "lastWorkoutAt"
  | "lastStoredAt"
  | "failingSince"
> &
  Pick<Capability, "trouble" | "troubleSince">;

const RECORDED = sql`from recordings where athlete_id = c.athlete_id and source = c.provider`;
const LAST_WORKOUT_AT: RawBuilder<number | null> = sql`(select start_time ${RECORDED} order by end_time desc limit 1)`;
const JOBS = sourceFigures({ athleteId: "c.athleteId", source: "c.provider" });

const readSigns = prepared((db, { ids }: { ids: string[] }) =>
  db
    .selectFrom("connections as c")
    .leftJoin("capabilities as w", (join) => join.onRef("w.connectionId", "=", "c.id").on("w.name", "=", "workouts"))
    .leftJoin("providerStates as budget", (join) =>
      join.on((eb) => eb("budget.provider", "=", eb.fn.coalesce("c.keyId", "c.provider"))),
    )
    .select(["c.athleteId", "c.provider", "c.connectedAt", "c.checkedAt", "c.nextCheckAt", "c.renewedAt"])
    .select(["c.unconfirmed", "w.trouble", "w.troubleSince", "budget.liveHeldUntil"])
    .select([LAST_WORKOUT_AT.as("lastWorkoutAt"), JOBS.lastDoneAt.as("lastStoredAt")])
    .select(JOBS.failingSince.as("failingSince"))
    .where(isIn(db, "c.athleteId", ids))
    .orderBy("c.id"),
);

/** Only whether each works, which spares counting its history and its jobs. */
export async function healthsOf(deps: ConnectionDeps, athleteIds: string[]): Promise<ConnectionHealth[]> {
  const rows = await readSigns(deps.db, { ids: athleteIds });
  const states = rows.length > 0 ? await providerStates(deps.db) : undefined;
  return rows.map((row) => healthViewOf(deps, row, states?.get(row.provider)));
}

function healthViewOf(deps: ConnectionDeps, signs: Signs, state: ProviderState | undefined): ConnectionHealth {
  const { athleteId, provider } = signs;
  return {
    athleteId,
    provider,
    providerLabel: labelOf(provider),
    health: healthOf(provider, diagnose(deps, signs, state)),
    lastSyncAt: isoOrNull(Math.max(signs.checkedAt ?? 0, signs.lastStoredAt ?? 0) || null),
  };
}

export async function connectionsById(deps: ConnectionDeps, ids: string[]): Promise<ConnectionView[]> {
  const owners = await deps.db
    .selectFrom("connections")
    .select("athleteId")
    .distinct()
    .where("id", "in", ids)
    .execute();
  const theirs = await connectionsOf(
    deps,
    owners.map(({ athleteId }) => athleteId),
  );
  return theirs.filter(({ id }) => ids.includes(id));
}

export async function viewOfConnection(
  deps: ConnectionDeps,
  db: Queries,
  { id, athleteId }: Pick<Connection, "id" | "athleteId">,
): Promise<ConnectionView> {
  const view = (await connectionsOf(deps, [athleteId], db)).find((each) => each.id === id);
  if (!view) throw new Error("The connection was read without its lock.");
  return view;
}

/** Announces the connection as the transaction has left it. */
export async function announceConnection(
  deps: ConnectionDeps,
  tx: Tx,
  type: "connection.created" | "connection.updated",
  which: Pick<Connection, "id" | "athleteId">,
): Promise<ConnectionView> {
  const connection = await viewOfConnection(deps, tx, which);
  const data = { connectionId: connection.id, provider: connection.provider, connection };
  announce(deps, tx, [{ type, athleteId: connection.athleteId, data }]);
  return connection;
}

type Row = Evidence & Pick<ConnectionView, "withheld"> & { capabilities: Partial<Record<CapabilityName, Capability>> };

type Evidence = Connection &
  Budget & {
    lastWorkoutAt: number | null;
    lastStoredAt: number | null;
    historyStored: number;
    historyWaiting: number;
    waiting: number;
    failed: number;
    failingSince: number | null;
    anyWithheld: 1 | null;
  };

/** What is known of a connection's workouts is read from where it already lies, so that a sync writes nothing more. */
function withEvidence(db: Queries, athleteIds: string[]): Promise<Evidence[]> {
  return db
    .selectFrom("connections as c")
    .leftJoin("capabilities as h", (join) => join.onRef("h.connectionId", "=", "c.id").on("h.name", "=", "history"))
    .leftJoin("providerStates as budget", (join) =>
      join.on((eb) => eb("budget.provider", "=", eb.fn.coalesce("c.keyId", "c.provider"))),
    )
    .selectAll("c")
    .select([
      "budget.windows",
      "budget.liveHeldUntil",
      "budget.bulkHeldUntil",
      sharersOf("c.keyId"),
      hasWithheld("c.id"),
      LAST_WORKOUT_AT.as("lastWorkoutAt"),
      JOBS.lastDoneAt.as("lastStoredAt"),
      sql<number>`(select count(*) ${RECORDED} and end_time >= h.period_from and start_time < c.connected_at)`.as(
        "historyStored",
      ),
      JOBS.waitingIn("bulk").as("historyWaiting"),
      JOBS.waitingIn("live").as("waiting"),
      JOBS.failed.as("failed"),
      JOBS.failingSince.as("failingSince"),
    ])
    .where("c.athleteId", "in", athleteIds)
    .orderBy("c.id")
    .execute();
}

function viewOf(deps: ConnectionDeps, row: Row, state: ProviderState | undefined, backlogs: Backlogs): ConnectionView {
  const { id, provider } = row;
  const { trouble = null, troubleSince = null } = row.capabilities.workouts ?? {};
  return {
    id,
    ...healthViewOf(deps, { ...row, trouble, troubleSince }, state),
    state: trouble ? "paused" : "active",
    byKey: row.keyId !== null,
    connectedAt: iso(row.connectedAt),
    lastWorkoutAt: isoOrNull(row.lastWorkoutAt),
    waitingWorkouts: row.waiting,
    failedWorkouts: row.failed,
    erasesOnDisconnect: factsOf(provider)?.eraseOnDisconnect ?? false,
    withheld: row.withheld,
    capabilities: CAPABILITY_NAMES.flatMap((name) => {
      const { trouble: reason, troubleSince = null, withdrawnAt } = row.capabilities[name] ?? {};
      if (reason === undefined || withdrawnAt) return [];
      return { name, state: reason ? "paused" : "active", reason, since: isoOrNull(troubleSince) } as const;
    }),
    sending: sendingOf(deps, row),
    nights: nightsOf(deps, row),
    history: historyOf(deps, row, state, backlogs),
  };
}

function sendingOf({ providers }: ConnectionDeps, { provider, keyId, capabilities }: Row): ConnectionView["sending"] {
  const plans = providers.get(provider)?.plans;
  if (!plans) return null;
  return { on: capabilities.plans?.withdrawnAt === null, asksAgain: plans.asksAgain === true && keyId === null };
}

/** It says nothing of any night, since coaches and admins read it whatever the athlete shares. */
function nightsOf({ providers }: ConnectionDeps, { provider, keyId, capabilities }: Row): ConnectionView["nights"] {
  const nights = providers.get(provider)?.nights;
  if (!nights) return null;
  const { reachDays } = nights;
  const { trouble, troubleNote = null, shortfall = null, progress } = capabilities.nights ?? {};
  if (!trouble) {
    const state = !progress ? "off" : progress === "listing" ? "catchingUp" : "active";
    return { state, needs: null, message: shortfall, reachDays };
  }
  const asksAgain = trouble === "reconnectNeeded" || (nights.asksAgain && keyId === null);
  const needs = troubleNote === nights.ifMisconfigured ? "operator" : asksAgain ? "consent" : "permission";
  return { state: "paused", needs, message: troubleNote, reachDays };
}

function diagnose(deps: ConnectionDeps, row: Signs, state: ProviderState | undefined): Diagnosis {
  if (row.trouble && deps.providers.has(row.provider)) {
    return { code: row.trouble, since: row.troubleSince, retryAt: row.nextCheckAt };
  }
  const shared = diagnoseProvider(deps, row.provider, state && { ...state, liveHeldUntil: row.liveHeldUntil });
  if (shared) return shared;
  if (row.failingSince !== null) return { code: "workoutsFailing", since: row.failingSince };
  if (row.unconfirmed) return { code: "unconfirmed", since: row.renewedAt };
  const since = row.lastWorkoutAt ?? row.connectedAt;
  return deps.clock.now() - since >= QUIET_MS ? { code: "quiet", since } : { code: "ok" };
}

function historyOf(
  deps: ConnectionDeps,
  row: Row,
  shared: ProviderState | undefined,
  backlogs: Backlogs,
): ConnectionView["history"] {
  const { progress, periodFrom, unqueued = 0, shortfall, trouble, troubleNote } = row.capabilities.history ?? {};
  const state = progress ?? "done";
  const isDenied = trouble === "permissionMissing";
  const reason = isDenied ? "notAllowed" : (row.capabilities.history?.shortfallReason ?? null);
  const message = (isDenied ? troubleNote : shortfall) ?? null;
  const provider = deps.providers.get(row.provider);
  const history = provider?.history;
  const furthestDays = history?.consent ? null : (history?.mayReachDays ?? history?.reachDays ?? null);
  const importing = history?.arrivesBy === "list" ? row.historyWaiting + unqueued : null;
  const code = state === "failed" || isDenied ? "providerRefused" : "providerLimit";
  const remaining = { listing: null, importing, done: 0, failed: null }[state];
  const isMoving = provider && remaining && !trouble && !shared?.failure;
  const standing = { connectionId: row.id, budget: row, backlogs, now: deps.clock.now() };
  // Where the key's reach is found out by asking, what came shows it.
  const reachDays = row.historyStored > 0 ? furthestDays : (history?.reachDays ?? null);
  return {
    state,
    from: iso(periodFrom ?? row.connectedAt),
    stored: row.historyStored,
    remaining,
    estimatedEndAt: isMoving ? iso(estimateEnd(provider, { ...standing, remaining })) : null,
    needsConsent: history?.consent !== undefined && !row.capabilities.history?.tokens,
    furthestDays,
    shortfall: message === null ? null : { code, reason, reachDays, message },
  };
}
