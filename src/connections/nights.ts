import { enqueue } from "../jobs/enqueue.ts";
import type { NewJob } from "../jobs/job.ts";
import { cancelJobs, isPending } from "../jobs/queries.ts";
import { wakeParked } from "../jobs/requeue.ts";
import { CLOCK_SLACK_MS } from "../jobs/trusted-time.ts";
import { DAY, MINUTE } from "../platform/clock.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import type { Provider } from "../providers/provider.ts";
import { choicesOf } from "../recovery/sight.ts";
import { sharersOf } from "./budget.ts";
import { findCapability, grantCapability, resumptionOf, updateCapability } from "./capabilities.ts";
import {
  type Connection,
  connectionGroupOf,
  connectionsHeldBy,
  lockConnection,
  type Source,
  sourceOf,
} from "./connections.ts";
import type { ConnectionDeps } from "./deps.ts";
import { CATCH_UP_NIGHTS } from "./jobs.ts";

// A connection has the `nights` capability while its athlete has recovery on. A catch-up stores only dates after its
// `periodFrom`. Nights up to `periodUntil` have been asked for, and `listing` means that no webhook will bring the rest.

const HISTORY_MS = 60 * DAY;
/** With a personal key, at least this many polls for workouts pass between two for nights. */
const POLLS_APART = 5;
/** A clock that was ahead by less loses no nights, since each catch-up looks about this far back. */
const FAR_AHEAD_MS = 8 * DAY;
/** A check that comes a little early still counts. */
const EARLY_MS = 5 * MINUTE;

/**
 * One group for each connection means that what is fetched later is also stored later. The jobs name no item, and so
 * leave no journey.
 */
export function placeOfNights(source: Source): Pick<NewJob, "athleteId" | "lane"> & { group: string } {
  return { athleteId: source.athleteId, lane: "nights", group: `nights/${connectionGroupOf(source)}` };
}

/** A job that is already running goes on, but can no longer commit. */
export function dropNightJobs(tx: Tx, source: Source): Promise<void> {
  return cancelJobs(tx, { groups: [placeOfNights(source).group] });
}

export interface Occasion {
  /** Catch up even if none is due: someone asked for a sync, or the grant may have changed. */
  atOnce?: boolean;
  /** Webhooks did not bring the nights since then. */
  missedSince?: number | undefined;
  /** The past is wanted anew: from this time, or with `true` as far as a new connection's. */
  history?: number | true;
}

/** Brings a connection into line with the athlete's choice, and queues a catch-up if one is due. The caller holds its lock. */
export async function tendNights(
  deps: ConnectionDeps,
  tx: Tx,
  connection: Connection,
  { atOnce = false, missedSince, history }: Occasion = {},
): Promise<void> {
  const provider = deps.providers.get(connection.provider);
  if (!provider?.nights) return;
  const { id } = connection;
  const source = sourceOf(connection);
  const [[isOn], granted] = await Promise.all([choicesOf(tx, [source.athleteId]), findCapability(tx, id, "nights")]);
  if (!isOn) return granted && withdraw(tx, connection);

  const now = deps.clock.now();
  const askedUntil = granted?.periodUntil ?? Number.POSITIVE_INFINITY;
  const catchUps = { groups: [placeOfNights(source).group], kinds: [CATCH_UP_NIGHTS] };
  await grantCapability(tx, connection, "nights", { grantedAt: now });
  // A new capability has asked for nothing, and a clock that was far ahead asked for the future.
  if (history !== undefined || askedUntil > now + FAR_AHEAD_MS || (granted?.periodFrom ?? 0) > now) {
    const from = Math.min(typeof history === "number" ? history : now - HISTORY_MS, askedUntil);
    const floor = granted?.periodFrom ?? from;
    const periodFrom = history === undefined && floor <= now ? floor : Math.min(from, floor);
    await updateCapability(tx, id, "nights", { progress: "listing", periodFrom, periodUntil: from, shortfall: null });
    await cancelJobs(tx, catchUps);
  } else if (missedSince !== undefined) {
    await updateCapability(tx, id, "nights", { progress: "listing", periodUntil: Math.min(missedSince, askedUntil) });
    await cancelJobs(tx, catchUps);
  } else if (!atOnce && granted?.progress === "done" && askedUntil <= now + CLOCK_SLACK_MS) {
    if (now - askedUntil < (await restMs(tx, provider, connection)) - EARLY_MS) return;
  }

  if (atOnce && granted?.retryAt) {
    await updateCapability(tx, id, "nights", { retryAt: now });
    await wakeParked(deps, tx, resumptionOf(id, "nights"));
  }
  if (await isPending(tx, { ...catchUps, states: ["queued", "parked"] })) return;
  await cancelJobs(tx, catchUps);
  await enqueue(deps, tx, [CATCH_UP_NIGHTS.job({ ...source, connectionId: id }, placeOfNights(source))]);
}

async function restMs(tx: Tx, { nights, grants }: Provider, { id, keyId }: Connection): Promise<number> {
  const everyMs = nights?.everyMs ?? DAY;
  if (keyId === null || !grants.key) return everyMs;
  const own = tx.selectFrom("connections").select(sharersOf("connections.keyId")).where("id", "=", id);
  return Math.max(everyMs, POLLS_APART * grants.key.pollEveryMs((await own.executeTakeFirstOrThrow()).sharers));
}

async function withdraw(tx: Tx, connection: Connection): Promise<void> {
  await dropNightJobs(tx, sourceOf(connection));
  await tx
    .deleteFrom("capabilities")
    .where((eb) => eb.and({ connectionId: connection.id, name: "nights" }))
    .execute();
}

/** For erasure: drops the nights that are on their way, and ends a history that is being fetched. */
export async function forgetNights({ clock }: Platform, tx: Tx, athleteId: string): Promise<void> {
  const now = clock.now();
  for (const connection of await connectionsHeldBy(tx, athleteId)) {
    await lockConnection(tx, connection.id);
    await dropNightJobs(tx, sourceOf(connection));
    await updateCapability(tx, connection.id, "nights", { progress: "done", periodUntil: now });
  }
}
